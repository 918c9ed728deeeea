"""What the executors count of the inputs, and the bounded samples from which everything is inferred."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import polars as pl

from truthlink.errors import InputError
from truthlink.io import Table
from truthlink.io.table import row_number
from truthlink.schema.sources import MOST_SOURCES
from truthlink.spark.reading import Inputs, Piece
from truthlink.spark.spread import Buckets, Spread

ROWS = 200_000
"""The sample's size, which its strata share. Inputs that fit in their share are seen whole."""
LEAST = 50
"""So many values are drawn of any stratum and any column, however rare."""

Drawing = Callable[[Table], tuple[pl.Series, pl.Series]]
"""For each row its stratum (a source or an attribute), and a hash of whatever is to be drawn whole."""


@dataclass(frozen=True)
class Profile:
    """The inputs, counted. A row's position is its number among the rows of all of them."""

    pieces: Spread[Piece]
    empty: Sequence[Table]
    sizes: Sequence[int]
    columns: pl.DataFrame
    """By `input`, `stratum` and `header`: `rows`, the `first` of them, `filled`, and its integers' count and range."""
    drawing: Drawing

    @property
    def starts(self) -> list[int]:
        return [0, *accumulate(self.sizes)]

    def samples(self, also: Collection[int] = ()) -> list[Table]:
        """A sample of each input, with the rows at the positions `also`. Rows keep their order and their numbers."""
        drawing, starts = self.drawing, self.starts
        size = max(ROWS // max(self.columns.n_unique(["input", "stratum"]), 1), LEAST)
        chances = self.columns.with_columns(chance=pl.max_horizontal(size / pl.col("rows"), LEAST / pl.col("filled")))
        firsts = self.columns["first"] + pl.Series(starts).gather(self.columns["input"])  # No stratum may be missed.
        wanted = pl.Series([*also, *firsts.unique()], dtype=pl.Int64).implode()

        def draw(piece: Piece) -> tuple[int, pl.DataFrame]:
            (stratum, lot), frame = drawing(piece.table), piece.table.frame
            rows = pl.DataFrame({"stratum": stratum, "cells": frame.to_struct()}).with_row_index("row", piece.start)
            lucky = pl.repeat(False, len(frame), eager=True)
            for (header,), own in chances.filter(input=piece.input).partition_by("header", as_dict=True).items():
                chance = stratum.replace_strict(own["stratum"], own["chance"], default=0.0)
                lucky |= (lot / 2**64 <= chance) & frame[header].is_not_null()
            lucky &= lucky.to_frame("n").select(pl.col("n").cum_sum().over(stratum)).to_series() <= 2 * size
            position = pl.col("row").cast(pl.Int64) + starts[piece.input]
            return piece.input, rows.filter(position.is_in(wanted) | lucky)

        drawn = self.pieces.collect(draw)
        return [self._table(n, [rows for input, rows in drawn if input == n], size) for n in range(len(self.empty))]

    def _table(self, input: int, drawn: list[pl.DataFrame], size: int) -> Table:
        rows = pl.concat(drawn).sort("row")
        frame, stratum, span = rows["cells"].struct.unnest(), rows["stratum"], pl.col("high") - pl.col("low") + 1
        counters = self.columns.filter(
            pl.col("rows") > size, pl.col("numbers") == pl.col("rows"), span == pl.col("rows"), input=input
        )
        for name, header, low in counters.select("stratum", "header", "low").iter_rows():
            at = (stratum == name).arg_true()  # A column that counts through the rows counts through the sample too.
            counted = frame[header].gather(at).cast(pl.Int64).rank("dense").cast(pl.Int64) + (low - 1)
            frame = frame.with_columns(frame[header].scatter(at, counted.cast(pl.String)))
        return replace(self.empty[input], frame=frame, locate=lambda row: row_number(rows["row"][row]))


def profile(inputs: Inputs, drawing: Drawing) -> Profile:
    def count(piece: Piece) -> tuple[tuple[int, tuple[str, int, int]], int, pl.DataFrame]:
        stratum, _ = drawing(piece.table)
        counts = pl.concat(_counts(stratum, column) for column in piece.table.frame)
        return (piece.input, piece.order), len(piece.table), counts.with_columns(input=piece.input)

    empty, starts, parts = list(inputs.empty.values()), {}, []
    sizes = [0] * len(empty)
    for key, rows, counts in sorted(inputs.pieces.collect(count), key=lambda each: each[0]):
        starts[key] = sizes[key[0]]
        sizes[key[0]] += rows
        parts.append(counts.with_columns(pl.col("first") + starts[key]))
    if 0 in sizes:
        raise InputError(f"{empty[sizes.index(0)].origin} has no rows. Give a table with at least one.")
    added = pl.col("rows", "filled", "numbers").sum(), pl.col("first", "low").min(), pl.col("high").max()
    columns = pl.concat(parts).group_by("input", "stratum", "header").agg(*added)
    pieces = inputs.pieces.map(lambda piece: piece.at(starts[piece.input, piece.order]))
    buckets = Buckets.holding(sum(sizes), pieces.rdd.context)
    return Profile(replace(pieces, buckets=buckets), empty, sizes, columns, drawing)


def _counts(stratum: pl.Series, column: pl.Series) -> pl.DataFrame:
    cells = pl.DataFrame({"stratum": stratum, "cell": column, "number": column.cast(pl.Int64, strict=False)})
    counts = {"rows": pl.len(), "first": pl.col("index").min(), "filled": pl.col("cell").count()}
    numbers = {"numbers": pl.col("number").count(), "low": pl.col("number").min(), "high": pl.col("number").max()}
    counted = cells.with_row_index().group_by("stratum").agg(**counts, **numbers)
    return counted.cast({pl.UInt32: pl.Int64}).with_columns(header=pl.lit(column.name))


def by_source(column: str | None) -> Drawing:
    """Records are drawn by their content, from each source."""

    def drawing(table: Table) -> tuple[pl.Series, pl.Series]:
        stratum = _cells(table, column).str.strip_chars()
        if stratum.n_unique() > MOST_SOURCES:  # Intake will refuse it, and needs only a sample to do so.
            stratum = _cells(table, None)
        return stratum, table.frame.hash_rows()

    return drawing


def by_attribute(table: Table) -> tuple[pl.Series, pl.Series]:
    """Claims are drawn by their entity, for each attribute."""
    return _cells(table, "attribute"), table.frame[table.header("entity")].hash()


def _cells(table: Table, column: str | None) -> pl.Series:
    header = table.find(column) if column else None
    return table.frame[header].fill_null("") if header else pl.repeat("", len(table), eager=True)
