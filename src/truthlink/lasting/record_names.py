"""RECORDs as users write them, `source:id` or the id alone, and the lasting numbers that they stand for."""

import hashlib
from collections.abc import Callable

import polars as pl

from truthlink.errors import InputError
from truthlink.io import Table
from truthlink.lasting.source_names import stored_name
from truthlink.lasting.state import Ledger, Linked
from truthlink.settings import Settings

Place = Callable[[int], str]
"""Where the name at some position was written, for a message."""


def digests(texts: pl.Series) -> pl.Series:
    """What is kept of a record that has left. It is the same in every version, which polars' own hash is not."""
    return pl.Series("digest", [hashlib.sha256(text.encode()).hexdigest()[:32] for text in texts], pl.String)


def names_of(keys: pl.DataFrame, rows: pl.Series) -> pl.Series:
    return keys[rows].select(pl.format("{}:{}", "source", "id").alias(rows.name)).to_series()


def rows_of(ledger: Ledger, records: pl.Series) -> pl.Series:
    """Each record's row, or null where it is absent."""
    rows = ledger.present.lazy().with_row_index("row")
    found = records.to_frame("record").lazy().join(rows, on="record", how="left", maintain_order="left")
    return found.collect()["row"].alias(records.name)


def find_records(keys: pl.DataFrame, ledger: Ledger, names: pl.Series, place: Place) -> pl.Series:
    """The lasting number of each named record, present or departed, or null where there has been none."""
    readings = _readings(names, sources_of(keys), ledger)
    present = keys.hstack(ledger.present).join(readings, on="id", how="semi").cast({"source": pl.String})
    found = _best(readings.join(present, on="id"))
    if ledger.departed.height:
        rest = readings.join(found, on="position", how="anti")
        absent = rest.with_columns(digests(rest["id"])).join(ledger.departed, on="digest")
        found = pl.concat([found, _best(absent)])
    if (twice := found.filter(pl.col("position").is_duplicated()).sort("position", "source")).height:
        position, first, second = twice["position"][0], *twice["source"][:2]
        name = names[position]
        raise InputError(
            f'{place(position)}: "{name}" is an id in both {first} and {second}; write it as {first}:{name}'
        )
    return pl.repeat(None, len(names), dtype=pl.UInt32, eager=True).scatter(found["position"], found["record"])


def need_records(keys: pl.DataFrame, ledger: Ledger, names: pl.Series, place: Place) -> pl.Series:
    """As `find_records`, for names that must all be known."""
    records = find_records(keys, ledger, names, place)
    if records.has_nulls():
        position = records.is_null().arg_true()[0]
        raise InputError(
            f'{place(position)}: there is no record "{names[position] or ""}"; name a record as source:id, from'
            f" the links table, such as {names_of(keys, pl.Series([0])).item()}"
        )
    return records


def keys_of(linked: Linked, settings: Settings, rows: pl.Series) -> pl.Series:
    """What a sheet that is to be filled in says beside a RECORD: its lasting number, if its id is a row number."""
    numbers = linked.ledger.present["record"].gather(rows)
    return numbers.set(has_ids(linked.records.keys[rows], settings), None)


def records_in(table: Table, column: str, keys: pl.DataFrame, ledger: Ledger) -> pl.Series:
    """The records in a column of a sheet. Their `keys_of` come first, since row numbers move between runs."""
    names = table.pick(column)[column]
    if not table.find(f"{column}_key"):
        return need_records(keys, ledger, names, table.place)
    numbers = table.pick(f"{column}_key").to_series().cast(pl.UInt32, strict=False)
    known = pl.concat([ledger.present["record"], ledger.departed["record"]])
    by_name = (~numbers.is_in(known.implode()).fill_null(False)).arg_true()
    return numbers.scatter(by_name, need_records(keys, ledger, names.gather(by_name), table.take(by_name).place))


def has_ids(keys: pl.DataFrame, settings: Settings) -> pl.Series:
    """Whether each record has an id of its own, and not just a row number."""
    return keys["source"].cast(pl.String).is_in([name for name, source in settings.sources.items() if source.id])


def sources_of(keys: pl.DataFrame) -> list[str]:
    return list(keys["source"].dtype.categories)  # type: ignore[attr-defined]


def _readings(names: pl.Series, sources: list[str], ledger: Ledger) -> pl.DataFrame:
    """Each name read as a bare `id` and, if it starts with a source, as an id `within` that."""
    sources = list(dict.fromkeys(sources + ledger.departed["source"].unique().to_list()))
    colonic = sorted((pl.escape_regex(source) for source in sources if ":" in source), key=len, reverse=True)
    pattern = f"(?s)^(?<within>{'|'.join([*colonic, '[^:]*'])}):(?<id>.*)$"
    split = names.str.extract_groups(pattern).struct.unnest().with_row_index("position").drop_nulls()
    meant = {
        prefix: prefix if prefix in sources else stored_name(prefix, sources)
        for prefix in split["within"].value_counts(sort=True).head(10 * len(sources))["within"]
    }
    bare = names.to_frame("id").with_row_index("position").drop_nulls()
    return pl.concat([split.with_columns(pl.col("within").replace(meant)), bare], how="diagonal")


def _best(matches: pl.DataFrame) -> pl.DataFrame:
    """The matches that fit their reading. `source:id` beats a bare id that happens to have a colon."""
    within = pl.col("within")
    fitting = matches.filter(within.is_null() | (within == pl.col("source")))
    best = fitting.filter(within.is_not_null() | within.is_null().all().over("position"))
    return best.group_by("position", "source").agg(pl.col("record").max())
