"""Facts as one page that needs nothing else.

Users' text travels only as JSON, with every "<" escaped, and the script sets it only as text. The page's own policy
forbids any request, and any script but its own.
"""

import base64
import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from truthlink import __version__
from truthlink.io import formulas
from truthlink.report.excerpt import head
from truthlink.report.facts import Doubts, Facts

ASSETS = Path(__file__).parent / "assets"
SCRIPTS = ("basics", "data", "charts", "overview", "columns", "model", "pairs", "entities", "review", "start")
MOST_BYTES = 9_500_000
REPEATED = ("source", "attribute", "if_same", "if_different")
"""Columns with few distinct values, which are sent as those and a number for each row."""


def write_page(facts: Facts, path: Path) -> None:
    pieces = render(facts)
    while sum(map(len, pieces)) > MOST_BYTES and (shown := facts.excerpt.entities.height) > 1:
        facts = replace(facts, excerpt=head(facts.excerpt, shown // 2))  # Escapes have outgrown the estimate.
        pieces = render(facts)
    with path.open("wb") as file:
        file.writelines(pieces)


def render(facts: Facts) -> list[bytes]:
    script = "\n".join(['"use strict";', *(_asset(f"{name}.js") for name in SCRIPTS)])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    parts = {"digest": digest, "style": _asset("page.css"), "script": script}
    before, after = (half.format_map(parts).encode() for half in _asset("page.html").split("{facts}"))
    return [before, *(piece.encode().replace(b"<", rb"\u003c") for piece in _json(_data(facts))), after]


def _asset(name: str) -> str:
    return (ASSETS / name).read_text("utf-8")


def _data(facts: Facts) -> dict[str, Any]:
    found = facts.excerpt
    return {
        "overview": facts.overview | {"version": __version__},
        "counts": facts.counts,
        "sources": facts.sources,
        "entities": found.entities,
        "values": found.values,
        "records": found.records.drop("row", strict=False),
        "attributes": found.cells.columns,
        "cells": tuple(found.cells),
    } | (_doubts(facts.doubts, found.records.height) if facts.doubts else {})


def _doubts(doubts: Doubts, records: int) -> dict[str, Any]:
    questions, pairs, falls = doubts.questions, doubts.pairs, doubts.waterfalls
    saved = (formulas.guard(questions.about[side]).alias(f"{side}_saved") for side in ("left", "right"))
    about = questions.about.with_columns(*saved, bits=doubts.question_bits)
    if falls:
        about = about.with_columns(pattern=falls.of.head(about.height))
        pairs = pairs.with_columns(pattern=falls.of.slice(about.height))
    return {
        "questions": about,
        "left": tuple(questions.left),
        "right": tuple(questions.right),
        "pairs": pairs.filter(pairs["right"] < records),
        "steps": falls.steps if falls else [],
        "patterns": falls.patterns if falls else {},
    }


def _packed(column: pl.Series) -> pl.Series | dict[str, Any]:
    """A column as `unpacked` in data.js takes it."""
    if column.null_count() > len(column) / 2:
        return {"at": column.is_not_null().arg_true(), "only": _packed(column.drop_nulls())}
    if column.name in REPEATED and column.dtype == pl.String:
        column = column.cast(pl.Enum(column.drop_nulls().unique(maintain_order=True)))
    if isinstance(column.dtype, pl.Enum):
        return {"labels": column.dtype.categories, "codes": column.to_physical()}
    return column.cast(pl.Float64).round(4) if column.dtype.is_float() else column


def _json(value: Any) -> Iterator[str]:
    """JSON in pieces, of which polars writes the long ones. Frames and series may stand in dicts and tuples."""
    match value:
        case pl.Series():
            yield value.implode().to_frame("").write_json()[len('[{"":') : -len("}]")]
        case pl.DataFrame():
            yield from _json({column.name: _packed(column) for column in value})
        case dict() if value:
            for at, (name, item) in enumerate(value.items()):
                yield from (f"{',' if at else '{'}{json.dumps(name)}:", *_json(item))
            yield "}"
        case tuple() if value:
            for at, item in enumerate(value):
                yield from ("," if at else "[", *_json(item))
            yield "]"
        case _:
            yield json.dumps(value, default=int)
