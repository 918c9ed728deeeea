"""Splicing new and changed records into the stored ones."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import polars as pl

from truthlink import schema
from truthlink.arrays import Flags
from truthlink.errors import InputError
from truthlink.io import Table, listed
from truthlink.lasting.edits import differs
from truthlink.lasting.recognition import as_stored, shared_ids
from truthlink.lasting.record_names import sources_of
from truthlink.lasting.roll import Roll, recognise, roll_of
from truthlink.lasting.state import State
from truthlink.records import Records
from truthlink.settings import Column, Settings


@dataclass(frozen=True)
class Addition:
    """All the records after an addition."""

    roll: Roll
    kept: Flags
    """For each stored record, whether it is unchanged. These come first on the roll."""


def take(old: State, tables: Mapping[str, Table], settings: Settings) -> tuple[Records, Settings]:
    """Read a batch. Headers that are new are aligned as in a full run, by their values beside a stored source's."""
    known = {header for headers in old.headers.values() for header in headers}
    stored = old.need_linked().records
    others = [name for name in sources_of(stored.keys) if name not in tables]
    if others and any(header not in known for table in tables.values() for header in table.frame.columns):
        source = max(others, key=lambda name: len(old.headers[name]))
        own = stored.take((stored.keys["source"] == source).arg_true())
        beside = Table(schema.restore(own.keys["id"], own.typed, own.typed, source, old.settings), source)
        settings = schema.plan_sources({source: beside, **tables}, settings)[0].settings
    return schema.align_sources(tables, settings)


def widen(stored: Settings, batch: Settings) -> Settings:
    """The stored settings, with a batch's sources. A column that the saved model has never seen is carried."""
    columns = dict(stored.columns)
    for name, column in batch.columns.items():
        if name in columns:
            columns[name] = _with_sources(columns[name], column)
        elif column.role != "ignore":
            columns[name] = replace(column, role="carry", reason="added later; evidence from the next full run")
    return replace(stored, columns=columns, sources={**stored.sources, **batch.sources})


def check_evidence(stored: Settings, inferred: Settings, batch: Records) -> None:
    """Refuse a source that the saved model could compare with nothing."""
    evidence = [name for name, column in stored.columns.items() if column.role == "evidence"]
    for source in sources_of(batch.keys):
        if evidence and not any(inferred.columns.get(name, Column()).headers.get(source) for name in evidence):
            raise InputError(
                f"the new records have none of the columns that the result was linked by ({listed(evidence)});"
                " give their columns those headers"
            )


def placeholders_of(stored: Records) -> dict[str, pl.Series]:
    """Each column's placeholders. Some show only in many records, as a head office's phone does."""
    return {
        column.name: column.filter(stored.clean[column.name].is_null() & column.is_not_null()).unique()
        for column in stored.typed
    }


def without(placeholders: Mapping[str, pl.Series], batch: Records) -> Records:
    """A batch with the stored records' placeholders cleared too."""
    cleared = [
        column.set(batch.typed[column.name].is_in(placeholders[column.name].implode()).fill_null(False), None)
        for column in batch.clean
        if len(placeholders.get(column.name, ()))
    ]
    return replace(batch, clean=batch.clean.with_columns(cleared))


def splice(old: State, batch: Records, settings: Settings, *, force: bool) -> Addition | None:
    """The stored records that the batch leaves alone, then its new and changed ones. None if there are none."""
    linked = old.need_linked()
    check_evidence(old.settings, settings, batch)
    for name in sources_of(batch.keys):
        if name in old.settings.sources and bool(old.settings.sources[name].id) != bool(settings.sources[name].id):
            raise InputError(f"add cannot change whether {name} has ids of its own; leave out --id, or use run")
    batch = without(placeholders_of(linked.records), batch)
    was, edits = recognise(old, batch, settings, replacing=False, force=force)
    names = list(dict.fromkeys(linked.records.typed.columns + batch.typed.columns))
    stored = as_stored(linked.records, names)
    batch = _completed(as_stored(batch, names), stored.take(was), settings)
    rows = (was.is_null() | differs(stored.typed[was], batch.typed)).arg_true()
    if rows.is_empty():
        return None
    batch, was = _renumbered(batch.take(rows), stored, was.gather(rows), settings), was.gather(rows)

    replaced = shared_ids(batch.keys, stored.keys)["was"]
    kept = pl.repeat(True, len(stored), eager=True).scatter(replaced, False)
    sources = pl.Enum(list(dict.fromkeys(sources_of(stored.keys) + sources_of(batch.keys))))
    records = Records(
        pl.concat([stored.keys.filter(kept).cast({"source": sources}), batch.keys.cast({"source": sources})]),
        pl.concat([stored.typed.filter(kept), batch.typed]),
        pl.concat([stored.clean.filter(kept), batch.clean]),
    )
    roll = roll_of(old, records, settings, pl.concat([kept.arg_true(), was]), edits)
    return Addition(roll, kept.to_numpy())


def _completed(batch: Records, stored: Records, settings: Settings) -> Records:
    """A changed record keeps its stored value in each column that its file does not have."""
    sources = batch.keys["source"].cast(pl.String)
    given = {
        name: sources.is_in([source for source, held in settings.columns.get(name, Column()).headers.items() if held])
        for name in batch.typed.columns
    }
    typed, clean = (
        pl.DataFrame([column.zip_with(given[column.name], old[column.name]) for column in new])
        for new, old in ((batch.typed, stored.typed), (batch.clean, stored.clean))
    )
    return Records(batch.keys, typed, clean)


def _renumbered(batch: Records, stored: Records, was: pl.Series, settings: Settings) -> Records:
    """Where ids are row numbers, a known record keeps its number, and new ones count on from the stored ones."""
    counted = [name for name in sources_of(batch.keys) if not settings.sources[name].id]
    if not counted:
        return batch
    source = pl.col("source").cast(pl.String)
    last = stored.keys.group_by(source).agg(pl.col("id").cast(pl.Int64, strict=False).max())
    known = pl.lit(stored.keys["id"].gather(was))
    following = source.replace_strict(last["source"], last["id"], default=0).fill_null(0) + pl.col(
        "new"
    ).cum_sum().over("source")
    ids = pl.when(source.is_in(counted)).then(known.fill_null(following.cast(pl.String))).otherwise("id")
    return replace(batch, keys=batch.keys.with_columns(new=was.is_null()).select("source", id=ids))


def _with_sources(stored: Column, batch: Column) -> Column:
    """A stored column, with what it is in each of a batch's sources."""
    by_source = {
        name: {**value, **getattr(batch, name)} for name, value in vars(stored).items() if isinstance(value, Mapping)
    }
    return replace(stored, **by_source)  # type: ignore[arg-type]
