"""Which pieces of different sources hold the same attribute.

Sources join one at a time, so the cost is linear in their number. Where headers do not settle it, each piece is scored
against each attribute by header, kind and vocabulary. Rows that share rare words are probably one thing, and
whether two columns agree in those rows confirms or overturns a resemblance.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from truthlink.arrays import Floats, Ints
from truthlink.io import plain_header
from truthlink.schema import content
from truthlink.schema.content import Content
from truthlink.schema.headers import is_numbered, likeness
from truthlink.schema.pieces import Piece, SourceColumns
from truthlink.settings import Column

ENOUGH = 0.55
SAME_HEADER, LIKE_HEADER, SAME_KIND, SAME_BROAD_KIND, VOCABULARY, SHAPE, AGREEMENT = (
    1.0,
    0.45,
    0.55,
    0.2,
    0.6,
    0.15,
    1.0,
)
BROAD_KINDS = frozenset({"text", "long_text", "category", "amount", "identifier", "date", "year", "consent"})
"""Kinds of which a table may hold several that have nothing to do with each other."""
_ALIKE = {"birth_date": "date", "middle_name": "given_name"} | dict.fromkeys(
    ("long_text", "title", "organisation", "people", "whole_name", "category"), "text"
)
_REFERENCES = 3


@dataclass(frozen=True)
class Member:
    """A piece, in the source that offers it."""

    offer: SourceColumns
    label: str

    @property
    def piece(self) -> Piece:
        return self.offer.pieces[self.label]

    @property
    def values(self) -> pl.Series:
        return self.offer.frame[self.label]

    @property
    def kind(self) -> str:
        return self.offer.kinds[self.label]

    @property
    def content(self) -> Content:
        return self.offer.contents[self.label]


@dataclass
class Attribute:
    """The pieces that hold one attribute, by source."""

    name: str | None = None
    """Only where the settings place it."""
    column: Column = field(default_factory=Column)
    members: dict[str, Member] = field(default_factory=dict)

    @property
    def labels(self) -> list[str]:
        configured = [" ".join(h) for source, h in self.column.headers.items() if source not in self.column.part]
        return list(dict.fromkeys([*filter(None, [self.name]), *configured, *(m.label for m in self.members.values())]))

    @property
    def example(self) -> Member | None:
        """The first piece with any values."""
        return next((member for member in self.members.values() if member.values.count()), None)


def align(
    offers: Mapping[str, SourceColumns], placed: Mapping[str, Column], key: Sequence[str] = ()
) -> list[Attribute]:
    """Group all pieces into attributes. `placed` is the columns whose headers are set; `key`, a key that all share."""
    attributes = [Attribute(name, column) for name, column in placed.items()]
    by_name = dict(zip(placed, attributes, strict=True))
    for source, offer in offers.items():
        for label, name in offer.pinned.items():
            by_name[name].members[source] = Member(offer, label)
    references = [source for source, offer in offers.items() if offer.pinned][:_REFERENCES]
    for source, offer in offers.items():
        free = [Member(offer, label) for label in offer.pieces if label not in offer.pinned]
        open_ = [a for a in attributes if source not in a.members and a.column.headers.get(source) != ()]
        matches = _by_header(free, open_, numbered=False)
        if len(matches) < min(len(free), len(open_)):
            partners = {other: _partners(offer, offers[other], key) for other in references if other != source}
            matches = _by_content(free, open_, partners)
        for at, member in enumerate(free):
            if at in matches:
                open_[matches[at]].members[source] = member
            else:
                attributes.append(Attribute(members={source: member}))
        if source not in references and len(references) < _REFERENCES:
            references.append(source)
    return attributes


def _by_header(members: list[Member], attributes: list[Attribute], *, numbered: bool) -> dict[int, int]:
    matches: dict[int, int] = {}
    for form in (str, plain_header):
        taken = set(matches.values())
        places = {form(label): at for at, a in reversed(list(enumerate(attributes))) for label in a.labels}
        for at, member in enumerate(members):
            place = places.get(form(member.label))
            if place is not None and place not in taken and at not in matches and is_numbered(member.label) == numbered:
                matches[at] = place
                taken.add(place)
    return matches


def _by_content(
    members: list[Member], attributes: list[Attribute], partners: Mapping[str, tuple[Ints, Ints]]
) -> dict[int, int]:
    """`partners` has the rows of the members' source that are also in each of some earlier sources."""
    headed = np.zeros((len(members), len(attributes)))
    for numbered, weight in ((False, SAME_HEADER), (True, ENOUGH / 2)):
        for at, place in _by_header(members, attributes, numbered=numbered).items():
            headed[at, place] = weight
    kappa, rows = np.zeros_like(headed), np.zeros_like(headed)
    for source, pairs in partners.items():
        places = [at for at, attribute in enumerate(attributes) if source in attribute.members]
        if places and len(pairs[0]) > 2:
            theirs = [attributes[at].members[source].content for at in places]
            seen, count = content.agreement([member.content for member in members], theirs, pairs)
            kappa[:, places] += seen * count
            rows[:, places] += count
    # Partners may be a household, so that they disagree on a given name says nothing against the column.
    broad = np.array([[member.kind in BROAD_KINDS] for member in members])
    refuted = (rows >= content.SEVERAL) & (kappa < 0.05 * rows) & (headed == 0) & broad
    return _assign(headed + _resemblance(members, attributes) + AGREEMENT * kappa / (rows + 3) - 0.5 * refuted)


def _partners(offer: SourceColumns, other: SourceColumns, key: Sequence[str]) -> tuple[Ints, Ints]:
    """The rows that are in both sources: by their key if both have it, or else by rare words."""
    ours, theirs = _key_words(offer, key), _key_words(other, key)
    if ours is None or theirs is None:
        ours, theirs = offer.rare_words, other.rare_words
    return content.partners(ours, theirs)


def _key_words(offer: SourceColumns, key: Sequence[str]) -> pl.DataFrame | None:
    labels = {plain_header(label): label for label in offer.pieces}
    if not key or any(plain_header(name) not in labels for name in key):
        return None
    parts = [pl.lit(offer.contents[labels[plain_header(name)]].text) for name in key]
    keys = pl.select(word=pl.concat_str(parts, separator="|")).with_row_index("row")
    return keys.drop_nulls().unique("word", keep="last", maintain_order=True)


def _resemblance(members: list[Member], attributes: list[Attribute]) -> Floats:
    """How alike each piece and each attribute look, before any rows are matched."""
    examples = [attribute.example for attribute in attributes]
    kinds = [a.column.kind or (e.kind if e else None) for a, e in zip(attributes, examples, strict=True)]
    labels = [attribute.labels[:3] for attribute in attributes]
    scores = np.array(
        [
            [
                LIKE_HEADER * max(likeness(member.label, label) for label in its) + _kinship(member.kind, kind)
                for its, kind in zip(labels, kinds, strict=True)
            ]
            for member in members
        ]
    )
    shown = [at for at, example in enumerate(examples) if example]
    others = [example for example in examples if example]
    if others:
        words = np.inner([m.content.vocabulary for m in members], [o.content.vocabulary for o in others])
        forms = np.inner([m.content.shape for m in members], [o.content.shape for o in others])
        # Any two columns of small numbers, or of yes and no, share their words.
        telling = np.array([[0.3 if _is_bland(member) else 1.0] for member in members])
        scores[:, shown] += VOCABULARY * telling * words + SHAPE * forms
    scores[[not member.values.count() for member in members]] = 0
    return scores


def _kinship(kind: str, other: str | None) -> float:
    if kind == other:
        return SAME_BROAD_KIND if kind in BROAD_KINDS else SAME_KIND
    return SAME_BROAD_KIND if _ALIKE.get(kind, kind) == _ALIKE.get(other or "", other) else 0.0


def _is_bland(member: Member) -> bool:
    return member.values.head(200).str.contains("^(?i-u:[0-9]{1,2}|[yntf]|yes|no|true|false)$").all()


def _assign(scores: Floats) -> dict[int, int]:
    """Best scores first, each piece and each attribute once."""
    matches: dict[int, int] = {}
    taken: set[int] = set()
    good = np.argwhere(scores >= ENOUGH)
    for at, place in good[np.argsort(-scores[tuple(good.T)].round(4), kind="stable")].tolist():
        if at not in matches and place not in taken:
            matches[at] = place
            taken.add(place)
    return matches
