"""The stages in order. Each command is a function from the stored state, empty at first, to the next one.

    tables → records → roll call → linkage → lasting ids → golden values
             intake    lasting     linking   lasting       fusion

`request` has read the files by now, and `store` will write the outcome. Nothing here touches the disk.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from truthlink import linking, schema
from truthlink.claims import gather_claims
from truthlink.errors import InputError
from truthlink.fusion import Fusion
from truthlink.io import Table, listed
from truthlink.lasting import additions, decisions, golden, overrides
from truthlink.lasting.choices import settings_for_batch
from truthlink.lasting.roll import Roll, call_roll, follow_headers, name_entities, same_roll
from truthlink.lasting.state import State
from truthlink.progress import stage
from truthlink.request import Request


def run(old: State, request: Request) -> State:
    """Link records, in place of any that are stored. Unless the job is `link`, fuse their values too."""
    with stage("Understanding the columns"):
        records, settings = schema.align_sources(request.tables, request.settings_after(old))
        old = follow_headers(old, settings)
        roll = call_roll(old, records, settings, force=request.force)
    judgements = decisions.with_labels(old.judgements, request.labels, records.keys, roll.ledger)
    state = replace(request.begin(old), settings=settings, judgements=judgements)
    state = _link(state, roll, request.model)
    return _fuse(replace(state, judgements=overrides.with_known(state, request.known)))


def fuse(old: State, request: Request) -> State:
    """Fuse claims, or tables that share a key, in place of any that are stored; or with them, for `add`."""
    with stage("Understanding the columns"):
        state = gather_claims(old, request)
    return state if state is old else _fuse(replace(state, judgements=overrides.with_known(state, request.known)))


def add(old: State, request: Request) -> State:
    """Join new and changed records to the stored ones, by the saved model."""
    if old.linked is None:
        return fuse(old, request)
    with stage("Understanding the columns"):
        batch, inferred = additions.take(old, request.tables, settings_for_batch(old, request.choices))
        addition = additions.splice(old, batch, inferred, force=request.force)
    if addition is None:
        return old
    roll, model, settings = addition.roll, old.linked.model, additions.widen(old.settings, inferred)
    state = replace(request.begin(old), settings=settings)
    with stage("Linking"):
        knowledge = decisions.knowledge_of(state.judgements, roll.ledger)
        linkage = linking.extend(roll.evidence, settings, knowledge, model, old.linked.linkage, addition.kept)
        state = replace(state, linked=name_entities(roll, linkage, model, len(state.runs)))
    return _fuse(state, partial(golden.refreshed, old, kept=addition.kept))


def decide(old: State, request: Request) -> State:
    """Apply a file of decisions, and link again with them; or a file of overrides."""
    (table,) = request.tables.values()
    state = request.begin(old)
    if are_overrides(table):
        return _fuse(replace(state, judgements=overrides.with_overrides(state, table)))
    linked = state.need_linked()
    judgements = decisions.with_decisions(state.judgements, table, linked.records.keys, linked.ledger)
    if not table.pick("decision")["decision"].count():
        return old
    return _fuse(_link(replace(state, judgements=judgements), same_roll(linked)))


def are_overrides(table: Table) -> bool:
    """Whether a table for `decide` has overrides, or else decisions."""
    if not table.find("left") and not table.find("attribute"):
        raise InputError(
            f"{table.origin} has the columns {listed(table.frame.columns)}. Give decisions (left, right, decision) or"
            " overrides (record, attribute, value)"
        )
    return not table.find("left")


def _link(state: State, roll: Roll, model: linking.Model | None = None) -> State:
    with stage("Linking"):
        knowledge = decisions.knowledge_of(state.judgements, roll.ledger)
        linkage, model = linking.link(roll.evidence, state.settings, knowledge, model)
        return replace(state, linked=name_entities(roll, linkage, model, len(state.runs)))


def _fuse(state: State, fused: Callable[[State], Fusion] = golden.fused) -> State:
    state = replace(state, judgements=overrides.revised(state))
    if state.job == "link":
        return replace(state, fusion=None)
    with stage("Fusing"):
        return replace(state, fusion=overrides.overridden(state, fused(state)))
