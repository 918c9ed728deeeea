"""Tables to records, on one machine."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from truthlink.arrays import batches, in_parallel
from truthlink.config import EVERY_SOURCE
from truthlink.errors import InputError
from truthlink.io import Table
from truthlink.records import Records
from truthlink.schema.column_config import understand
from truthlink.schema.ids import find_ids
from truthlink.schema.plan import Plan, infer
from truthlink.schema.sample import Sample, draw
from truthlink.schema.sources import source_settings, split_sources
from truthlink.settings import Settings

BATCH = 2**17


def align_sources(
    tables: Mapping[str, Table], settings: Settings, *, key: Sequence[str] = ()
) -> tuple[Records, Settings]:
    """Stack and align the sources, in their order. The settings come back with all that was inferred.

    `key` names columns that identify a row in every source, if there are such.
    """
    tables = split_sources(tables, settings)
    plan, keys = plan_sources(tables, settings, key=key)
    work = [(source, table.frame[rows]) for source, table in tables.items() for rows in batches(len(table), BATCH)]
    typed, clean = zip(*in_parallel(lambda batch: plan.apply(*batch), work), strict=True)
    return Records(keys, pl.concat(typed), pl.concat(clean)), plan.settings


def plan_sources(
    tables: Mapping[str, Table], settings: Settings, *, key: Sequence[str] = ()
) -> tuple[Plan, pl.DataFrame]:
    """The plan for reading these sources, which may be samples of larger ones; and their `Records.keys`."""
    wishes = understand(tables, settings)

    def look(source: str) -> tuple[str, pl.Series, Sample]:
        table, ignored, pinned = tables[source], wishes.ignored_headers(source), wishes.pinned_headers(source)
        named = {header for header in table.frame.columns if wishes.naming([header])}
        id_header, ids = find_ids(table, source_settings(settings, source).id, ignored | pinned | named)
        unread = ignored | ({id_header} - pinned)
        headers = [header for header in table.frame.columns if header not in unread]
        if not headers:
            raise InputError(f"{table.origin} has nothing to compare. Give it a column besides ids and ignored ones.")
        return id_header, ids, draw(table, headers)

    def locate(source: str, header: str, value: str) -> str:
        table = tables[source]
        return table.place(table.frame[header].str.contains(value, literal=True).arg_max() or 0)

    id_headers, ids, samples = zip(*in_parallel(look, tables), strict=True)
    sources = {name: source for name, source in settings.sources.items() if name != EVERY_SOURCE}
    for name, id_header in zip(tables, id_headers, strict=True):
        sources[name] = replace(source_settings(settings, name), id=id_header)
    plan = infer(dict(zip(tables, samples, strict=True)), replace(settings, sources=sources), wishes, locate, key)
    if not plan.spellings:
        raise InputError("There is nothing to compare. Give a column besides ids and ignored ones.")
    names = pl.Enum(list(tables))
    keys = [
        pl.DataFrame({"source": pl.repeat(source, len(its), dtype=names, eager=True), "id": its})
        for source, its in zip(tables, ids, strict=True)
    ]
    return plan, pl.concat(keys)
