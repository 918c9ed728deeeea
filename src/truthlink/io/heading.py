"""The header of a grid of cells: which row it is, if any, and the names that it gives."""

import re
from collections.abc import Sequence
from statistics import median_high

Row = Sequence[str | None]

HEAD = 60
"""How many rows are enough to find the header."""

DATUM = re.compile(r"[-+(]?\d[\d\s.,:/()-]*|\S+@\S+\.\w+")
"""A number, a date or an email, which a header rarely is."""
_NUMBERED = re.compile(r"\d{1,2}|(19|20)\d\d")
_WORD = re.compile(r"(?i)(?!(?:n/?a|nan|null|none|unknown)$)[^\W\d]\D*")
_YEAR = re.compile(r"\b(19|20)\d\d\b")
_NAMES_ROWS = re.compile(r"(?i)(\w+[ _])?(id|name|key|code|entity)")


def filled(row: Row) -> list[int]:
    return [at for at, cell in enumerate(row) if cell and not cell.isspace()]


def find_header(head: Sequence[Row]) -> int:
    """The first row that spans the table. Titles and remarks above it are narrower, or stand apart."""
    rows = [(at, cells) for at, row in enumerate(head) if (cells := filled(row))]
    for index, (at, cells) in enumerate(rows[:-1]):
        below = [others for _, others in rows[index + 1 :]]
        end = median_high(others[-1] for others in below)
        width = max(len(others) for others in below if others[-1] <= end)
        apart = rows[index + 1][0] > at + 1
        spans = cells[-1] >= end and 2 * len(cells) >= width
        if _is_caption(head[at], cells) or _is_title(head[at], [head[other] for other, _ in rows[index + 1 :]], apart):
            continue
        if spans or (2 * len(cells) > width and not apart and not _is_remark(head[at], cells)):
            return at
    return rows[-1][0] if len(rows) > 1 and len(rows[-1][1]) > len(rows[0][1]) else rows[0][0] if rows else 0


def _is_caption(row: Row, cells: list[int]) -> bool:
    """Whether the row is a label and its value, as in "Exported:, 2024-05-01"."""
    return [str(row[at]).strip().endswith(":") for at in cells] == [True, False]


def _is_title(row: Row, below: Sequence[Row], apart: bool) -> bool:
    """Whether a row as wide as the table is odd for a header, as "Sales, May 2024" is, and the next row is not."""
    texts, words = ([str(its[at]).strip() for at in filled(its)] for its in (row, below[0]))
    comment = bool(re.match("# (?!of )", texts[0]))
    if comment and words[0].startswith("#"):
        return True
    if _NAMES_ROWS.fullmatch(texts[0]) or len(below) < 2 or not all(map(_WORD.fullmatch, words)):
        return False
    dated = any(map(_YEAR.search, texts))
    odd = apart or dated or comment or len(row) > max(map(len, below)) or len(set(texts)) < len(texts)
    heads = any(above_data(below[0], below[1:])) and len(words) >= len(filled(below[1]))
    return (apart and dated) or (odd and heads)


def _is_remark(row: Row, cells: list[int]) -> bool:
    """Whether a row that is narrower than the table is more likely a remark than its header."""
    texts = [str(row[at]).strip() for at in cells]
    return texts[0].endswith(":") or texts[0].startswith("#") or bool(DATUM.fullmatch(texts[-1]))


def is_record(row: Row, below: Sequence[Row]) -> bool:
    """Whether a would-be header is a record: it has numbers, dates or emails wherever the rows below do."""
    data = above_data(row, below)
    names_rows = _NAMES_ROWS.fullmatch((row[0] or "").strip() if row else "")
    return not names_rows and all(map(DATUM.fullmatch, data)) and not all(map(_NUMBERED.fullmatch, data))


def above_data(row: Row, below: Sequence[Row]) -> list[str]:
    """The cells of a row under which there are only numbers, dates or emails."""
    return [
        (cell or "").strip()
        for at, cell in enumerate(row)
        if (cells := [text.strip() for other in below[:10] if at < len(other) and (text := other[at])])
        and all(DATUM.fullmatch(text) for text in cells)
    ]


def name_columns(headers: Row) -> list[str]:
    """Distinct, tidy names: a blank header becomes "column 3", and a second "phone" becomes "phone (2)"."""
    names: dict[str, None] = {}
    for at, header in enumerate(headers):
        stem = " ".join(re.sub("[\ufeff\u200b\0]", "", header or "").split()) or f"column {at + 1}"
        if stem == "*" or (stem.startswith("^") and stem.endswith("$")):
            stem = f"({stem})"  # polars would take these for patterns
        name, copy = stem, 1
        while name in names:
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)
