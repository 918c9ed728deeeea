"""DataFrames and folders of Parquet or CSV, as pieces of text on the executors."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike, fspath
from typing import Any, NamedTuple

import polars as pl
import pyarrow as pa
from pyspark import RDD
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, Row, SparkSession, functions

from truthlink import io
from truthlink.arrays import batches
from truthlink.errors import InputError
from truthlink.io import Table, formulas, heading, text
from truthlink.io.delimited import HEAD_BYTES, find_shape
from truthlink.io.table import row_number
from truthlink.request import Data, named
from truthlink.schema.records import BATCH
from truthlink.schema.sources import source_settings
from truthlink.settings import Settings
from truthlink.spark.hadoop import Place
from truthlink.spark.spread import Buckets, Spread, to_bytes

UNDECODED = "\ufffd"
"""What Spark silently puts for bytes that it cannot decode."""


class Dialect(NamedTuple):
    """What the first of some CSV files shows. Spark would refuse a blank header, or else check none, so this does."""

    separator: str
    headers: list[str]
    encoding: str | None
    """If the user has named it."""

    def below_header(self, cells: pl.DataFrame, file: str) -> pl.DataFrame:
        found = [(cell or "").lstrip("\ufeff").strip() for cell in cells.row(0)]
        if found != [header.strip() for header in self.headers]:
            raise InputError(
                f"{file} has the header {io.listed(found)}, and the first file has {io.listed(self.headers)}."
                " Give all the files of a source one header, or give them as separate sources."
            )
        return cells[1:]

    def table(self, cells: pl.DataFrame, origin: str) -> Table:
        if not self.encoding and any(column.str.contains(UNDECODED, literal=True).any() for column in cells):
            raise InputError(
                f"{origin} has text that is not UTF-8, or was spoilt earlier. Save it as UTF-8, or set the source's"
                ' encoding in --config; to "utf-8" if it is right as it is.'
            )
        return Table(pl.DataFrame(map(formulas.release, cells)), origin, decimal_comma=self.separator == ";" or None)


@dataclass(frozen=True)
class Piece:
    """Consecutive rows of one input."""

    input: int
    order: tuple[str, int, int]
    """Its file, its place in that file and its turn there."""
    table: Table
    start: int = 0
    """How many rows of its input come before it."""

    def at(self, start: int) -> "Piece":
        return replace(self, table=replace(self.table, locate=lambda row: row_number(start + row)), start=start)


@dataclass(frozen=True)
class Inputs:
    """All of a command's tables."""

    pieces: Spread[Piece]
    empty: Mapping[str, Table]
    """Each input by name, with no rows."""


def read(spark: SparkSession, sources: Data, settings: Settings) -> Inputs:
    """Open the sources. A frame that is not Spark's is already in memory, so it is handed out from here."""
    rdds, empty = [], {}
    for number, (name, data) in enumerate(_named(sources).items()):
        if isinstance(data, DataFrame):
            rdd, table = _pieces(number, data, f'the frame "{name}"', None, in_files=False)
        elif isinstance(data, str):
            frame, dialect = _open(spark, data, source_settings(settings, name).encoding)
            rdd, table = _pieces(number, frame, data, dialect, in_files=True)
        else:
            table = io.read(data, name=name)
            parts = [replace(table, frame=table.frame[rows]) for rows in batches(len(table), BATCH)]
            rdd = spark.sparkContext.parallelize(
                [Piece(number, ("", 0, n), p) for n, p in enumerate(parts)], len(parts)
            )
        rdds.append(rdd)
        empty[name] = replace(table, frame=table.frame.clear())
    return Inputs(Spread(spark.sparkContext.union(rdds), Buckets(1)).keep(), empty)


def on_driver(data: Data) -> Data:
    """What a person has written, such as labels, is read whole."""
    return data.toArrow() if isinstance(data, DataFrame) else data


def _named(sources: Data) -> dict[str, Data]:
    """As `named`, but with locations as they were typed: a Path would spoil `s3a://`."""
    given = named(sources)
    if not isinstance(sources, Mapping):
        typed = zip(given, sources if isinstance(sources, list | tuple) else [sources], strict=True)
        given = {name: data.removeprefix(f"{name}=") if isinstance(data, str) else data for name, data in typed}
    return {name: fspath(data) if isinstance(data, PathLike) else data for name, data in given.items()}


def _open(spark: SparkSession, location: str, encoding: str | None) -> tuple[DataFrame, Dialect | None]:
    """A file or folder, in the format of its first file."""
    try:
        files = sorted(spark.read.text(location).inputFiles())
    except AnalysisException:
        raise InputError(f"{location} does not exist, as Spark sees it. Check the path.") from None
    head = next(filter(None, (Place.at(spark, file, is_uri=True).read(HEAD_BYTES) for file in files)), b"")
    if head.startswith(b"PAR1"):
        return spark.read.parquet(location), None
    if head.startswith(b"\x1f\x8b"):
        head = zlib.decompressobj(wbits=31).decompress(head, HEAD_BYTES)
    if b"\0" in head or head.lstrip().startswith((b'{"', b"[")):
        raise InputError(f"{location}: the Spark engine reads Parquet and CSV. Convert it, or give it as a DataFrame.")
    lines = head[: head.rfind(b"\n") + 1] or head
    shape = find_shape(text.to_utf8(lines, location, encoding or "utf-8")[0].decode(errors="replace"), location)
    if shape.notes or shape.skipped != 1:
        raise InputError(f"{location}: the Spark engine needs the header on the first line. Put it there.")
    options: dict[str, Any] = {"sep": shape.separator, "ignoreLeadingWhiteSpace": shape.padded, "escape": '"'}
    options |= {"encoding": encoding or "utf-8", "multiLine": True, "mode": "FAILFAST"}
    schema = ", ".join(f"c{n} string" for n in range(len(shape.headers)))
    return spark.read.options(**options).csv(location, schema), Dialect(shape.separator, shape.headers, encoding)


def _pieces(
    number: int, frame: DataFrame, origin: str, dialect: Dialect | None, *, in_files: bool
) -> tuple["RDD[Piece]", Table]:
    """The pieces of one input, and a table with its columns."""
    headers = heading.name_columns(formulas.release(pl.Series(dialect.headers)).to_list() if dialect else frame.columns)
    plain = frame.toDF(*(f"c{n}" for n in range(len(headers))))

    def as_table(cells: pl.DataFrame) -> Table:
        table = io.read(cells.rename(dict(zip(cells.columns, headers, strict=True))), allow_empty=True)
        cells = table.frame.filter(pl.any_horizontal(pl.all().str.strip_chars() != ""))
        return dialect.table(cells, origin) if dialect else Table(cells, origin, decimal_comma=table.decimal_comma)

    def pieces(rows: Iterable[Row]) -> Iterator[Piece]:
        begun = set()
        for file, block, turn, data in rows:
            cells = pl.read_ipc_stream(bytes(data))
            if dialect and file not in begun:
                cells = dialect.below_header(cells, file)
            begun.add(file)
            yield Piece(number, (file, block, turn), as_table(cells))

    file = functions.input_file_name() if in_files else functions.lit("")
    block = functions.input_file_block_start() if in_files else functions.spark_partition_id().cast("long")
    packed = plain.withColumns({"file": file, "block": block}).mapInArrow(
        _packed, "file string, block long, turn long, data binary"
    )
    return packed.rdd.mapPartitions(pieces), as_table(pl.DataFrame(plain.limit(0).toArrow()))


def _packed(arriving: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Spark's small batches as larger ones, each from one block of one file, and each as a single cell."""

    def cells(held: list[pa.RecordBatch], turn: int) -> Iterator[pa.RecordBatch]:
        rows = pl.DataFrame(pa.Table.from_batches(held))
        for (file, block), part in rows.partition_by("file", "block", as_dict=True, include_key=False).items():
            yield pa.record_batch({"file": [file], "block": [block], "turn": [turn], "data": [to_bytes(part)]})

    held: list[pa.RecordBatch] = []
    turn = 0
    for turn, batch in enumerate(arriving):
        held.append(batch)
        if sum(map(len, held)) >= BATCH:
            yield from cells(held, turn)
            held = []
    if held:
        yield from cells(held, turn)
