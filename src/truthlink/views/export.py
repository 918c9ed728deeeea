"""A source with its entities and corrected values, to load back into the system that it came from."""

import polars as pl

from truthlink import schema
from truthlink.errors import InputError
from truthlink.io import listed, plain_header
from truthlink.lasting.edits import corrected
from truthlink.lasting.source_names import stored_names
from truthlink.lasting.state import State


def export_source(state: State, name: str) -> pl.DataFrame:
    """The source's own ids and headers, in its own order, and then `entity`."""
    linked, source = state.need_linked(), source_named(state, name)
    keys = linked.records.keys
    rows = (keys["source"] == source).arg_true()
    golden = corrected(state, rows)
    own = schema.restore(keys["id"].gather(rows), golden, golden, source, state.settings)
    own = own.select(header for header in state.headers[source] if header in own)
    taken = any(plain_header(header) == "entity" for header in own.columns)
    entity = linked.names.gather(linked.linkage.entity[rows.to_numpy()])
    return own.with_columns(entity.alias("truthlink entity" if taken else "entity"))


def source_named(state: State, name: str) -> str:
    """The stored source that a user means."""
    source = stored_names([name], state.headers, replacing=True)[name]
    if source not in state.headers:
        raise InputError(f'this result has no source "{name}"; its sources are {listed(state.headers)}')
    return source
