"""Precision and recall from an audit's answers.

Each stratum's errors are those that were seen, and a beta-binomial draw for the pairs that were not, under Jeffreys'
prior. As is usual for that interval, the kinder end takes a stratum in which no error was seen to have none.
"""

import json
from typing import Any

import numpy as np
import polars as pl

from truthlink.arrays import Floats
from truthlink.errors import InputError
from truthlink.io import Table
from truthlink.lasting.decisions import words_in
from truthlink.review.audit import DESIGN, LINKED, STAKE, STRATUM

LEVEL, DRAWS = 0.95, 20_000


def measure(audit: Table, run: int) -> dict[str, Any]:
    """Pairwise figures for the run that was sampled, with intervals. `run` is the result's latest."""
    drawn_in, sizes = _design(audit)
    answers = audit.pick(STRATUM).with_columns(
        stake=audit.pick(STAKE).to_series().cast(pl.Float64, strict=False), word=words_in(audit, ("same", "different"))
    )
    answers, random = answers.drop_nulls(), np.random.default_rng(0)
    false, missed = np.zeros((2, 3, DRAWS))
    for name, size in sizes.items():
        own = answers.filter(pl.col(STRATUM) == name)
        if own.is_empty():
            raise InputError(
                f"{audit.origin}: {answers.height:,} answers are too few, since they leave out a part of the sample;"
                " write same or different in more rows of its decision column"
            )
        linked = name.startswith(LINKED)
        total = false if linked else missed
        total += _errors(own["stake"], own["word"] == ("different" if linked else "same"), size, random)
    links = sum(size for name, size in sizes.items() if name.startswith(LINKED))
    true = links - false
    with np.errstate(invalid="ignore"):
        rates = {"precision": true / links, "recall": true / (true + missed), "f1": 2 * true / (links + true + missed)}
    scores: dict[str, Any] = {"answers": answers.height, "unanswered": len(audit) - answers.height}
    scores |= {key: figure for name, rate in rates.items() for key, figure in _interval(name, rate).items()}
    return scores | {"level": LEVEL, "run": drawn_in, "runs_since": run - drawn_in}


def _design(audit: Table) -> tuple[int, dict[str, int]]:
    designs = audit.pick(DESIGN).to_series().drop_nulls().unique()
    try:
        design = json.loads(designs.item())
        return int(design["run"]), {name: int(size) for name, size in design["sizes"].items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            f"{audit.origin}: its hidden column {DESIGN} has been changed, or mixes two audits; evaluate each audit"
            " by itself, with nothing but its decision column filled in"
        ) from None


def _errors(stake: pl.Series, wrong: pl.Series, size: int, random: np.random.Generator) -> Floats:
    """A stratum's wrong pairs, shaped [3, draws]: the estimate, draws for the harsher end, and those for the kinder."""
    asked, seen, stakes = len(wrong), int(wrong.sum()), stake.to_numpy()
    typical = stakes[wrong.to_numpy()].mean() if seen else stakes.mean()
    unseen = random.binomial(max(size - asked, 0), random.beta(seen + 0.5, asked - seen + 0.5, DRAWS))
    draws = seen + unseen
    errors: Floats = typical * np.array([np.full(DRAWS, size * seen / asked), draws, draws * (seen > 0)])
    return errors


def _interval(name: str, rate: Floats) -> dict[str, float | None]:
    """None where there is nothing to count."""
    estimate, (harsh, kind), tail = rate[0, 0], np.nan_to_num(rate[1:]), (1 - LEVEL) / 2
    ends = np.minimum(np.quantile(harsh, tail), estimate), np.maximum(np.quantile(kind, 1 - tail), estimate)
    figures = zip((name, f"{name}_low", f"{name}_high"), (estimate, *ends), strict=True)
    return {key: None if np.isnan(figure) else float(figure) for key, figure in figures}
