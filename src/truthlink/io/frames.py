"""Typed columns, from a frame, Parquet or JSON, as the text that a user would expect."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from truthlink.errors import InputError
from truthlink.io import heading, limits
from truthlink.io.table import Table


def read_frame(frame: Any, origin: str) -> Table:
    """Take any frame that speaks Arrow. Its own library is never imported here."""
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if hasattr(frame, "iloc") and hasattr(frame, "columns"):
        limits.check_shape(origin, *frame.shape)
        columns = list(_pandas_columns(frame))
    elif hasattr(frame, "__arrow_c_stream__") or isinstance(frame, Mapping):
        try:
            columns = (frame if isinstance(frame, pl.DataFrame) else pl.DataFrame(frame, strict=False)).get_columns()
        except (pl.exceptions.PolarsError, TypeError, ValueError) as error:
            raise InputError(f"{origin} cannot be read as a table: {error}") from None
    else:
        raise InputError(
            f"{origin} is a {type(frame).__name__}. Give a path, or a frame of pandas, polars, pyarrow or DuckDB."
        )
    columns = [leaf for column in columns for leaf in _leaves(column)]
    limits.check_shape(origin, len(columns[0]) if columns else 0, len(columns))
    names = heading.name_columns([column.name for column in columns])
    texts = {name: _as_text(column) for name, column in zip(names, columns, strict=True)}
    has_floats = any(column.dtype.is_float() or column.dtype.is_decimal() for column in columns)
    return Table(pl.DataFrame(texts), origin, decimal_comma=False if has_floats else None)


def _pandas_columns(frame: Any) -> Iterator[pl.Series]:
    """Column by column, since pandas allows what Arrow does not: mixed types, and headers that repeat."""
    if all(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    for at, header in enumerate(frame.columns):
        name = " ".join(map(str, header)) if isinstance(header, tuple) else str(header)
        column = frame.iloc[:, at].rename(name)
        try:
            yield pl.Series(name, column)
        except (ImportError, TypeError, ValueError, OverflowError, NotImplementedError):
            cells = zip(column.tolist(), column.isna().tolist(), strict=True)
            yield pl.Series(name, [None if missing else _cell_text(cell) for cell, missing in cells], pl.String)


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell if isinstance(cell, str) else str(cell).removesuffix(" 00:00:00")


def _leaves(column: pl.Series) -> list[pl.Series]:
    """A nested object becomes one column for each of its fields, such as "address.city"."""
    if column.dtype != pl.Struct:
        return [column]
    return [leaf for field in column.struct.unnest() for leaf in _leaves(field.alias(f"{column.name}.{field.name}"))]


def _as_text(column: pl.Series) -> pl.Series:
    dtype = column.dtype
    if dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if dtype == pl.Datetime:
        return column.dt.to_string(
            "%Y-%m-%d %H:%M:%S%.f%:z" if getattr(dtype, "time_zone", None) else "%Y-%m-%d %H:%M:%S%.f"
        ).str.strip_suffix(" 00:00:00")
    if dtype == pl.Duration:
        return column.dt.to_string("polars")
    if dtype in (pl.List, pl.Array):
        items = column.arr.to_list() if dtype == pl.Array else column
        if items.explode().dtype.is_nested():
            column = pl.Series([None if item is None else str(item) for item in items.to_list()], dtype=pl.String)
        else:
            column = items.list.eval(pl.element().map_batches(_as_text, pl.String, is_elementwise=True)).list.join("; ")
    elif dtype in (pl.Object, pl.Map):
        column = pl.Series([None if cell is None else _cell_text(cell) for cell in column], dtype=pl.String)
    try:
        column = column.cast(pl.String)
    except pl.exceptions.PolarsError:
        column = column.bin.encode("hex")
    return column.replace("", None) if (column == "").any() else column
