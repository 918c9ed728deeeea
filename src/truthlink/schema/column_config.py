"""What the settings already say, matched to the headers that the tables really have."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from truthlink.config import EVERY_SOURCE
from truthlink.errors import InputError
from truthlink.fields import KINDS
from truthlink.io import Table, listed, plain_header
from truthlink.schema import layouts
from truthlink.schema.pieces import Piece
from truthlink.settings import Column, Settings


@dataclass(frozen=True)
class ColumnConfig:
    """The settings' columns, sorted by how they name their data."""

    placed: Mapping[str, Column]
    """Those that give their headers."""
    named: Mapping[str, Column]
    """Those that are known by any source's header."""
    ignored: Mapping[str, Column]
    """With every header that they stand for."""
    pinned: Mapping[str, Mapping[str, Piece]]
    """For each source, the piece that holds each placed column."""
    complete: bool
    """Whether these are the settings of an earlier run, which may name sources and columns that are absent now."""

    def ignored_headers(self, source: str) -> set[str]:
        return {header for column in self.ignored.values() for header in column.headers.get(source, ())}

    def pinned_headers(self, source: str) -> set[str]:
        return {header for piece in self.pinned[source].values() for header in piece.headers}

    def naming(self, labels: Iterable[str]) -> list[str]:
        """The named columns that mean one of these labels."""
        plain = set(map(plain_header, labels))
        return [name for name in self.named if plain_header(name) in plain]


def understand(tables: Mapping[str, Table], settings: Settings) -> ColumnConfig:
    """Check the settings against the tables."""
    used = [column for column in settings.columns.values() if column.role != "ignore"]
    complete = bool(used) and all(column.kind and column.group and column.role and column.headers for column in used)
    if not complete:
        _check_sources(tables, settings)
    placed, named, ignored = {}, {}, {}
    pinned: dict[str, dict[str, Piece]] = {source: {} for source in tables}
    for name, column in settings.columns.items():
        if column.kind is not None and column.kind not in KINDS:
            raise InputError(
                f'The column "{name}" is given the kind "{column.kind}". Choose one of {listed(KINDS, 50)}.'
            )
        headers = {
            source: _real_headers(tables[source], given, complete) if source in tables else given
            for source, given in column.headers.items()
        }
        if column.role == "ignore":
            found = {source: (header,) for source, table in tables.items() if (header := table.find(name))}
            if not (found or headers or complete):
                raise unknown_column(name, tables)
            ignored[name] = replace(column, headers=found | headers, reason=column.reason or "ignored, as asked")
        elif column.headers:
            # A header that an earlier run had may be gone, and then the column is looked for again.
            placed[name] = replace(column, headers={s: h for s, h in headers.items() if h or not column.headers[s]})
            for source in filter(headers.get, tables):
                if source in column.part:
                    layouts.unmark(column.part[source])
                pinned[source][name] = Piece(headers[source], column.part.get(source))
        else:
            named[name] = column
    return ColumnConfig(placed, named, ignored, pinned, complete)


def merged(column: Column, other: Column) -> Column:
    """`column`, with whatever it leaves open taken from `other`."""
    unset = vars(Column())
    return replace(other, **{field: value for field, value in vars(column).items() if value != unset[field]})


def unknown_column(name: str, tables: Mapping[str, Table]) -> InputError:
    headers = dict.fromkeys(header for table in tables.values() for header in table.frame.columns)
    origins = " or ".join(list(dict.fromkeys(table.origin for table in tables.values()))[:5])
    return InputError(f'There is no column "{name}" in {origins}. Name one of {listed(headers, 40)}.')


def _real_headers(table: Table, given: tuple[str, ...], lenient: bool) -> tuple[str, ...]:
    return tuple(filter(None, map(table.find if lenient else table.header, given)))


def _check_sources(tables: Mapping[str, Table], settings: Settings) -> None:
    names = list(settings.sources)
    for column in settings.columns.values():
        names += [*column.headers, *column.day_first, *column.decimal_comma, *column.part, *column.priority]
    for name in names:
        read_by = settings.sources.get(name)
        is_file = settings.source_column and read_by and (read_by.sheet or read_by.encoding)
        if name not in tables and name != EVERY_SOURCE and not is_file:
            raise InputError(f'There is no source "{name}". Name one of {listed(tables)}.')
