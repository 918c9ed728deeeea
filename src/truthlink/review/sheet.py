"""Questions as a workbook to fill in: a row for each pair, with its records side by side."""

from datetime import datetime
from pathlib import Path

import polars as pl

from truthlink.io.workbook import keep_text
from truthlink.review.questions import Questions, is_hidden

STYLES = {
    "heading": {"bold": True, "font_color": "white", "bg_color": "#23413f", "valign": "vcenter"},
    "decision": {"bg_color": "#e6f3f0", "border": 4},
    "probability": {"num_format": "0%", "align": "center"},
    "differs": {"num_format": "@", "bg_color": "#fdeccb"},
}
CHOICES = {
    "validate": "list",
    "source": ["same", "different"],
    "input_title": "One thing, or two?",
    "input_message": "Choose same or different, or leave it blank if you cannot tell.",
    "error_type": "warning",
}


def write_sheet(questions: Questions, path: Path) -> None:
    """Values that differ are shaded, and the columns that only truthlink reads are hidden."""
    import xlsxwriter  # type: ignore[import-untyped]

    table = questions.table()
    differs = pl.DataFrame(
        {
            ours.name: _plain(ours) != _plain(theirs)
            for ours, theirs in zip(questions.left, questions.right, strict=True)
        }
    )
    shaded = {f"{column.name} ({side})": column.to_list() for column in differs for side in ("left", "right")}
    with path.open("wb") as file, xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # So that the same questions make the same file.
        sheet, styles = book.add_worksheet("Pairs"), {name: book.add_format(style) for name, style in STYLES.items()}
        keep_text(book, sheet)
        for at, column in enumerate(table):
            name, values = column.name, column.to_list()
            longest = max([len(name), *(len(str(value)) for value in values)])
            sheet.set_column(at, at, min(longest + 3, 45), None, {"hidden": is_hidden(name)})
            sheet.write(0, at, name, styles["heading"])
            for row, value in enumerate(values):
                sheet.write(row + 1, at, value, styles.get("differs" if name in shaded and shaded[name][row] else name))
        sheet.set_row(0, 22)
        sheet.freeze_panes(1, 1)
        sheet.data_validation(1, 0, max(table.height, 1), 0, CHOICES)


def _plain(values: pl.Series) -> pl.Series:
    """Without case and punctuation, which are no difference worth a person's eye."""
    return values.str.to_lowercase().str.replace_all(r"[\W_]+", "")
