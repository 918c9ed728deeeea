"""The records among the rows below a header: not the empty ones, nor units, totals or remarks."""

import re
from collections.abc import Callable

import polars as pl

from truthlink.io.heading import DATUM, Row, above_data, filled, name_columns
from truthlink.io.table import Table, stripped

FOOT = 10
"""How many of the last rows may be a footer."""

_RULE = re.compile(r":?[-=_`]{3,}:?")
_UNIT = re.compile(
    r"(?i)[\[(]\D*[23]?[])]|[-%$€£¥]"
    r"|(?:(?:[kcmµ]?[mglsw]|h|min|t|kwh|hpa|ft|lbs?|mph|pcs|° ?[cf]?|usd|eur|gbp|chf)[²³23]?/?){1,2}"
)
_TOTAL = re.compile(r"(?i)(grand |sub)?(totals?|sum|summe|gesamt|totaal|totale)\s*:?")


def tabulate(body: pl.DataFrame, headers: Row, origin: str, locate: Callable[[int], str]) -> Table:
    """The records among the rows below a header. `locate` gives the place of a row of `body`."""
    names = name_columns(headers)
    body = pl.DataFrame([column.alias(name) for column, name in zip(body, names, strict=True)])
    named = set(filled(headers))
    empty = _empty_rows(body)
    repeats = _repeated_headers(body, headers)
    body = pl.DataFrame([column for at, column in enumerate(body) if at in named or column.count()])
    legend, footer = _legend(body), _footer(body, empty)
    notes = []
    if len(legend):
        notes.append(f"skipped {locate(0)}, which underlines the header or gives units")
    if len(repeats):
        notes.append(f"skipped the header where it is repeated, first at {locate(repeats[0])}")
    if len(footer):
        notes.append(f'skipped the footer from {locate(footer[0])} ("{str(body[footer[0], 0])[:40]}")')
    dropped = pl.concat([empty, repeats, legend, footer])
    if dropped.is_empty():
        return Table(body, origin, tuple(notes), locate)
    kept = pl.repeat(True, body.height, eager=True).scatter(dropped, False).arg_true()
    return Table(body[kept], origin, tuple(notes), lambda row: locate(kept[row]))


def _empty_rows(body: pl.DataFrame) -> pl.Series:
    rows = stripped(body.to_series()).is_null().arg_true()
    for column in body:
        if rows.is_empty():
            break
        rows = rows.filter(stripped(column.gather(rows)).is_null())
    return rows


def _repeated_headers(body: pl.DataFrame, headers: Row) -> pl.Series:
    """Where exports were pasted one below another."""
    rows = pl.Series(dtype=pl.UInt32)
    named = filled(headers)
    if len(named) > 1:
        rows = (body.to_series(named[-1]) == headers[named[-1]]).arg_true()
        for at in named[:-1] if len(rows) else ():
            rows = rows.filter(body.to_series(at).gather(rows).str.strip_chars_start("\ufeff") == headers[at])
    return rows


def _legend(body: pl.DataFrame) -> pl.Series:
    """The first row, if it only underlines the header, or only has units such as "kg" above columns of numbers."""
    first, *below = body.head(10).rows() or [()]
    cells = [first[at].strip() for at in filled(first)]
    ruled = len(cells) == len(first) and all(map(_RULE.fullmatch, cells))
    units = all(map(_UNIT.fullmatch, cells)) and cells == list(filter(None, above_data(first, below)))
    return pl.Series([0] if cells and (ruled or units) else [], dtype=pl.UInt32)


def _footer(body: pl.DataFrame, empty: pl.Series) -> pl.Series:
    """Last rows that are a total, or remarks in the first column alone, below an empty row or a number."""
    start = max(body.height - FOOT, 1)
    gaps = set(empty.tail(FOOT))
    footer: list[int] = []
    remarks: list[int] = []
    for at, row in reversed(list(enumerate(body.slice(start).rows(), start))):
        cells = filled(row)
        if at in gaps:
            footer, remarks = remarks + footer, []
        elif cells == [0] and _RULE.fullmatch(row[0]):
            footer, remarks = [at, *remarks, *footer], []
        elif cells == [0] and body.width > 1 and " " in row[0].strip():
            remarks.insert(0, at)
        elif body.width > 1 and _is_total(row, cells):
            footer, remarks = [at, *remarks, *footer], []
        else:
            footer = remarks + footer if DATUM.fullmatch(row[0] or "") else footer
            break
    return pl.Series(footer, dtype=pl.UInt32)


def _is_total(row: Row, cells: list[int]) -> bool:
    label, *sums = (str(row[at]).strip() for at in cells)
    return len(cells) < len(row) and bool(_TOTAL.fullmatch(label)) and all(map(DATUM.fullmatch, sums))
