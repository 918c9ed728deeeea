"""Wide tables that already share a key, as claims."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from truthlink.config import EVERY_SOURCE
from truthlink.errors import InputError
from truthlink.io import Table, listed, loosely, plain_header
from truthlink.records import Records
from truthlink.schema.claim_values import moments
from truthlink.schema.claims import Claims, Overlap
from truthlink.schema.column_config import unknown_column
from truthlink.schema.ids import ROW_NUMBERS
from truthlink.schema.records import align_sources
from truthlink.schema.sources import split_sources
from truthlink.settings import Settings, Source

JOINT = "|"
_EXAMPLES = 3


def keyed_claims(tables: Mapping[str, Table], key: Sequence[str], settings: Settings) -> Claims:
    """Align the tables as for linking. An entity is its key, with "|" between the columns of a longer one."""
    tables = split_sources(tables, settings)
    records, settings = align_sources(tables, without_ids(settings), key=key)
    names = list(dict.fromkeys(_attribute(name, tables, records, settings) for name in key))
    claims = claims_by_key(records, names, settings, _stacked(tables, records))
    if claims.frame.is_empty():
        raise InputError("The tables have nothing to fuse: all but the key is blank. Give at least one value.")
    return claims


def without_ids(settings: Settings) -> Settings:
    """Under a key, no column is taken for ids unless the user says so."""
    everyone = settings.sources.get(EVERY_SOURCE, Source())
    numbered = {**settings.sources, EVERY_SOURCE: replace(everyone, id=everyone.id or ROW_NUMBERS)}
    return replace(settings, sources=numbered)


def claims_by_key(records: Records, names: list[str], settings: Settings, whole: Table) -> Claims:
    """The claims of all records that have some keys. `names` are the key's attributes, and `whole` names places."""
    attributes = [name for name in records.typed.columns if name not in (*names, settings.time)]
    if not attributes:
        raise InputError(f"The tables have no column to fuse besides {listed(records.typed.columns)}. Shorten --key.")
    sources = records.keys["source"]
    parts = pl.DataFrame([_one_spelling(records.typed[name], sources, settings.columns[name].kind) for name in names])
    rows = pl.DataFrame({"entity": _entities(parts, whole), "source": sources.cast(pl.String)})
    if settings.time:
        rows = rows.with_columns(time=moments(records.clean[settings.time], whole))
    else:
        _refuse_repeats(rows, whole)
    frame = pl.concat(
        rows.with_columns(attribute=pl.lit(name), value=records.typed[name], clean=records.clean[name])
        for name in attributes
    ).drop_nulls("value")
    keys = pl.DataFrame([rows["entity"], *parts]).unique("entity").sort("entity")
    order = ["entity", "attribute", "source", "value", "clean", *(["time"] if settings.time else [])]
    return Claims(
        frame.select(order), settings, (), keys, _overlap(rows, records.keys["source"].unique().sort().to_list())
    )


def _attribute(name: str, tables: Mapping[str, Table], records: Records, settings: Settings) -> str:
    """The attribute that a column of the key became, which every source must have."""
    for attribute in records.typed.columns:
        headers = settings.columns[attribute].headers
        if plain_header(name) in {plain_header(header) for its in [(attribute,), *headers.values()] for header in its}:
            for source, table in tables.items():
                if not headers.get(source):
                    raise unknown_column(name, {source: table})
            return attribute
    raise unknown_column(name, tables)


def _stacked(tables: Mapping[str, Table], records: Records) -> Table:
    """All rows as one table, only to name their places."""

    def locate(row: int) -> str:
        source = records.keys["source"][row]
        return tables[source].place(row - (records.keys["source"] == source).arg_true()[0])

    return Table(records.keys, "", locate=locate)


def key_form(values: pl.Series, kind: str | None) -> pl.Series:
    """What all spellings of one key have in common. A spreadsheet drops a postcode's zeros, and may add ".0"."""
    form = loosely(values).str.replace(r"^([0-9]+)\.0$", "$1")
    return form.str.strip_chars_start("0") if kind == "postcode" else form


def _one_spelling(values: pl.Series, sources: pl.Series, kind: str | None) -> pl.Series:
    """Spell alike the keys that differ only in form, as OSLO and Oslo do, unless one source tells them apart."""
    distinct, key = values.drop_nulls().unique(), pl.col("key")
    varied = pl.DataFrame({"key": distinct, "form": key_form(distinct, kind)}).filter(pl.col("form").is_duplicated())
    if varied.is_empty():
        return values
    varied = varied.join(pl.DataFrame({"key": values, "source": sources}), on="key").unique()
    varied = varied.filter((pl.len() == pl.col("source").n_unique()).over("form"))
    # The best spelling has kept its zeros and its case, and gained nothing.
    one_case = (key == key.str.to_uppercase()) | (key == key.str.to_lowercase())
    best = key.sort_by(~key.str.starts_with("0"), one_case, key.str.len_bytes(), key).first().over("form")
    return values.replace(*varied.select(key, best=best).unique())


def _entities(parts: pl.DataFrame, whole: Table) -> pl.Series:
    """The columns of the key as one text. No value is taken for a placeholder."""
    for part in parts:
        if part.has_nulls():
            row = part.is_null().arg_true()[0]
            raise InputError(f'{whole.place(row)}: the key "{part.name}" is blank. Fill it in, or remove the row.')
    if parts.width == 1:
        return parts.to_series()
    escaped = pl.all().str.replace_many(["\\", JOINT], ["\\\\", "\\" + JOINT])
    return parts.select(pl.concat_str(escaped, separator=JOINT)).to_series()


def _refuse_repeats(rows: pl.DataFrame, whole: Table) -> None:
    repeats = rows.with_row_index().filter(rows.is_duplicated())
    if repeats.height:
        _, entity, source = repeats.row(0)
        first, second = repeats.filter(entity=entity, source=source)["index"][:2]
        raise InputError(
            f'The key "{entity}" repeats in the source "{source}": {whole.place(first)} and {whole.place(second)}. '
            "Add a column to --key, or name with --time the column that says which row is the latest."
        )


def _overlap(rows: pl.DataFrame, sources: list[str]) -> tuple[Overlap, ...]:
    alone = pl.col("alone")
    counts = (
        rows.select("source", "entity")
        .unique()
        .with_columns(alone=pl.col("entity").is_unique())
        .group_by("source")
        .agg(pl.len(), (~alone).sum(), pl.col("entity").filter(alone).bottom_k(_EXAMPLES))
    )
    found = {source: Overlap(source, keys, shared, tuple(sorted(some))) for source, keys, shared, some in counts.rows()}
    return tuple(found[source] for source in sources)
