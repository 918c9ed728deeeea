"""Text that a spreadsheet would run as a formula, kept as text in CSV by a leading apostrophe.

Text that already has apostrophes before a formula gets one more, so that `release` undoes `guard` exactly.
"""

import re

import polars as pl

SIGNS = "=@+-"
GUARDED = re.compile(f"'[{SIGNS}]".encode())
"""Finds nothing in a file that `release` would leave as it is."""
_NUMBER = r"[+-](?:[0-9][0-9,. ]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?%?"
_PHONE = r"\+[ (]*[0-9][0-9 ()./-]{5,}(?:(?i:x|ext\.?) ?[0-9]+)?"


def guard(values: pl.Series) -> pl.Series:
    """Put an apostrophe before each formula."""
    rows = _formulas(values, SIGNS + "'")
    return values.clone().scatter(rows, "'" + values.gather(rows)) if len(rows) else values


def release(values: pl.Series) -> pl.Series:
    """Take away the apostrophes that `guard` adds."""
    rows = _formulas(values, "'")
    return values.clone().scatter(rows, values.gather(rows).str.slice(1)) if len(rows) else values


def _formulas(values: pl.Series, initials: str) -> pl.Series:
    """The rows that start with one of `initials` and, but for leading apostrophes, are formulas."""
    first = values.cast(pl.Binary).bin.get(0, null_on_oob=True)
    suspect = pl.any_horizontal(pl.first() == initial for initial in initials.encode())
    rows = first.to_frame().select(suspect).to_series().arg_true()
    if rows.is_empty():
        return rows
    text = values.gather(rows).str.strip_chars_start("'")
    return rows.filter(text.str.contains(f"^[{SIGNS}]") & ~text.str.contains(f"^(?:{_NUMBER}|{_PHONE})$"))
