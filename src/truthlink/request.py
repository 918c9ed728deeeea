"""What a command is asked to do, set against what is stored: its tables under their stored names, and its settings."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Any

from truthlink import __version__, io, schema
from truthlink.config import EVERY_SOURCE, Choices, settings_of
from truthlink.errors import InputError
from truthlink.io import Table
from truthlink.lasting.choices import settings_for_run, updated, with_sources
from truthlink.lasting.source_names import stored_name, stored_names
from truthlink.lasting.state import Input, Job, Run, State
from truthlink.linking import Model
from truthlink.progress import stage
from truthlink.settings import Settings
from truthlink.store.folder import digest

Data = Any
"""A path, or any frame that speaks Arrow."""


@dataclass(frozen=True)
class Request:
    command: str
    tables: Mapping[str, Table]
    inputs: tuple[Input, ...]
    choices: Choices = field(default_factory=dict)
    """The user's own settings from this command alone."""
    labels: Table | None = None
    known: Table | None = None
    force: bool = False
    notes: tuple[str, ...] = ()
    model: Model | None = None
    """A saved model, to link by in place of a fit."""

    def begin(self, old: State) -> State:
        """The stored state, with this command on its record."""
        choices = updated(old.choices, self.choices)
        options = choices | ({"force": True} if self.force else {})
        run = Run(old.next_run, self.command, __version__, datetime.now(UTC).isoformat(), options, self.inputs)
        return replace(old, choices=choices, headers=self._headers_after(old), runs=(*old.runs, run), notes=self.notes)

    def settings_after(self, old: State) -> Settings:
        return settings_for_run(old, self.tables, self.choices, force=self.force)

    def _headers_after(self, old: State) -> dict[str, tuple[str, ...]]:
        """Each source's headers. Only a full run forgets any that are stored."""
        headers = dict(old.headers) if self.command in ("add", "decide") else {}
        for name, table in self.tables.items() if self.command != "decide" else ():
            headers[name] = tuple(dict.fromkeys([*headers.get(name, ()), *table.frame.columns]))
        return headers


def read_request(
    command: str,
    old: State,
    sources: Data,
    choices: Choices,
    *,
    labels: Data = None,
    known: Data = None,
    force: bool = False,
) -> Request:
    """Read a command's files."""
    given = named(sources)
    names = stored_names(given, old.headers, replacing=command != "add")
    notes = [f"{name} is the stored source {stored}." for name, stored in names.items() if name != stored]
    given = {names[name]: data for name, data in given.items()}
    choices = with_sources(choices, lambda name: names.get(name) or stored_name(name, {*old.headers, EVERY_SOURCE}))
    settings = settings_of(updated(old.choices, choices))
    with stage("Reading"):
        read = schema.read_sources(given, settings)
        extra = {"labels": labels, "known": known}
        extras = {name: io.read(data, name=name) for name, data in extra.items() if data is not None}
        inputs = [input_of(name, given[name], table) for name, table in read.items()]
        inputs += [input_of(name, extra[name], table) for name, table in extras.items()]
    notes += [f"{table.origin}: {note}" for table in (*read.values(), *extras.values()) for note in table.notes]
    if settings.source_column and (command != "add" or all(t.find(settings.source_column) for t in read.values())):
        read = schema.split_sources(read, settings)
    if settings.between and command in ("run", "link") and len(read) == 1:
        raise InputError(
            "there is only one source, so nothing can be linked between sources; give another file or"
            " --source-column, or deduplicate this one with --no-between"
        )
    in_order = {name: read[name] for name in (*old.headers, *read) if name in read}
    return Request(
        command, in_order, tuple(inputs), choices, extras.get("labels"), extras.get("known"), force, tuple(notes)
    )


def check_continues(old: State, job: Job) -> None:
    if (old.job == "fuse") != (job == "fuse"):
        raise InputError(f"that folder holds a result of {old.job}, which {job} cannot continue; give another")


def named(sources: Data) -> dict[str, Data]:
    """Sources by name, from a mapping, a list of paths and frames, or one alone."""
    if isinstance(sources, Mapping):
        found = {str(name): data for name, data in sources.items()}
    else:
        several = list(sources) if isinstance(sources, list | tuple) else [sources]
        files = iter(schema.name_sources(data for data in several if isinstance(data, str | PathLike)).items())
        found = dict(
            next(files) if isinstance(data, str | PathLike) else (f"source{number}", data)
            for number, data in enumerate(several, 1)
        )
        if len(found) < len(several):
            raise InputError("a file and a frame would have one name; give the sources as a dict, by name")
    if not found:
        raise InputError("there are no sources; give at least one file or frame")
    return found


def input_of(name: str, data: Data, table: Table) -> Input:
    """A file is known by the digest of its bytes, and a frame by that of its text as CSV."""
    if isinstance(data, str | PathLike) and Path(data).is_file():
        return Input(name, table.origin, len(table), digest(Path(data)))
    return Input(name, table.origin, len(table), hashlib.sha256(table.frame.write_csv().encode()).hexdigest())
