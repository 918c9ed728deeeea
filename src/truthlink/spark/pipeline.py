"""The commands of `truthlink.pipeline`, for a state that is spread over a cluster.

    pieces → rows → roll call → components → lasting ids → golden values
    reading  taking  lasting    linker       lasting       fusing

In the end each bucket holds an ordinary `State` of some whole entities, so the local views and storage apply to it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from truthlink import report, views
from truthlink.io import Table
from truthlink.lasting import decisions, overrides
from truthlink.lasting.entity_ids import number_of
from truthlink.lasting.record_names import sources_of
from truthlink.lasting.roll import follow_headers
from truthlink.lasting.state import Judgements, Ledger, Linked, State
from truthlink.linking import Linkage, Model
from truthlink.pipeline import are_overrides
from truthlink.progress import stage
from truthlink.records import Records
from truthlink.report.excerpt import excerpt as neediest
from truthlink.request import Request
from truthlink.review.questions import MOST_QUESTIONS, ranked
from truthlink.spark import fusing, lasting, linker
from truthlink.spark.excerpts import Mentions, excerpt
from truthlink.spark.profiling import Profile
from truthlink.spark.rows import records_of, stored_rows
from truthlink.spark.scenes import Backdrop
from truthlink.spark.spread import Spread
from truthlink.spark.taking import Asking, take_claims, take_records

SHOWN = 3000
"""About how many entities the report is made from."""
SIZES = ("records", "claims", "entities", "values", "flagged")


@dataclass(frozen=True)
class Whole:
    """A result."""

    head: State
    """All that is bounded: the settings, judgements, models and runs, with an excerpt of the entities."""
    states: Spread[State]
    summary: dict[str, Any]
    counts: pl.DataFrame | None = None
    """`report.count` of all the states."""


def run(old: State, stored: Spread[State] | None, profile: Profile, asking: Asking) -> Whole:
    with stage("Understanding the columns"):
        rows, settings, request = take_records(old, profile, asking)
        sources, past = list(request.tables), None
        if stored:
            rows, departed = lasting.call_roll(old, stored, rows, sources, settings, request.force)
            past = _past(stored.like(rows)).map(lambda own, gone: replace(own, departed=gone), departed)
    head = replace(request.begin(follow_headers(old, settings)), settings=settings)
    if request.labels:
        mentions = Mentions.of(head.judgements, request.labels)
        named, gone = _rows(rows, mentions), past.collect(lambda own: mentions.departed(own.departed)) if past else []
        ledger = Ledger(named.select("record"), departed=pl.concat([Ledger().departed, *gone]))
        judgements = decisions.with_labels(head.judgements, request.labels, records_of(named, sources).keys, ledger)
        head = replace(head, judgements=judgements)
    return _fuse(*_link(head, rows, sources, past, request.model), request.known)


def fuse(old: State, profile: Profile, asking: Asking) -> Whole:
    with stage("Understanding the columns"):
        head, states, request = take_claims(old, profile, asking)
    return _fuse(head, states, request.known)


def decide(old: Whole, request: Request) -> Whole:
    (table,), states = request.tables.values(), old.states
    head = excerpt(request.begin(old.head), states, Mentions.of(old.head.judgements, table))
    if are_overrides(table):
        return _fuse(replace(head, judgements=overrides.with_overrides(head, table)), states, None)
    keys, ledger = head.need_linked().records.keys, head.need_linked().ledger
    head = replace(head, judgements=decisions.with_decisions(head.judgements, table, keys, ledger))
    past = states.map(lambda own: replace(own.need_linked().ledger, present=Ledger().present))
    return _fuse(*_link(head, states.map(stored_rows), sources_of(keys), past, None), None)


def _past(stored: Spread[State]) -> Spread[Ledger]:
    """The stored ids and their changes, one ledger in each of the new buckets."""

    def ids(own: State) -> tuple[pl.DataFrame, pl.DataFrame]:
        return own.need_linked().ledger.clusters, own.need_linked().ledger.changes

    return stored.map(ids).send(pl.col("entity").hash()).map(lambda own: Ledger(clusters=own[0], changes=own[1]))


def _rows(rows: Spread[pl.DataFrame], mentions: Mentions) -> pl.DataFrame:
    """The rows that are mentioned, and at least one."""
    return rows.stack(lambda own: own.filter(mentions.rows | (pl.int_range(pl.len()) == 0)))


def _link(
    head: State, rows: Spread[pl.DataFrame], sources: Sequence[str], past: Spread[Ledger] | None, model: Model | None
) -> tuple[State, Spread[State]]:
    """The head, with the model and its quality but no records yet, and the linked states."""
    judgements = Judgements(head.judgements.decisions, head.judgements.labels)
    judged = _rows(rows, mentions) if (mentions := Mentions.of(judgements)) else None
    resolved, model, quality = linker.link(rows, Backdrop(tuple(sources), head.settings, judgements), judged, model)
    with stage("Naming the entities"):
        blank = replace(head, linked=None, fusion=None, judgements=Judgements())
        named = lasting.name_entities(resolved, sources, model, past, len(head.runs))
        states = named.map(lambda own: replace(blank, linked=own)).keep()
    linkage = Linkage(np.empty(0, np.int64), np.empty(0), pl.DataFrame(), quality)
    keys = pl.DataFrame(schema={"source": pl.Enum(sources), "id": pl.String})
    nobody = Linked(Records(keys, pl.DataFrame(), pl.DataFrame()), model, linkage, Ledger())
    return replace(head, linked=nobody), states


def _fuse(head: State, states: Spread[State], known: Table | None) -> Whole:
    head = replace(head, fusion=None)
    if known or head.judgements.known.height or head.judgements.overrides.height:
        head = excerpt(head, states, Mentions.of(head.judgements, known))
        head = replace(head, judgements=overrides.with_known(head, known))
        head = replace(head, judgements=overrides.revised(head))
    if head.job != "link":
        with stage("Fusing"):
            fusion, states = fusing.fuse(head, states)
            head = replace(head, fusion=fusion)
    with stage("Summing up"):
        return _summed(head, states)


def _summed(head: State, states: Spread[State]) -> Whole:
    share, runs = 1 / states.buckets.count, head.runs
    states = states.map(lambda own: replace(own, runs=runs, judgements=Judgements())).keep()
    head = excerpt(
        head, states, Mentions.of(head.judgements), (lambda own: _shown(own, share)) if head.fusion else None
    )
    parts, counts = zip(*states.collect(_figures), strict=True)
    states.release_others()
    summary = views.summarise(head)
    summary |= {name: sum(part[name] for part in parts) for name in SIZES if name in summary}
    if head.linked:
        summary["changes"] = dict(sum((Counter(part["changes"]) for part in parts), Counter()))
        summary["sources"] = {
            name: own[0] | {"records": sum(each["records"] for each in own)}
            for name in sources_of(head.linked.records.keys)
            if (own := [part["sources"][name] for part in parts if name in part["sources"]])
        }
    return Whole(head, states, summary, pl.concat(counts) if head.fusion else None)


def _figures(own: State) -> tuple[dict[str, Any], pl.DataFrame | None]:
    summary = views.summarise(own)
    figures = {name: summary[name] for name in (*SIZES, "changes", "sources") if name in summary}
    return figures, report.count(report.body_of(own)) if own.fusion else None


def _shown(own: State, share: float) -> pl.Series:
    """A bucket's share of the entities that most need a look, and of those that the review asks about."""
    body, estimated = report.body_of(own), [each.attribute for each in own.need_fusion().treatments if each.estimated]
    if body.values.is_empty():
        return pl.Series(dtype=pl.UInt32 if body.linked else pl.String)
    names = neediest(body, estimated).entities.head(1 + int(SHOWN * share))
    if body.linked is None:
        return names["name"]
    asked = ranked(body.linked).head(3 + int(2 * MOST_QUESTIONS * share))
    ends = [body.linked.ids.gather(body.linked.entity[asked[side].to_numpy()]) for side in ("left", "right")]
    return pl.concat([names.select(number_of(pl.col("name"))).to_series(), *ends])
