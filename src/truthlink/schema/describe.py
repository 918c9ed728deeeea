"""Each attribute's kind, group and role, and the reasons in words."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from truthlink.fields import KINDS, Reading, recognise
from truthlink.schema import roles
from truthlink.schema.align import Attribute
from truthlink.schema.formats import infer_spelling
from truthlink.schema.headers import header_words
from truthlink.schema.pieces import Piece
from truthlink.schema.sample import FEW, Sample
from truthlink.settings import Column, Role, Settings

_SOURCES_NAMED = 5


def describe(
    attributes: Mapping[str, Attribute], samples: Mapping[str, Sample], settings: Settings, time: str | None
) -> dict[str, Column]:
    """Complete each attribute's column, keeping whatever is set already."""
    id_headers = {header_words(source.id) for source in settings.sources.values() if source.id}
    cast = {name: _role(name, attribute, samples, id_headers, time) for name, attribute in attributes.items()}
    # Columns are read in the light of their neighbours, and one that is no evidence must not colour the others.
    readings = _read({name: attribute for name, attribute in attributes.items() if cast[name][0] == "evidence"})
    readings |= _read({name: attribute for name, attribute in attributes.items() if cast[name][0] != "evidence"})
    if time and not attributes[time].column.kind:
        readings[time] = Reading("date" if _is_dated(attributes[time]) else "text", "")
    return {name: _column(name, attribute, readings[name], *cast[name]) for name, attribute in attributes.items()}


def _role(
    name: str, attribute: Attribute, samples: Mapping[str, Sample], id_headers: set[str], time: str | None
) -> tuple[Role, str]:
    if attribute.column.role:
        return attribute.column.role, "" if attribute.column.role == "evidence" else "no evidence, as asked"
    why = "it is the time" if name == time else roles.why_no_evidence(attribute, samples, id_headers)
    if not why:
        return "evidence", ""
    # Last month's entity ids would only stand beside this month's in the golden records.
    stale = why == roles.OUR_IDS and "entity" in header_words(name)
    return "ignore" if stale else "carry", f"no evidence: {why}"


def _read(attributes: Mapping[str, Attribute]) -> dict[str, Reading]:
    given = {name: Reading(a.column.kind, "as configured") for name, a in attributes.items() if a.column.kind}
    if len(given) == len(attributes):
        return given
    found = recognise(_pool(attributes))
    return found | {name: reading for name, reading in given.items() if reading.kind != found[name].kind}


def _pool(attributes: Mapping[str, Attribute]) -> pl.DataFrame:
    """The first rows of every sample, under the attributes' names."""
    blocks: dict[str, list[pl.Series]] = {}
    for name, attribute in attributes.items():
        for source, member in attribute.members.items():
            blocks.setdefault(source, []).append(member.values.alias(name))
    sizes = sorted(len(block[0]) for block in blocks.values())
    # Small sources give all they have, and the others share the rest.
    share = max([1, *((FEW - sum(sizes[:at])) // (len(sizes) - at) for at in range(len(sizes)))])
    frames = [pl.DataFrame(block).head(share) for block in blocks.values()]
    return pl.concat([pl.DataFrame(schema=dict.fromkeys(attributes, pl.String)), *frames], how="diagonal").rechunk()


def _is_dated(attribute: Attribute) -> bool:
    styles = (infer_spelling(member.values, "date").date for member in attribute.members.values())
    return any(style and style.share > 0.5 for style in styles)


def _column(name: str, attribute: Attribute, reading: Reading, role: Role, why: str) -> Column:
    column = attribute.column
    pieces = {source: member.piece for source, member in attribute.members.items()}
    aligned = [_whence(source, piece) for source, piece in pieces.items() if piece.part or piece.label != name]
    absent_parts = {source: part for source, part in column.part.items() if source not in pieces}
    return replace(
        column,
        kind=reading.kind,
        group=column.group or reading.group or KINDS[reading.kind].group,
        role=role,
        headers={**column.headers, **{source: piece.headers for source, piece in pieces.items()}},
        part=absent_parts | {source: piece.part for source, piece in pieces.items() if piece.part},
        reason=column.reason or "; ".join([why or reading.reason, *aligned[:_SOURCES_NAMED]]),
    )


def _whence(source: str, piece: Piece) -> str:
    headers = " + ".join(f'"{header}"' for header in piece.headers)
    return f"cut from {headers} in {source}" if piece.part else f"{headers} in {source}"
