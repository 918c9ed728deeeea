"""Each record's id: from the column that the user names, from one headed like an id, or its row number."""

import re
from collections.abc import Collection

import polars as pl

from truthlink.errors import InputError
from truthlink.io import Table, stripped
from truthlink.schema.headers import header_words

ROW_NUMBERS = ""
ENTITY_ID = r"^TL[0-9]{7,}$"

_ID = re.compile(
    r"\b(?:id|uid|uuid|guid|pk|identifier)\b|^(?:rec|record|row|unique|object|cust|customer|contact|user)id$"
)
_SHARED = re.compile(r"\b(?:national|tax|vat|ssn|soc|social|passport|nhs|gov|government|citizen|e ?mail)\b")
"""Numbers that other sources know too. They are evidence, which an id never is."""


def is_headed_like_id(header: str) -> bool:
    words = header_words(header)
    return bool(_ID.search(words)) and not _SHARED.search(words)


def holds_entity_ids(values: pl.Series) -> bool:
    """Whether these are truthlink's own ids, come back in an export."""
    values = values.drop_nulls()
    return len(values) > 0 and values.str.contains(ENTITY_ID).sum() >= 0.9 * len(values)


def find_ids(table: Table, header: str | None, unavailable: Collection[str]) -> tuple[str, pl.Series]:
    """The header of a table's ids, and the ids. `header` is the user's choice, if any."""
    if header:
        header = table.header(header)
        ids = stripped(table.frame[header])
        _check(table, header, ids)
        return header, ids
    if header is None:
        headed = [header for header in table.frame.columns if is_headed_like_id(header) and header not in unavailable]
        for header in sorted(headed, key=lambda header: header_words(header) != "id"):
            ids = stripped(table.frame[header])
            ours = "entity" in header_words(header) and holds_entity_ids(ids)
            if not ours and not ids.has_nulls() and _distinct(ids):
                return header, ids
    return ROW_NUMBERS, (table.positions + 1).cast(pl.String)


def _distinct(ids: pl.Series) -> bool:
    hashes = ids.hash().to_numpy(writable=True)
    hashes.sort()  # Several times quicker than counting distinct text.
    return bool((hashes[1:] != hashes[:-1]).all()) or ids.n_unique() == len(ids)


def _check(table: Table, header: str, ids: pl.Series) -> None:
    if ids.has_nulls():
        raise InputError(
            f'{table.place(ids.is_null().arg_true()[0])}: the id column "{header}" is blank. '
            "Give every record an id, or choose another column with --id."
        )
    if not _distinct(ids):
        value = ids.filter(ids.is_duplicated())[0]
        rows = (ids == value).arg_true()
        places = " and ".join(table.line(row) for row in rows[:4]) + (" and more" if len(rows) > 4 else "")
        raise InputError(
            f'{table.origin}: the id "{value}" repeats in the column "{header}", at {places}. '
            "Ids must be unique within a source: correct them, or choose another column with --id."
        )
