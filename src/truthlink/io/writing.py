"""Frames to files, in which users' text stays text."""

from pathlib import Path

import polars as pl

from truthlink.arrays import in_parallel
from truthlink.errors import InputError
from truthlink.io import formulas, workbook

FORMATS = ("csv", "parquet", "xlsx")


def check_fits(frame: pl.DataFrame, format: str, name: str) -> None:
    """Raise now what `write` would raise, so that a caller can refuse before it has written anything."""
    if format not in FORMATS:
        raise InputError(f'{name}: there is no format "{format}". Choose one of {", ".join(FORMATS)}.')
    if format == "xlsx":
        workbook.check_sheet(frame, name)


def write(frame: pl.DataFrame, path: Path | str, format: str | None = None) -> None:
    """Write in the given format, or else in the one that the suffix names."""
    path = Path(path)
    format = format or path.suffix.lstrip(".").lower()
    check_fits(frame, format, path.name)
    if format == "xlsx":
        workbook.write_sheet(frame, path)
        return
    with path.open("wb") as file:
        if format == "parquet":
            frame.write_parquet(file)
        else:
            guarded(frame).write_csv(file)


def guarded(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame as CSV may hold it: with no header or cell that a spreadsheet would run."""
    headers = formulas.guard(pl.Series(frame.columns, dtype=pl.String))
    return pl.DataFrame(dict(zip(headers, in_parallel(_guarded, frame), strict=True)))


def _guarded(column: pl.Series) -> pl.Series:
    if column.dtype in (pl.Enum, pl.Categorical):
        labels = column.dtype.categories if isinstance(column.dtype, pl.Enum) else column.unique().cast(pl.String)
        return column if formulas.guard(labels).equals(labels) else formulas.guard(column.cast(pl.String))
    return formulas.guard(column) if column.dtype == pl.String else column
