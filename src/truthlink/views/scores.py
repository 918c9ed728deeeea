"""Scores against the truth: of links against labels, and of values against true values."""

from typing import Any

import polars as pl

from truthlink.errors import InputError
from truthlink.fields import KINDS
from truthlink.io import Table
from truthlink.lasting import overrides
from truthlink.lasting.decisions import read_labels
from truthlink.lasting.record_names import find_records, rows_of
from truthlink.lasting.state import State

Scores = dict[str, Any]


def evaluate(state: State, truth: Table) -> Scores:
    return score_values(state, truth) if truth.find("value") and not truth.find("id") else score_links(state, truth)


def score_links(state: State, truth: Table) -> Scores:
    """Precision, recall and F1 over all pairs of labelled records. A rate with nothing to count is None."""
    linked = state.need_linked()
    truth, names, label = read_labels(truth)
    rows = rows_of(linked.ledger, find_records(linked.records.keys, linked.ledger, names, truth.place))
    both = (
        pl.DataFrame({"row": rows, "label": label, "entity": linked.entity.gather(rows)})
        .drop_nulls()
        .unique("row", keep="last")
    )
    if both.is_empty():
        raise InputError(f"{truth.origin}: none of its ids is a record of this result; name records as source:id")
    right, true, found = _pairs(both, "label", "entity"), _pairs(both, "label"), _pairs(both, "entity")
    return {
        "records": both.height,
        "not_in_result": rows.null_count(),
        "precision": _rate(right, found),
        "recall": _rate(right, true),
        "f1": _rate(2 * right, true + found),
        "false_pairs": found - right,
        "missed_pairs": true - right,
    }


def score_values(state: State, truth: Table) -> Scores:
    """Accuracy over all true values; and by attribute, with errors and the coverage of `low,high` for numbers."""
    fused, given = state.need_fusion().values, overrides.read_values(state, truth)
    true = overrides.located(state, given.drop_nulls("record")).select(*overrides.ITEM, true="value", typed="typed")
    both = true.join(fused.cast({name: true.schema[name] for name in overrides.ITEM}), on=overrides.ITEM)
    if both.is_empty():
        raise InputError(
            f"{truth.origin}: none of its items is in this result; name each entity as the values table does"
            + (", or by one of its records as source:id" if state.linked else "")
        )
    parts = sorted(both.partition_by("attribute", as_dict=True).items())
    attributes = {name: _score_attribute(part, state, name) for (name,), part in parts}
    right = sum(scores["accuracy"] * scores["items"] for scores in attributes.values())
    overall = {"items": both.height, "not_in_result": given.height - both.height, "accuracy": right / both.height}
    return overall | {"attributes": attributes}


def _score_attribute(items: pl.DataFrame, state: State, name: str) -> Scores:
    column = state.settings.columns.get(name)
    kind = KINDS[column.kind if column and column.kind else "text"]
    true = items["true"].cast(pl.Float64, strict=False)
    value, low, high = _numbers(items.select("value", "low", "high"), state, name)
    same = items["value"].eq_missing(items["typed"]) | (true == value).fill_null(False)
    if state.linked:
        same = same | (kind.normalise(items["value"]) == kind.normalise(items["true"])).fill_null(False)
    scores: Scores = {"items": items.height, "accuracy": same.mean()}
    if (true - value).is_finite().fill_null(False).all() and (kind.measure == "amount" or not state.linked):
        error = (value - true).to_numpy()
        scores |= {"mae": float(abs(error).mean()), "rmse": float((error**2).mean() ** 0.5)}
        if low.count():
            scores["coverage"] = ((low <= true) & (true <= high)).mean()
    return scores


def _numbers(typed: pl.DataFrame, state: State, name: str) -> pl.DataFrame:
    """Values as numbers. One that is written as a source typed it, such as "$1,200", is read as it was then."""
    if state.linked:
        cells = pl.DataFrame({"value": state.linked.records.typed[name], "clean": state.linked.records.clean[name]})
    else:
        cells = state.need_claims().filter(attribute=name).select("value", pl.col("^clean$"))
    read = cells.filter(pl.nth(0) != pl.nth(-1)).unique("value", keep="first")
    return typed.select(pl.all().replace(read[:, 0], read[:, -1]).cast(pl.Float64, strict=False))


def _pairs(frame: pl.DataFrame, *keys: str) -> int:
    sizes = frame.group_by(keys).len()["len"].cast(pl.Int64)
    return int((sizes * (sizes - 1) // 2).sum())


def _rate(part: int, whole: int) -> float | None:
    return part / whole if whole else None
