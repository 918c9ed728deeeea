"""Looking records up in a result, without storing them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from truthlink import io, linking, schema
from truthlink.arrays import on_one_thread
from truthlink.config import EVERY_SOURCE
from truthlink.io import Table
from truthlink.lasting import additions
from truthlink.lasting.choices import settings_for_batch
from truthlink.lasting.recognition import as_stored
from truthlink.lasting.source_names import stored_names
from truthlink.lasting.state import State

FEW = 1000


class Matcher:
    """What look-ups share. It is built once, at the first."""

    def __init__(self, state: State) -> None:
        linked = state.need_linked()
        self._state, self._records = state, linked.records
        self._settings = settings_for_batch(state, {"sources": {EVERY_SOURCE: {"id": ""}}})
        self._index = linking.Index(linked.records, state.settings, linked.model)
        self._index.warm()
        self._placeholders = additions.placeholders_of(linked.records)
        self._entity = linked.names.gather(linked.linkage.entity)

    def match(self, records: Any) -> pl.DataFrame:
        """For each `row` of the records, the entities that it may be, each with its likeliest stored record."""
        given = self._tables(records)
        with on_one_thread(sum(map(len, given.values())) <= FEW):
            return self._match(given)

    def _match(self, given: Mapping[str, Table]) -> pl.DataFrame:
        batch, inferred = schema.align_sources(given, self._settings)
        additions.check_evidence(self._settings, inferred, batch)
        batch = additions.without(self._placeholders, as_stored(batch, self._records.typed.columns))
        found = self._index.match(batch).filter(pl.col("probability") >= self._settings.threshold)
        found = self._records.keys[found["row"]].select(
            row=found["query"].cast(pl.UInt32),
            entity=self._entity.gather(found["row"]),
            probability=found["probability"].cast(pl.Float64),
            source=pl.col("source").cast(pl.String),
            id="id",
        )
        best = found.unique(["row", "entity"], keep="first", maintain_order=True)
        rows = pl.int_range(len(batch), dtype=pl.UInt32, eager=True).to_frame("row")
        return rows.join(best, on="row", how="left", maintain_order="left_right")

    def _tables(self, records: Any) -> dict[str, Table]:
        """The records under the name of the source that they were given as, or else whose headers they have."""
        headers = self._state.headers
        if isinstance(records, Mapping) and records:
            names = stored_names(records, headers)
            if set(names.values()) <= set(headers) or all(hasattr(data, "columns") for data in records.values()):
                return {names[name]: self._without_id(_read(data), names[name]) for name, data in records.items()}
        table = _read(records)
        source = max(headers, key=lambda source: sum(table.find(header) is not None for header in headers[source]))
        return {source: self._without_id(table, source)}

    def _without_id(self, table: Table, source: str) -> Table:
        stored = self._state.settings.sources.get(source)
        header = table.find(stored.id) if stored and stored.id else None
        return replace(table, frame=table.frame.drop(header)) if header and table.frame.width > 1 else table


def _read(records: Any) -> Table:
    plain = isinstance(records, Mapping | list)
    return io.read(pl.DataFrame(records, strict=False) if plain else records, name="records")
