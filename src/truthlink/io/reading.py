"""One door for every file and frame."""

import os
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import polars as pl

from truthlink.errors import InputError
from truthlink.io import limits, text
from truthlink.io.delimited import read_delimited
from truthlink.io.frames import read_frame
from truthlink.io.table import Table
from truthlink.io.workbook import read_sheet

_GZIP, _PARQUET, _WORKBOOKS = b"\x1f\x8b", b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read(
    source: object,
    sheet: str | None = None,
    *,
    name: str | None = None,
    encoding: str | None = None,
    allow_empty: bool = False,
) -> Table:
    """Read a file or a frame as text. `name` is what messages call a frame.

    A file's format is told from its content. A sheet may also be named in the path, as "book.xlsx#Sheet".
    """
    if isinstance(source, Table):
        return source
    if isinstance(source, str | os.PathLike):
        table = _read_file(Path(source), sheet, encoding)
    else:
        table = read_frame(source, f'the frame "{name}"' if name else "the frame")
    if not table.frame.width or not (len(table) or allow_empty):
        raise InputError(f"{table.origin} has no rows. Give a table with a header and at least one row.")
    limits.check_shape(table.origin, *table.frame.shape)
    _check_cells(table)
    return table


def _read_file(path: Path, sheet: str | None, encoding: str | None) -> Table:
    try:
        if "#" in path.name and not path.exists():
            name, _, sheet = path.name.partition("#")
            path = path.with_name(name or path.name)
        magic = b""
        if path.is_file():  # A pipe can be read only once, so it is taken for text.
            with path.open("rb") as file:
                magic = file.read(4)
        if magic in _WORKBOOKS:
            return read_sheet(path, sheet)
        if sheet and magic:
            raise InputError(f'{path} is not a workbook, so it has no sheet "{sheet}". Leave the sheet out.')
        if magic == _PARQUET:
            return _read_parquet(path)
        data, notes = text.to_utf8(text.load(path, compressed=magic.startswith(_GZIP)), str(path), encoding)
        table = _read_json(data, str(path)) if _is_json(data) else read_delimited(data, str(path))
        return replace(table, notes=notes + table.notes)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder. Name the files in it.") from None
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, pl.exceptions.PolarsError) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0][:200]
        raise InputError(f"{path} cannot be read: {cause}. Check that it is whole, and that you may open it.") from None


def _read_parquet(path: Path) -> Table:
    scan = pl.scan_parquet(path.resolve(), glob=False)
    limits.check_shape(str(path), scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
    return read_frame(scan, str(path))


def _is_json(data: bytes) -> bool:
    return b"".join(data[:200].split()).startswith((b'{"', b'[{"'))


def _read_json(data: bytes, origin: str) -> Table:
    """JSON Lines, or one array of objects."""
    if data[:200].lstrip().startswith(b"["):
        return read_frame(pl.read_json(data, infer_schema_length=None), origin)
    try:
        return read_frame(pl.read_ndjson(data, infer_schema_length=None), origin)
    except pl.exceptions.PolarsError:
        import json

        for number, line in enumerate(data.splitlines(), 1):
            try:
                if line.strip():
                    dict(**json.loads(line))
            except (ValueError, TypeError, RecursionError):
                raise InputError(f"{origin}, line {number} is not a JSON object. Put one on each line.") from None
        raise


def _check_cells(table: Table) -> None:
    longest = table.frame.select(pl.all().str.len_bytes().max().fill_null(0)).row(0)
    for column, length in zip(table.frame, longest, strict=True):
        if length > limits.CELL_LENGTH and len(rows := (column.str.len_chars() > limits.CELL_LENGTH).arg_true()):
            raise limits.long_cell(f'{table.place(rows[0])}, column "{column.name}"')
    if max(map(len, table.frame.columns)) > limits.CELL_LENGTH:
        raise limits.long_cell(f"{table.origin}, in the header")
