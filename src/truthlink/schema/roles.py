"""Columns that are kept but say nothing of which thing a record is."""

import re
from collections.abc import Collection, Mapping

import polars as pl

from truthlink.fields import dates
from truthlink.io import plain_header
from truthlink.schema import ids
from truthlink.schema.align import Attribute
from truthlink.schema.headers import header_words
from truthlink.schema.sample import FEW, Sample

OUR_IDS = "it holds truthlink's own entity ids"
MANY = 8
"""So many different records do not share a value because they are one thing."""

_ROW = re.compile(
    r"#|(?:row|line|rec|record|serial|seq|sequence|lfd|s|sl|sr) ?(?:#|no|nr|num|number)|row|rn|index|idx|seq|unnamed 0"
    r"|(?:row|line) ?(?:id|idx|index)|zeile|ligne|fila|riga"
)
_NUMBER = re.compile(r"n|no|nr|num|number|nummer|numero|pos|position|line")
"""These may head a house number or a track's, so the values must look like row numbers too."""
_SOURCE = re.compile(
    r"(?:data |record )?(?:source|src)(?: system| file| name| table| db)?|(?:origin|originating) (?:system|file)"
    r"|dataset|feed|system|file ?name|(?:daten)?quelle|fuente|fonte|bron|zrodlo|istochnik"
)
_LOAD = re.compile(
    r"\b(?:load|loaded|import|imported|export|exported|extract|extracted|ingest|ingested|ingestion|etl|snapshot|batch"
    r"|sync|synced|created|insert|inserted|updated|update|modified|scraped|refreshed|upload|uploaded|as of|run date"
    r"|geandert|erstellt|aktualisiert|chargement|maj|carga|actualizacion|atualizacao|aggiornamento|zagruzki)"
    r"(?:date|datum|time)?\b"
)
_STAMP = r"^(?:4[0-9]{4}|1[0-9]{9}(?:[0-9]{3})?)(?:\.[0-9]+)?$"
"""A spreadsheet's serial number of a recent day, or Unix time."""


def why_no_evidence(attribute: Attribute, samples: Mapping[str, Sample], id_headers: Collection[str]) -> str:
    """Why a column is no evidence, or nothing if it is."""
    members = {source: member for source, member in attribute.members.items() if member.values.count()}
    if not members:
        return "it is empty"
    columns = [member.values.drop_nulls() for member in members.values()]
    values = pl.concat([column.head(FEW) for column in columns])
    headers = [header_words(member.label) for member in members.values()]
    distinct = values.n_unique()

    if ids.holds_entity_ids(values.head(FEW)):
        return OUR_IDS
    if all(m.label in samples[source].counters or _numbers_rows(m.label, m.values) for source, m in members.items()):
        return "it numbers the rows"
    if any(header == "id" or header in id_headers for header in headers):
        return "it holds a source's own ids, which repeat or are missing"
    if any(map(_SOURCE.fullmatch, headers)) or all(
        column.head(FEW).n_unique() == 1 and plain_header(column[0]) == plain_header(source)
        for source, column in zip(members, columns, strict=True)
    ):
        return "it names the source"
    if _is_load_date(headers, values):
        return "it says when the rows were loaded or changed"
    if distinct <= len(columns) and _is_constant(attribute, columns):
        return "it is the same in every record" + ("" if distinct == 1 else " of a source")
    return ""


def _is_constant(attribute: Attribute, columns: list[pl.Series]) -> bool:
    """A value that is mostly absent, such as a rare flag or a lone email, is not a constant."""
    rows = sum(len(member.values) for member in attribute.members.values() if member.values.count())
    filled = sum(map(len, columns))
    return filled >= max(MANY, 3 * len(columns), rows / 2) and all(column.n_unique() == 1 for column in columns)


def _numbers_rows(header: str, values: pl.Series) -> bool:
    """Whether these are row numbers that filtering or pasting has left with gaps or repeats."""
    words, values = header_words(header), values.drop_nulls()
    if not (_ROW.fullmatch(words) or _NUMBER.fullmatch(words)) or not values.str.contains("^[0-9]{1,8}$").all():
        return False
    return bool(_ROW.fullmatch(words)) or values.n_unique() == len(values) >= 4 * MANY


def _is_load_date(headers: list[str], values: pl.Series) -> bool:
    headed = any(map(_LOAD.search, headers))
    if headed and values.head(50).str.contains(_STAMP).all():
        return True
    days = values.head(200).str.replace("[T ][0-9]{1,2}:.*", "")
    few = len(days) >= 4 * MANY and days.n_unique() <= 3 and days.str.len_bytes().gt(5).all()
    return (headed or few) and dates.infer(values.head(50)).share > 0.8
