"""Excel workbooks."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from truthlink.errors import InputError
from truthlink.io import grid, heading, limits, text
from truthlink.io.table import Table, listed, plain_header

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
SHEET_CELL_LENGTH = 32_767


def read_sheet(path: Path, sheet: str | None) -> Table:
    """The named sheet, or else the first that is visible and holds a table."""
    import fastexcel

    _check_extent(path)
    try:
        book = fastexcel.read_excel(path.read_bytes())
        names = book.sheet_names
        wanted = [name for name in names if sheet is None or name == sheet]
        wanted = wanted or [name for name in names if plain_header(name) == plain_header(sheet or "")]
        if not wanted:
            raise InputError(f'{path} has no sheet "{sheet}". Name one of its sheets: {listed(names)}.')
        sheets = (book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in wanted)
        shown = [found for found in sheets if found.height and (sheet or found.visible == "visible")]
        if not shown:
            raise InputError(f"{path} is empty. Give a table with a header and at least one row.")
        found = next((found for found in shown if found.width > 1 and found.height > 1), shown[0])
        limits.check_shape(str(path), found.height, found.width)
        cells = pl.DataFrame(found)
        if any(column.str.contains(r"^-?0$|\.[0-9]{7}").any() for column in cells):
            numbers = pl.DataFrame(book.load_sheet(found.name, header_row=None, skip_rows=0, dtypes="float"))
            cells = pl.DataFrame(map(_unrounded, cells, numbers))
    except fastexcel.FastExcelError:
        raise text.not_a_table(str(path)) from None

    day_or_time = r"^(?:1899-12-31 (\d\d:\d\d:\d\d)|(\d{4}-\d\d-\d\d) 00:00:00)$"
    cells = cells.select(pl.when(pl.all() != "").then(pl.all().str.replace(day_or_time, "$1$2")))
    head = cells.head(heading.HEAD).rows()
    at = heading.find_header(head)
    notes = [f"took row {at + 1} as the header"] if any(map(heading.filled, head[:at])) else []
    headers, first = head[at], at + 1
    if heading.is_record(headers, head[first:]):
        headers, first = (None,) * cells.width, at
        notes = [f"found no header, so row {at + 1} is a record and the columns are numbered"]
    if len(shown) > 1:
        notes.append(f'read the sheet "{found.name}" of {listed(names)}; name another as {path.name}#SHEET')
    origin = f'{path}, sheet "{found.name}"' if len(names) > 1 else str(path)
    table = grid.tabulate(cells.slice(first), headers, origin, lambda row: f"row {first + row + 1}")
    return replace(table, notes=(*notes, *table.notes), decimal_comma=False)


def _unrounded(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    """As text, fastexcel gives a number nine decimals, so that 1e-12 is 0. Give it a spreadsheet's fifteen digits."""
    shown = numbers.round_sig_figs(15)
    rounded = (texts.cast(pl.Float64, strict=False) != numbers) & (texts.cast(pl.Float64, strict=False) != shown)
    return shown.cast(pl.String).zip_with(rounded.fill_null(False), texts).alias(texts.name)


def _check_extent(path: Path) -> None:
    """Refuse from the archive's own figures, since a sheet is loaded whole, blank cells and all."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        limits.check_size(str(path), sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as member:
                    corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', member.read(4096))
                if corner:
                    columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(corner[1])))
                    if int(corner[2]) * columns > limits.CELLS // 20:
                        raise InputError(
                            f"{path} has a sheet that reaches cell {corner[1].decode()}{int(corner[2])}, past the "
                            f"limit of {limits.CELLS // 20:,} cells for a sheet. Delete stray cells, or save as CSV."
                        )


def check_sheet(frame: pl.DataFrame, name: str) -> None:
    """Refuse what a sheet cannot hold, rather than cut it short."""
    remedy = "Use the format csv or parquet."
    if frame.height >= SHEET_ROWS or frame.width > SHEET_COLUMNS:
        raise InputError(
            f"{name} would have {frame.height:,} rows and {frame.width:,} columns, but a sheet holds "
            f"{SHEET_ROWS - 1:,} and {SHEET_COLUMNS:,}. {remedy}"
        )
    for column in frame:
        if column.dtype == pl.String and len(rows := (column.str.len_chars() > SHEET_CELL_LENGTH).arg_true()):
            raise InputError(
                f'{name}, row {rows[0] + 2}: the cell under "{column.name}" is longer than the '
                f"{SHEET_CELL_LENGTH:,} characters that a sheet holds. {remedy}"
            )


def keep_text(book: Any, sheet: Any) -> None:
    """Make an xlsxwriter sheet write all text as text."""
    as_text = book.add_format({"num_format": "@"})

    def write_text(_: object, row: int, column: int, value: str, style: object = None) -> object:
        if value.startswith("<r>") and value.endswith("</r>"):  # xlsxwriter would take this for its own markup
            return sheet.write_rich_string(row, column, value[0], value[1], value[2:], style or as_text)
        return sheet.write_string(row, column, value, style or as_text)

    sheet.add_write_handler(str, write_text)


def write_sheet(frame: pl.DataFrame, path: Path) -> None:
    """One sheet, in which text is always text: never a formula, a link or a number."""
    import xlsxwriter  # type: ignore[import-untyped]

    options = {"constant_memory": True, "tmpdir": path.parent, "nan_inf_to_errors": True, "use_zip64": True}
    with path.open("wb") as file, xlsxwriter.Workbook(file, options) as book:
        sheet = book.add_worksheet()
        bold = book.add_format({"bold": True})
        keep_text(book, sheet)
        for at, column in enumerate(frame.head(200)):
            longest = max([len(column.name), *(len(str(value)) for value in column)])
            sheet.set_column(at, at, min(longest + 3, 50))
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, frame.columns, bold)
        plain = frame.select(c if c.dtype.is_numeric() or c.dtype == pl.Boolean else c.cast(pl.String) for c in frame)
        for at, row in enumerate(plain.iter_rows(), 1):
            sheet.write_row(at, 0, row)
