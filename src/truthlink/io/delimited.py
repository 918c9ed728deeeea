"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice

import polars as pl

from truthlink.errors import InputError
from truthlink.io import formulas, grid, heading, limits, text
from truthlink.io.table import Table

SEPARATORS = "\t;,|"
NO_SEPARATOR = "\x1f"
HEAD_BYTES = 2**20


@dataclass(frozen=True)
class _Shape:
    """How a file is laid out, as its first rows show."""

    separator: str
    headers: list[str]
    skipped: int
    """Lines before the first record."""
    notes: tuple[str, ...]
    padded: bool
    """Whether a space follows each separator."""


def read_delimited(data: bytes, origin: str) -> Table:
    """Read UTF-8 text whose cells are parted by commas, semicolons, tabs or bars."""
    csv.field_size_limit(max(csv.field_size_limit(), 4 * HEAD_BYTES))
    if b"\0" in data:  # Some databases pad text with these.
        data = data.replace(b"\0", b"")
    if b"\n" not in data[:HEAD_BYTES].rstrip():
        data = data.replace(b"\r", b"\n")
    if re.match(rb"(?i)\s*<(?:\?xml|!doctype|html|table)", data):  # Some programs export such a page as ".xls".
        raise text.not_a_table(origin)
    data = data.removesuffix(b"\x1a")
    shape = find_shape(data[:HEAD_BYTES].decode(errors="ignore"), origin)
    width = len(shape.headers)
    limits.check_shape(origin, data.count(b"\n") if len(data) * width > limits.CELLS else 0, width)

    body = _parse_regular(data, shape)
    if body is None:
        body = _parse_irregular(data, shape, origin)

    def locate(row: int) -> str:
        inner_breaks = sum(column.str.count_matches("\n", literal=True).sum() for column in body.head(row))
        return f"line {shape.skipped + row + inner_breaks + 1}"

    headers = formulas.release(pl.Series(shape.headers)).to_list()
    guarded = formulas.GUARDED.search(data)
    table = grid.tabulate(pl.DataFrame(map(formulas.release, body)) if guarded else body, headers, origin, locate)
    notes = shape.notes + table.notes + _short_rows(data, body, shape)
    return replace(table, notes=notes, decimal_comma=True if shape.separator == ";" else None)


def find_shape(head: str, origin: str) -> _Shape:
    declared = re.match(r'(?i)"?sep=(.)"?\r?\n', head)
    lines = list(islice(io.StringIO(head, newline=""), 20 * heading.HEAD))
    if declared and declared[1] in SEPARATORS:
        separator, lines[0] = declared[1], "\n"
    else:
        separator = max((NO_SEPARATOR, *SEPARATORS), key=lambda separator: _regularity(lines, separator))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    ends, rows = [0], []
    for row in islice(reader, heading.HEAD):
        rows.append(row)
        ends.append(reader.line_num)
    if not any(map(heading.filled, rows)):
        raise InputError(f"{origin} is empty. Give a table with a header and at least one row.")
    at = heading.find_header(rows)
    title = next((cell for row in rows[:at] for cell in row if cell.strip()), None)
    notes = [f'took line {ends[at] + 1} as the header, and skipped "{title[:40]}" above it'] if title else []
    padded = lines[ends[at]].count(separator + " ") >= max(len(rows[at]) - 1, 1)
    if heading.is_record(rows[at], rows[at + 1 :]):
        notes = [f"found no header, so line {ends[at] + 1} is a record and the columns are numbered"]
        return _Shape(separator, [""] * len(rows[at]), ends[at], tuple(notes), padded)
    return _Shape(separator, rows[at], ends[at + 1], tuple(notes), padded)


def _regularity(lines: list[str], separator: str) -> float:
    """The share of rows that a separator cuts into one same number of cells, and more if it cuts the first."""
    if separator == NO_SEPARATOR:
        return 0.3  # In a list of one column, a few cells may have a comma.
    rows = islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), heading.HEAD)
    widths = [len(row) for row in rows if heading.filled(row)]
    cut = Counter(width for width in widths if width > 1)
    return max(cut.values()) / len(widths) + 0.3 * (widths[0] > 1) if cut else 0


def _parse_regular(data: bytes, shape: _Shape) -> pl.DataFrame | None:
    """The rows of a well-formed file, at full speed; or None."""
    if shape.padded:
        return None
    try:
        body = pl.read_csv(
            data,
            has_header=False,
            separator=shape.separator,
            skip_lines=shape.skipped,
            schema={f"column_{at + 1}": pl.String for at in range(len(shape.headers))},
            raise_if_empty=False,
        )
    except pl.exceptions.PolarsError:
        return None
    return body.select(pl.when(pl.all() != "").then(pl.all())) if b'"' in data else body


def _parse_irregular(data: bytes, shape: _Shape, origin: str) -> pl.DataFrame:
    """Row by row, which copes with a quote inside a cell (5" disk) and can name the line of a fault."""
    try:
        lines = io.StringIO(data.decode(), newline="").readlines()[shape.skipped :]
    except UnicodeDecodeError as error:
        raise text.undecodable(origin, error) from None
    width = len(shape.headers)
    reader = csv.reader([*lines, "\n"], delimiter=shape.separator, skipinitialspace=shape.padded)
    rows, start = [], 0
    try:
        for row in reader:
            if start < len(lines):
                if '"' in lines[start]:
                    row = _check_quotes(
                        row, lines[start : reader.line_num], shape, f"{origin}, line {shape.skipped + start + 1}"
                    )
                if len(row) > width and heading.filled(row[width:]):
                    raise InputError(
                        f"{origin}, line {shape.skipped + start + 1} has {len(row)} cells, but the header has {width}. "
                        f'Put quotes around any cell that contains "{shape.separator}", or add the missing header.'
                    )
                rows.append(row[:width] + [""] * (width - len(row)))
            start = reader.line_num
    except csv.Error:
        raise limits.long_cell(f"{origin}, line {shape.skipped + start + 1}") from None
    body = pl.DataFrame(rows, schema={str(at): pl.String for at in range(width)}, orient="row")
    return body.select(pl.when(pl.all() != "").then(pl.all()))


def _check_quotes(row: list[str], lines: list[str], shape: _Shape, place: str) -> list[str]:
    """Keep the quotes of a cell such as `"Bob" Smith`, and refuse one that swallows the lines below."""
    try:
        next(csv.reader(lines, delimiter=shape.separator, skipinitialspace=shape.padded, strict=True))
    except csv.Error:
        cells = lines[0].rstrip("\r\n").split(shape.separator)
        if len(lines) > 1 or row[-1].endswith("\n"):
            raise InputError(f"{place}: a quote opens a cell and is never closed. Close it, or remove it.") from None
        return cells if len(cells) == len(row) else row
    return row


def _short_rows(data: bytes, body: pl.DataFrame, shape: _Shape) -> tuple[str, ...]:
    """A note if some rows end early, since their cells may have slipped."""
    last = body.to_series(body.width - 1)
    if not last.has_nulls():
        return ()
    inner = sum(column.str.count_matches(shape.separator, literal=True).sum() for column in body) if b'"' in data else 0
    rows = body.height - body.select(pl.all_horizontal(pl.all().is_null()).sum()).item()
    if data.count(shape.separator.encode()) - inner >= (rows + bool(any(shape.headers))) * (body.width - 1):
        return ()
    reader = csv.reader(io.StringIO(data.decode(), newline=""), delimiter=shape.separator)
    short = (reader.line_num for row in reader if reader.line_num > shape.skipped and 1 < len(row) < body.width)
    line = next(short, None)
    return (f"line {line} has fewer cells than the header; in such rows the last columns are blank",) if line else ()
