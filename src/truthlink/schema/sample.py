"""A bounded picture of one source. Everything that is inferred is inferred from these."""

from dataclasses import dataclass

import polars as pl

from truthlink.io import Table

ROWS = 20_000
"""Enough for the samples of two sources of millions to hold some of the same things."""
FEW = 1_000
"""Enough to see what a column holds, and how it is spelled."""
_SPARSE = 50


@dataclass(frozen=True)
class Sample:
    """Distinct rows, chosen and ordered by their content, so that any first few are a sample too."""

    origin: str
    frame: pl.DataFrame
    """Without surrounding spaces."""
    counters: frozenset[str] = frozenset()
    """The columns that count through the rows of the whole source. Here they count through the sample."""
    decimal_comma: bool | None = None


def draw(table: Table, headers: list[str]) -> Sample:
    """Sample the given columns of a table."""
    columns = [table.frame[header] for header in headers]
    counters = frozenset(column.name for column in columns if is_counter(column))
    # A column that is constant or counts rows has no say, so that adding one changes nothing.
    telling = [column for column in columns if column.name not in counters and not _is_constant(column)]
    digest = pl.repeat(0, len(table), dtype=pl.UInt64, eager=True)
    for column in telling:
        digest += column.hash()
    rows = _lowest(digest, ROWS)
    count = pl.int_range(1, len(rows) + 1, eager=True).cast(pl.String)
    # To gather from a table that was read in chunks would first copy all of it.
    drawn = pl.DataFrame(columns).filter(pl.repeat(False, len(table), eager=True).scatter(rows, True))[
        rows.rank("ordinal") - 1
    ]
    frame = pl.DataFrame(
        {c.name: count if c.name in counters else _with_rare_values(drawn[c.name], c) for c in columns}
    )
    text = pl.all().str.strip_chars()
    return Sample(table.origin, frame.select(pl.when(text != "").then(text)), counters, table.decimal_comma)


def by_content(values: pl.Series, size: int = FEW) -> pl.Series:
    """Distinct values, whatever their order."""
    return values.gather(_lowest(values.hash(), size))


def is_counter(values: pl.Series) -> bool:
    """Whether the values are the whole numbers from 0 or 1 or, in a longer table, from anywhere."""
    if len(values) < 3 or values.has_nulls() or not values[0].isdecimal():
        return False
    for part in (values.head(100), values):
        numbers = part.cast(pl.Int64, strict=False).drop_nulls().to_numpy()
        if len(numbers) < len(part) or int(numbers.max()) - int(numbers.min()) >= len(values):
            return False
    return (numbers.min() <= 1 or len(values) >= 200) and pl.Series(numbers).n_unique() == len(values)


def _is_constant(values: pl.Series) -> bool:
    return len(values) == 1 or all(part.eq_missing(values[0]).all() for part in (values.head(100), values))


def _lowest(digest: pl.Series, size: int) -> pl.Series:
    """One row for each of the lowest distinct digests, in their order."""
    frame = digest.alias("digest").to_frame().with_row_index()
    if len(digest) > 2 * size:
        likely = frame.filter(digest < int(2**64 * (1.5 * size / len(digest))))
        frame = likely if likely["digest"].n_unique() >= size else frame
    return frame.unique("digest").sort("digest").head(size)["index"]


def _with_rare_values(drawn: pl.Series, whole: pl.Series) -> pl.Series:
    """A column that is nearly empty must not look empty, so some of its values are put in the first rows."""
    if len(drawn) <= FEW or drawn.head(FEW).count() >= min(_SPARSE // 5, whole.count()):
        return drawn
    values = by_content(whole.drop_nulls(), _SPARSE)
    return pl.concat([values, drawn.slice(len(values))])
