"""What a source offers for alignment: its columns, with a whole name or address cut into the parts that others have."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from truthlink.fields import recognise
from truthlink.io import plain_header, stripped
from truthlink.schema import layouts
from truthlink.schema.content import Content, rare_words
from truthlink.schema.headers import header_words
from truthlink.schema.sample import FEW

_TRIAL = 200
_AREAS = {"region": r"\b(?:state|province|region|bundesland)\b", "country": r"\b(?:country|land|pays|pais)\b"}


@dataclass(frozen=True)
class Piece:
    """Where one source keeps one attribute."""

    headers: tuple[str, ...]
    part: str | None = None
    """A marked layout, if it is only part of the text under these headers."""

    @property
    def label(self) -> str:
        return layouts.unmark(self.part)[1] if self.part else " ".join(self.headers)


def extract(frame: pl.DataFrame, pieces: Mapping[str, Piece]) -> dict[str, pl.Series]:
    """The text of each piece, row by row. Several headers are joined with spaces."""
    cuts: dict[tuple[tuple[str, ...], str], pl.DataFrame] = {}
    found = {}
    for name, piece in pieces.items():
        values = frame[piece.headers[0]]
        if len(piece.headers) > 1:
            joined = pl.concat_str(piece.headers, separator=" ", ignore_nulls=True)
            values = stripped(frame.select(joined).to_series())
        if piece.part:
            layout, part = layouts.unmark(piece.part)
            if (piece.headers, layout) not in cuts:
                cuts[piece.headers, layout] = layouts.cut(values, layout)
            values = cuts[piece.headers, layout][part]
        found[name] = values.alias(name)
    return found


@dataclass(frozen=True)
class SourceColumns:
    """One source's pieces, each under a label that is distinct within it."""

    pieces: Mapping[str, Piece]
    frame: pl.DataFrame
    """Their values in the sample."""
    pinned: Mapping[str, str] = field(default_factory=dict)
    """The attribute of each piece that the settings place."""
    given_kinds: Mapping[str, str] = field(default_factory=dict)
    counters: frozenset[str] = frozenset()

    @cached_property
    def kinds(self) -> dict[str, str]:
        unknown = [values.head(FEW) for values in self.frame if values.name not in self.given_kinds]
        readings = recognise(pl.DataFrame(unknown)) if unknown else {}
        return {label: self.given_kinds.get(label) or _refined(label, readings[label].kind) for label in self.pieces}

    @cached_property
    def contents(self) -> dict[str, Content]:
        # Rows that have one number in two sources are no more alike for that.
        columns = (values.clear(len(values)) if values.name in self.counters else values for values in self.frame)
        return {values.name: Content(values, self.kinds[values.name]) for values in columns}

    @cached_property
    def rare_words(self) -> pl.DataFrame:
        return rare_words(list(self.contents.values()))

    def filled(self) -> list[str]:
        return [values.name for values in self.frame if values.count()]


def _refined(header: str, kind: str) -> str:
    """A region or a country compares like any category, but is a part of an address."""
    if kind in ("category", "text", "city"):
        for part, pattern in _AREAS.items():
            if re.search(pattern, header_words(header)):
                return part
    return kind


def cut_wholes(offers: Mapping[str, SourceColumns], configured: set[str]) -> dict[str, SourceColumns]:
    """Cut names and addresses wherever another source, or the `configured` kinds, have their parts."""
    free = {source for source, offer in offers.items() if len(offer.pinned) < len(offer.pieces)}
    headings = {frozenset(map(plain_header, offer.filled())) for offer in offers.values()}
    if not free or (len(headings) == 1 and not configured):
        return dict(offers)
    columns: dict[str, list[pl.Series]] = {kind: [] for kind in configured}
    for offer in offers.values():
        kinds = {label: offer.kinds[label] for label in offer.filled()}
        in_parts = set(kinds.values()) - {"street"}
        for label, kind in kinds.items():
            if kind != "street" or in_parts & set(layouts.ADDRESS):
                columns.setdefault(kind, []).append(offer.frame[label])
    words = _Vocabulary(columns)
    cut = {source: _cut_place(_cut_address(_cut_name(offers[source], words), words), words) for source in free}
    return {**offers, **cut}


@dataclass(frozen=True)
class _Vocabulary:
    """The columns of each kind, whose words are gathered only if some source may need cutting."""

    columns: Mapping[str, list[pl.Series]]

    @cached_property
    def words(self) -> dict[str, pl.Series]:
        return {
            kind: layouts.words_of(pl.concat([pl.Series(dtype=pl.String), *self.columns[kind][:5]])).unique()
            for kind in layouts.NAME + layouts.ADDRESS
            if kind in self.columns
        }


def _candidates(offer: SourceColumns) -> dict[str, pl.Series]:
    return {
        label: offer.frame[label].drop_nulls().head(_TRIAL)
        for label in offer.filled()
        if label not in offer.pinned and not offer.pieces[label].part
    }


def _cut_name(offer: SourceColumns, vocabulary: _Vocabulary) -> SourceColumns:
    needed = {"given_name", "surname"}
    if not needed <= set(vocabulary.columns) or needed <= {offer.kinds[label] for label in offer.filled()}:
        return offer
    best: tuple[float, str, str] | None = None
    for label, names in _candidates(offer).items():
        kind = offer.kinds[label]
        wordy = names.str.contains(r"^[^0-9@]+[ ,][^0-9@]+$|^\p{Han}{2,4}$").sum() > 0.6 * len(names)
        if wordy and kind not in layouts.ADDRESS:
            layout, fit = layouts.name_layout(names, vocabulary.words)
            fit += 0.3 * (kind == "whole_name" or (header_words(label) == "name" and kind != "organisation"))
            if fit >= 0.3 and (best is None or fit > best[0]):
                best = fit, label, layout
    return _cut(offer, *best[1:]) if best else offer


def _cut_address(offer: SourceColumns, vocabulary: _Vocabulary) -> SourceColumns:
    own = {offer.kinds[label] for label in offer.filled()}
    if "street" not in vocabulary.columns or not (set(vocabulary.columns) - own) & set(layouts.ADDRESS):
        return offer
    for label, lines in _candidates(offer).items():
        addressed = offer.kinds[label] == "street" or ("street" not in own and offer.kinds[label] in ("text", "title"))
        if addressed and lines.str.contains("[0-9]").sum() > len(lines) / 2:
            layout = layouts.address_layout(lines, vocabulary.words, own)
            if layout:
                return _cut(offer, label, layout)
    return offer


def _cut_place(offer: SourceColumns, vocabulary: _Vocabulary) -> SourceColumns:
    if not {"city", "postcode"} <= set(vocabulary.columns) or "postcode" in map(offer.kinds.get, offer.filled()):
        return offer
    for label, places in _candidates(offer).items():
        coded = (
            offer.kinds[label] in ("city", "text", "category") and places.str.contains("[0-9]").sum() > len(places) / 2
        )
        if coded and (layout := layouts.place_layout(places, vocabulary.words)):
            return _cut(offer, label, layout)
    return offer


def _cut(offer: SourceColumns, label: str, layout: str) -> SourceColumns:
    """Put the parts in the place of the whole."""
    parts = {
        part if part == label or part not in offer.pieces else f"{label} {part}": part for part in layouts.parts(layout)
    }
    new = {name: Piece(offer.pieces[label].headers, layouts.mark(layout, part)) for name, part in parts.items()}
    cut = layouts.cut(offer.frame[label], layout)
    pieces: dict[str, Piece] = {}
    for other, piece in offer.pieces.items():
        pieces |= new if other == label else {other: piece}
    frame = pl.DataFrame({name: cut[parts[name]] if name in parts else offer.frame[name] for name in pieces})
    return replace(offer, pieces=pieces, frame=frame, given_kinds=offer.kinds | parts)
