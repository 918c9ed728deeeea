"""Which sources there are, and what they are called."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl

from truthlink import io
from truthlink.arrays import in_parallel
from truthlink.config import EVERY_SOURCE
from truthlink.errors import InputError
from truthlink.io import Table, stripped
from truthlink.settings import Settings, Source

MOST_SOURCES = 1_000


def name_sources(files: Iterable[str | os.PathLike[str]]) -> dict[str, Path]:
    """Name each file by its stem, or as NAME=FILE says. Files with one stem are told apart by folder or suffix."""
    given = [_parse(file) for file in files]
    for path, times in Counter(path.resolve() for _, path in given).items():
        if times > 1:
            raise InputError(f"{path} is given twice. Give it once: one file alone is deduplicated.")
    stems = [name or _stem(path) for name, path in given]
    named: dict[str, Path] = {}
    for (name, path), stem in zip(given, stems, strict=True):
        rivals = [other for (_, other), its in zip(given, stems, strict=True) if its == stem and other != path]
        name = name or _tell_apart(path, rivals)
        if name in named:
            raise InputError(f'{named[name]} and {path} would both be the source "{name}". Name them as NAME=FILE.')
        named[name] = path
    return named


def _parse(file: str | os.PathLike[str]) -> tuple[str, Path]:
    if isinstance(file, str) and not os.path.lexists(file):
        name, sign, path = file.partition("=")
        if sign and name and path and os.sep not in name:
            return name, Path(path)
    return "", Path(file)


def _stem(path: Path) -> str:
    if "#" in path.name and not os.path.lexists(path):
        return path.name.partition("#")[2]
    return Path(path.name.removesuffix(".gz")).stem


def _tell_apart(path: Path, rivals: list[Path]) -> str:
    """The stem, with the nearest folder that no rival has there, or else with the suffix."""
    if not rivals:
        return _stem(path)
    for depth, folder in enumerate(reversed(path.absolute().parent.parts[1:]), 2):
        if all(rival.absolute().parts[-depth:][0] != folder for rival in rivals):
            return f"{folder}_{_stem(path)}"
    alone = all(rival.name != path.name for rival in rivals)
    return path.name if alone else f"{path.absolute().parent.name}_{path.name}"


def source_settings(settings: Settings, name: str) -> Source:
    """A source's own settings, over those given for every source."""
    own = settings.sources.get(name, Source())
    given = {field: value for field, value in vars(own).items() if value is not None}
    return replace(settings.sources.get(EVERY_SOURCE, Source()), **given)


def read_sources(sources: Mapping[str, object], settings: Settings) -> dict[str, Table]:
    """Read files and frames, each with its sheet and encoding from the settings."""

    def read(name: str) -> Table:
        source = source_settings(settings, name)
        return io.read(sources[name], source.sheet, name=name, encoding=source.encoding)

    # A frame may belong to a connection that only one thread can use.
    files = [name for name, source in sources.items() if isinstance(source, str | os.PathLike)]
    tables = dict(zip(files, in_parallel(read, files), strict=True))
    return {name: tables[name] if name in tables else read(name) for name in sources}


def split_sources(tables: Mapping[str, Table], settings: Settings) -> dict[str, Table]:
    """Cut each table that has the source column into one source for each of its values, in alphabetical order."""
    if not tables:
        raise InputError("There is nothing to read. Give at least one file or frame.")
    column = settings.source_column
    if column is None or any(table.taken is not None for table in tables.values()):
        return dict(tables)
    if not any(table.find(column) for table in tables.values()):
        next(iter(tables.values())).header(column)
    sources: dict[str, Table] = {}
    for name, table in tables.items():
        header = table.find(column)
        for part, rows in (_split(table, header) if header else {name: table}).items():
            if part in sources:
                raise InputError(
                    f'{sources[part].origin} and {table.origin} both hold the source "{part}". '
                    "Put its rows in one file, or rename it in one of them."
                )
            sources[part] = rows
    return sources


def _split(table: Table, header: str) -> dict[str, Table]:
    names = stripped(table.frame[header])
    if names.has_nulls():
        raise InputError(
            f'{table.place(names.is_null().arg_true()[0])}: the source column "{header}" is blank. Fill it in.'
        )
    if names.n_unique() > MOST_SOURCES:
        raise InputError(
            f'{table.origin}: the column "{header}" names {names.n_unique():,} sources, and the limit is '
            f"{MOST_SOURCES:,}. Check that it is the column that says where each record came from."
        )
    groups = names.alias("name").to_frame().with_row_index().group_by("name").agg(pl.col("index")).sort("name")
    rest = replace(table, frame=pl.DataFrame([column for column in table.frame if column.name != header]))
    if not rest.frame.width:
        raise InputError(f'{table.origin} has no column but "{header}". Give columns that describe the records.')
    # What reading noted is about the file, so it is said once.
    return {
        name: replace(rest.take(rows), notes=() if at else table.notes)
        for at, (name, rows) in enumerate(zip(groups["name"], groups["index"], strict=True))
    }
