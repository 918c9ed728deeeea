"""The settings of a run that follows others: the user's own, old and new, and each source's id column."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from truthlink.config import EVERY_SOURCE, Choices, overlay, settings_of, spelled_out
from truthlink.errors import InputError
from truthlink.io import Table
from truthlink.lasting.recognition import INSIST
from truthlink.lasting.state import State
from truthlink.settings import Settings

BY_SOURCE = ("headers", "day_first", "decimal_comma", "part")
"""A column's settings that are given for each source."""


def updated(stored: Mapping[str, Any], new: Choices) -> Choices:
    """New choices over stored ones. An id column for every source replaces each source's own."""
    if "id" in new.get("sources", {}).get(EVERY_SOURCE, {}):
        sources = {
            name: {key: value for key, value in source.items() if key != "id"}
            for name, source in stored.get("sources", {}).items()
        }
        stored = {**stored, "sources": sources}
    return overlay(stored, new)


def settings_for_run(old: State, tables: Mapping[str, Table], new: Choices, *, force: bool) -> Settings:
    """The user's settings. Stored ones on columns and sources that are not in these tables lie dormant."""

    def is_here(name: str) -> bool:
        stored = old.settings.columns[name].headers.values() if name in old.settings.columns else ()
        headers = [name, *(header for held in stored for header in held)]
        return any(table.find(header) for table in tables.values() for header in headers)

    stored = dict(old.choices)
    if old.linked or old.settings.key:
        stored = with_sources(stored, lambda name: name if name in tables or name == EVERY_SOURCE else None)
        stored["columns"] = {name: column for name, column in stored["columns"].items() if is_here(name)}
    return settings_of(updated(overlay(stored, _stored_ids(old, tables, new, force)), new))


def settings_for_batch(old: State, new: Choices) -> Settings:
    """The stored settings, for reading more records, already split by source, as the stored ones were read."""
    return settings_of(updated(spelled_out(old.settings), new) | {"source_column": ""})


@contextmanager
def blaming_stored(stored: Mapping[str, Any], new: Choices) -> Iterator[None]:
    """Say so when the column that an error misses was named by an earlier run, and not by this one."""
    try:
        yield
    except InputError as error:
        for setting in ("time", "source_column", "key"):
            named = [] if setting in new else stored.get(setting, [])
            if any(f'column "{name}"' in str(error) for name in ([named] if isinstance(named, str) else named)):
                option = "--" + setting.replace("_", "-")
                raise InputError(f"{error} An earlier run gave it as {option}; take that back with {option}=") from None
        raise


def with_sources(choices: Choices, rename: Callable[[str], str | None]) -> Choices:
    """Choices with each source renamed, or left out where it has no new name."""

    def renamed(given: Mapping[str, Any] | list[str]) -> Any:
        if isinstance(given, Mapping):
            return {new: value for name, value in given.items() if (new := rename(name))}
        return [new for name in given if (new := rename(name))]

    columns = {
        name: column | {key: renamed(column[key]) for key in (*BY_SOURCE, "priority") if key in column}
        for name, column in choices.get("columns", {}).items()
    }
    return choices | {"sources": renamed(choices.get("sources", {})), "columns": columns}


def _stored_ids(old: State, tables: Mapping[str, Table], new: Choices, force: bool) -> Choices:
    """Each source keeps its id column, unless the new choices name another."""
    chosen = {name for name, source in new.get("sources", {}).items() if "id" in source}
    if old.linked is None or EVERY_SOURCE in chosen:
        return {}
    ids = {
        name: {"id": source.id if _is_sound(tables[name], name, source.id, force) else ""}
        for name, source in old.settings.sources.items()
        if name in tables and name not in chosen and source.id and tables[name].find(source.id)
    }
    return {"sources": ids}


def _is_sound(table: Table, source: str, header: str, force: bool) -> bool:
    ids = table.pick(header).to_series()
    faulty = (ids.is_null() | ~ids.is_first_distinct()).arg_true()
    if len(faulty) and not force:
        fault = "is blank" if ids[faulty[0]] is None else f'"{ids[faulty[0]]}" repeats'
        raise InputError(
            f'{table.place(faulty[0])}: the id {fault}, yet {source} is stored by the ids in "{header}". Correct the'
            f" file, or choose another column with --id. {INSIST}, and its records will be known by their content"
        )
    return faulty.is_empty()
