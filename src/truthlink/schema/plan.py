"""From a sample of each source to a plan for reading every row of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from truthlink.errors import InputError
from truthlink.io import listed, plain_header, stripped
from truthlink.schema import doubts
from truthlink.schema.align import Attribute, align
from truthlink.schema.column_config import ColumnConfig, merged
from truthlink.schema.describe import describe
from truthlink.schema.formats import Locate, ValueFormat, given_choice, infer_spelling, question
from truthlink.schema.pieces import Piece, SourceColumns, cut_wholes, extract
from truthlink.schema.sample import Sample
from truthlink.settings import Column, Settings


@dataclass(frozen=True)
class Plan:
    """How to turn any rows of any source into aligned records. It is small, and can be pickled."""

    settings: Settings
    pieces: Mapping[str, Mapping[str, Piece]]
    """By source, then attribute."""
    spellings: doubts.ValueFormats
    """By attribute, then source."""

    def apply(self, source: str, rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """`Records.typed` and `Records.clean` for some rows of a source. Each row is read on its own."""
        found = extract(rows, self.pieces[source])
        typed, clean = [], []
        for name, spellings in self.spellings.items():
            if name in found:
                typed.append(spellings[source].typed(stripped(found[name])))
                clean.append(spellings[source].clean(typed[-1]))
            else:
                typed.append(pl.repeat(None, rows.height, dtype=pl.String, eager=True).alias(name))
                clean.append(typed[-1])
        return pl.DataFrame(typed), pl.DataFrame(clean)


def infer(
    samples: Mapping[str, Sample], settings: Settings, wishes: ColumnConfig, locate: Locate, key: Sequence[str] = ()
) -> Plan:
    """Fill in all that the settings leave open. Ids are settled already, and not in the samples."""
    offers = {source: _offer(source, sample, wishes) for source, sample in samples.items()}
    if not key:
        offers = cut_wholes(offers, {column.kind for column in wishes.placed.values() if column.kind})
    attributes = _name(align(offers, wishes.placed, key), wishes)
    time = _find_time(attributes, settings.time, wishes.complete)
    columns = describe(attributes, samples, settings, time)
    spellings = {
        name: {source: _spelling(member.values, column, source) for source, member in attributes[name].members.items()}
        for name, column in columns.items()
        if column.role != "ignore"
    }
    for name, by_source in spellings.items():
        matters = columns[name].role == "evidence" or name == time or bool(key)
        for source, spelling in by_source.items():
            member, grounds = attributes[name].members[source], ""
            if doubt := spelling.doubt:
                hint = samples[source].decimal_comma
                if spelling.number and hint is False:
                    choice, grounds = False, ""
                elif found := doubts.settle(name, source, attributes, spellings):
                    choice, grounds = found
                elif spelling.number and not hint:
                    choice, grounds = False, "the custom of files without semicolons"
                elif matters:
                    place = locate(source, member.piece.headers[0], doubt)
                    raise question(place, name, source, doubt, date=bool(spelling.date))
                else:
                    by_source[source] = ValueFormat(spelling.kind, spelling.real)
                    continue
                spelling = by_source[source] = spelling.choose(choice)
            columns[name] = _with_choice(columns[name], source, spelling, grounds)
    pieces = {
        source: {name: attributes[name].members[source].piece for name in spellings if source in spellings[name]}
        for source in samples
    }
    return Plan(replace(settings, columns={**columns, **wishes.ignored}, time=time), pieces, spellings)


def _offer(source: str, sample: Sample, wishes: ColumnConfig) -> SourceColumns:
    taken = wishes.pinned_headers(source)
    pieces = {header: Piece((header,)) for header in sample.frame.columns if header not in taken}
    kinds = {header: wishes.named[name].kind for header in pieces for name in wishes.naming([header])}
    pinned = {}
    for name, piece in wishes.pinned[source].items():
        label = piece.label
        while label in pieces:
            label += "'"
        pieces[label], pinned[label], kinds[label] = piece, name, wishes.placed[name].kind
    frame = pl.DataFrame(extract(sample.frame, pieces))
    # That the user wants a column compared as plain text does not say what it holds.
    telling = {label: kind for label, kind in kinds.items() if kind and (kind != "text" or label in pinned)}
    return SourceColumns(pieces, frame, pinned, telling, sample.counters)


def _name(attributes: list[Attribute], wishes: ColumnConfig) -> dict[str, Attribute]:
    """Name each attribute by its first header, and give it what the user said under any of its headers."""
    named: dict[str, Attribute] = {}
    taken = {"entity", *wishes.placed, *wishes.ignored}  # The golden records have an `entity` of their own.
    unused = dict.fromkeys(wishes.named)
    for attribute in attributes:
        name = attribute.name
        if name is None or name == "entity":
            whole = [(source, member) for source, member in attribute.members.items() if not member.piece.part]
            source, member = next(iter(whole or attribute.members.items()), ("", None))
            name = member.label if member else "entity"
            while name in taken:
                name = f"{name} ({source})"
            taken.add(name)
        headers = [header for member in attribute.members.values() for header in member.piece.headers]
        for wish in wishes.naming([name, *attribute.labels, *headers]):
            column = wishes.named[wish]
            is_whole = not wishes.naming([name, *attribute.labels]).count(wish)
            attribute.column = merged(attribute.column, replace(column, kind=None, group=None) if is_whole else column)
            unused.pop(wish, None)
        named[name] = attribute
    if unused and not wishes.complete:
        raise _unknown(next(iter(unused)), named)
    return named


def _find_time(attributes: Mapping[str, Attribute], time: str | None, lenient: bool) -> str | None:
    if time is None or time in attributes:
        return time
    for name, attribute in attributes.items():
        if plain_header(time) in map(plain_header, attribute.labels):
            return name
    if lenient:
        return None
    raise _unknown(time, attributes)


def _unknown(name: str, attributes: Mapping[str, Attribute]) -> InputError:
    return InputError(f'No source has a column "{name}", other than its ids. Name one of {listed(attributes, 40)}.')


def _spelling(values: pl.Series, column: Column, source: str) -> ValueFormat:
    spelling = infer_spelling(values, column.kind or "text")
    choice = given_choice(column.day_first if spelling.date else column.decimal_comma, source)
    return spelling if choice is None else spelling.choose(choice)


def _with_choice(column: Column, source: str, spelling: ValueFormat, grounds: str) -> Column:
    """Record the order of day and month, or the decimal mark, wherever there was one to choose."""
    if spelling.date and spelling.shows_choice(pl.Series()):
        said = "day first" if spelling.choice else "month first"
        column = replace(column, day_first={**column.day_first, source: spelling.choice})
    elif spelling.number and (spelling.choice or grounds):
        said = "decimal comma" if spelling.choice else "decimal point"
        column = replace(column, decimal_comma={**column.decimal_comma, source: spelling.choice})
    else:
        return column
    note = f"; {said} in {source}"
    if note in column.reason or column.reason.count(";") > 8:
        return column
    return replace(column, reason=column.reason + note + (f", by {grounds}" if grounds else ""))
