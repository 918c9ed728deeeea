"""A result: its tables, and what can be done with it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import polars as pl

from truthlink import io, outputs, pipeline, store, views
from truthlink.config import Location, Options, choices_of, overlay
from truthlink.errors import InputError
from truthlink.lasting.decisions import AUDIT_STRATUM
from truthlink.lasting.state import UNCHANGED, Job, Run, State
from truthlink.request import Data, Request, input_of, read_request
from truthlink.settings import Settings
from truthlink.store import Folder

if TYPE_CHECKING:
    from truthlink.explain import Explanation

Step = Callable[[State], State]
"""A command: from the stored state to the next one."""
Shown = TypeVar("Shown")


class Result:
    """Entities, values and sources, as `run`, `link`, `fuse` and `load` return them.

    `add` and `decide` change a result in place. One that came from `load` or `out=` keeps its folder up to date.
    """

    def __init__(self, state: State, folder: Path | None = None, first_step: Step | None = None) -> None:
        self.folder = folder
        self._state, self._first_step = state, first_step
        self._cache: dict[Callable[[State], Any], Any] = {}

    @property
    def links(self) -> pl.DataFrame:
        """Each record once: `source, id, entity, confidence`."""
        return self._table(views.links)

    @property
    def entities(self) -> pl.DataFrame:
        """The golden records: `entity`, then a column for each attribute."""
        return self._table(views.entities)

    @property
    def values(self) -> pl.DataFrame:
        """`entity, attribute, value, confidence, low, high, calibrated, sources, flag`."""
        return self._table(views.values)

    @property
    def sources(self) -> pl.DataFrame:
        """`source, attribute, claims, reliability`, and more. A higher reliability is better."""
        return self._table(views.sources)

    @property
    def changes(self) -> pl.DataFrame:
        """What each run did to the entity ids: `run, change, entity, successor, origin`."""
        return self._table(views.changes)

    @property
    def pairs(self) -> pl.DataFrame:
        """Each scored pair: `left, right, probability, bits, linked`."""
        return self._table(views.pairs)

    @property
    def settings(self) -> Settings:
        """All that was inferred or chosen."""
        return self._view(views.settings)

    @property
    def summary(self) -> dict[str, Any]:
        """What the last command read, understood and found, as plain data."""
        return self._view(views.summarise)

    @property
    def runs(self) -> tuple[Run, ...]:
        """Each command that changed this result, with its version, options and input digests."""
        return self._state.runs

    def add(self, sources: Data, *, id: str | dict[str, str] | None = None, force: bool = False) -> Self:
        """Join new and changed records to the result by its saved model; or claims, to a result of `fuse`."""
        choices = choices_of(Options(id=id))
        return self._advance(lambda old: pipeline.add(old, read_request("add", old, sources, choices, force=force)))

    def decide(self, decisions: Data) -> Self:
        """Apply decisions (`left, right, decision`) or overrides (`record, attribute, value`)."""
        table = io.read(decisions, name="decisions")
        inputs = (input_of("decisions", decisions, table),)
        return self._advance(lambda old: pipeline.decide(old, Request("decide", {"": table}, inputs)))

    def match(self, records: Data) -> pl.DataFrame:
        """Look records up without storing them: `row, entity, probability, source, id`, the likeliest entity first.

        `records` is a frame, a file, or a dict for one record, with the headers of any source; or, as for `add`,
        those by source. A `row` that matches nothing has a null entity.
        """
        return self._view(views.Matcher).match(records)

    def evaluate(self, truth: Data) -> dict[str, Any]:
        """Score against labels (`id, entity`), true values (`entity, attribute, value`) or an answered `audit`."""
        from truthlink.review.measuring import measure

        table = io.read(truth, name="truth")
        return measure(table, len(self.runs)) if table.find(AUDIT_STRATUM) else views.evaluate(self._state, table)

    def explain(self, record: str, other: str | None = None) -> "Explanation":
        """Why two records are, or are not, one entity. For one record or entity, why each of its values won."""
        from truthlink.explain import Explainer

        explainer = self._view(Explainer)
        return explainer.entity(str(record)) if other is None else explainer.pair(str(record), str(other))

    def review(self, size: int | None = None) -> pl.DataFrame:
        """The pairs whose answers would help most, side by side. Fill in `decision`, and give them to `decide`."""
        from truthlink.review import questions_for

        return questions_for("review", self._state, size).table()

    def audit(self, size: int | None = None) -> pl.DataFrame:
        """A stratified random sample of pairs, side by side. Fill in `decision`, and give them to `evaluate`."""
        from truthlink.review import questions_for

        return questions_for("audit", self._state, size).table()

    def export(self, source: str) -> pl.DataFrame:
        """A source's ids and headers, with its entities and corrected values."""
        return views.export_source(self._state, source)

    def save(self, folder: Location) -> Self:
        """Write the result to a folder.

        If that holds another result, this one is made again as its next run, and so takes on its ids and decisions.
        """
        target = Folder(Path(folder))
        with outputs.writing(target):
            stored = store.history(target)
            if stored == self.runs[: len(stored)]:
                self._become(outputs.save(target, self._state))
            elif self._first_step and len(self.runs) == 1:
                self._become(_commit(target, store.read(target), self._first_step))
            else:
                raise InputError(
                    f"{folder} holds ids and decisions that this result does not know of; save it to another"
                    " folder, or load that one and continue from there"
                )
        return self

    def __repr__(self) -> str:
        summary = self.summary
        counts = [
            f"{summary[name]:,} {name}" for name in ("records", "claims", "entities", "values") if name in summary
        ]
        return f"<truthlink.Result of {self._state.job}: {', '.join(counts)}>"

    def _repr_html_(self) -> str:
        from truthlink.report.notebook import card

        return card(self.summary, self.entities if self._state.fusion else self.links)

    def _view(self, view: Callable[[State], Shown]) -> Shown:
        if view not in self._cache:
            self._cache[view] = view(self._state)
        shown: Shown = self._cache[view]
        return shown

    def _table(self, view: Callable[[State], pl.DataFrame]) -> pl.DataFrame:
        """With text for Enums, which would not compare or join with another result's."""
        self._cache[view] = frame = self._view(view).cast({pl.Enum: pl.String})
        return frame

    def _become(self, state: State) -> None:
        self._state, self._cache = state, {}

    def _advance(self, step: Step) -> Self:
        if self.folder is None:
            self._become(_taken(self._state, step))
            return self
        folder = Folder(self.folder)
        with outputs.writing(folder):
            current = self._state if store.history(folder) == self.runs else store.read(folder)
            self._become(_commit(folder, current, step))
        return self


def start(job: Job, step: Step, out: Location | None) -> Result:
    """The result of a first step: in memory, or as the next run of the folder `out`."""
    if out is None:
        return Result(step(State(job)), first_step=step)
    folder = Folder(Path(out))
    with outputs.writing(folder):
        old = store.read(folder) if folder.pointer().generation else State(job)
        return Result(_commit(folder, old, step), folder.path.absolute())


def _commit(folder: Folder, old: State, step: Step) -> State:
    edits, notes = outputs.edited_settings(folder, old)
    state = _taken(replace(old, choices=overlay(old.choices, edits)), step)
    return outputs.save(folder, replace(state, notes=notes + state.notes)) if state.runs != old.runs else state


def _taken(old: State, step: Step) -> State:
    state = step(old)
    return replace(old, notes=(UNCHANGED,)) if state is old else state
