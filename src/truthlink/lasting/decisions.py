"""A person's word on which records are one thing: read, checked for contradictions, and put to the linker."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import polars as pl

from truthlink.errors import InputError
from truthlink.io import Table
from truthlink.lasting.record_names import names_of, need_records, records_in, rows_of
from truthlink.lasting.state import Judgements, Ledger
from truthlink.linking.graph import components
from truthlink.linking.linkage import Knowledge

PAIR = ["left", "right"]
AUDIT_STRATUM = "audit_stratum"
"""The column by which an audit is known."""


def with_decisions(old: Judgements, table: Table, keys: pl.DataFrame, ledger: Ledger) -> Judgements:
    """Add a file's decisions, each in place of any earlier one on its pair. Rows with no decision are skipped."""
    if table.find(AUDIT_STRATUM):
        raise InputError(
            f"{table.origin} is an audit, which would no longer measure the links if they learned from it;"
            " give it to evaluate instead"
        )
    table = table.take(table.pick(*PAIR, "decision")["decision"].is_not_null().arg_true())
    word = words_in(table, ("same", "different", "forget"))
    ends = pl.DataFrame({side: records_in(table, side, keys, ledger) for side in PAIR})
    given = ends.select(left=pl.min_horizontal(PAIR), right=pl.max_horizontal(PAIR), word=word)
    if (row := _first(given.select(pl.col("word") != pl.col("word").first().over(PAIR))["word"])) is not None:
        left, right = table.pick(*PAIR).row(row)
        raise InputError(
            f"{table.place(row)}: {left} and {right} are called {word[row]} here, and otherwise in an earlier row;"
            " nothing was applied. Keep one of the two rows"
        )
    new = given.filter(pl.col("word") != "forget").select(*PAIR, same=pl.col("word") == "same").unique()
    decisions = pl.concat([old.decisions.join(given, on=PAIR, how="anti"), new]).sort(PAIR)
    return _checked(replace(old, decisions=decisions), table.origin, keys, ledger)


def words_in(table: Table, allowed: tuple[str, ...]) -> pl.Series:
    """A sheet's `decision` column."""
    word = table.pick("decision")["decision"].str.to_lowercase()
    if (row := _first(~word.is_in(allowed))) is not None:
        raise InputError(f'{table.place(row)}: the decision is "{word[row]}"; write {" or ".join(allowed)}, or nothing')
    return word


def with_labels(old: Judgements, table: Table | None, keys: pl.DataFrame, ledger: Ledger) -> Judgements:
    """Take a file's labels in place of any earlier ones."""
    if table is None:
        return old
    table, names, label = read_labels(table)
    labels = pl.DataFrame({"record": need_records(keys, ledger, names, table.place), "label": label})
    if (row := _first(labels.select(pl.col("label") != pl.col("label").first().over("record"))["label"])) is not None:
        raise InputError(f'{table.place(row)}: "{names[row]}" has another entity in an earlier row; keep one of them')
    return _checked(replace(old, labels=labels.unique().sort("record")), table.origin, keys, ledger)


def read_labels(table: Table) -> tuple[Table, pl.Series, pl.Series]:
    """The rows that have an entity, their RECORDs, and a number for each entity. A `source` column is optional."""
    table = table.take(table.pick("id", "entity")["entity"].is_not_null().arg_true())
    columns = ["source", "id"] if table.find("source") else ["id"]
    names = table.pick(*columns).select(pl.concat_str(columns, separator=":", ignore_nulls=True)).to_series()
    return table, names, table.pick("entity")["entity"].rank("dense").cast(pl.UInt32)


def knowledge_of(judgements: Judgements, ledger: Ledger) -> Knowledge:
    """Decisions and labels by row.

    One that is absent is stood in for by a record decided to be the same, so that what follows from a chain of
    decisions holds while a link of the chain is away.
    """
    decisions, labels = judgements.decisions, judgements.labels
    if decisions.is_empty() and labels.is_empty():
        return Knowledge()
    groups = _groups(judgements, decisions.filter("same"))
    groups = groups.with_columns(row=rows_of(ledger, groups["record"]))
    groups = groups.with_columns(
        pl.col("row").fill_null(pl.col("row").sort_by("record").drop_nulls().first().over("group"))
    )
    decisions, labels = (
        frame.with_columns(pl.col(columns).replace_strict(groups["record"], groups["row"], default=None)).drop_nulls()
        for frame, columns in ((decisions, PAIR), (labels, ["record"]))
    )
    by_row = np.full(ledger.present.height, -1)
    by_row[labels["record"].to_numpy()] = labels["label"].to_numpy()
    decisions = decisions.filter(pl.col("left") != pl.col("right")).unique(maintain_order=True)
    return Knowledge(decisions, by_row if labels.height else None)


def count_applied(judgements: Judgements, ledger: Ledger) -> int:
    """How many decisions have both their records present. The others lie dormant."""
    if judgements.decisions.is_empty():
        return 0
    return pl.DataFrame([rows_of(ledger, judgements.decisions[side]) for side in PAIR]).drop_nulls().height


def _groups(judgements: Judgements, same: pl.DataFrame) -> pl.DataFrame:
    """Every judged `record`, with a `group` that it shares with those that `same` joins it to."""
    mentioned = [judgements.decisions["left"], judgements.decisions["right"], judgements.labels["record"]]
    records = pl.concat(mentioned).unique().sort()
    left, right = (np.searchsorted(records.to_numpy(), same[side].to_numpy()) for side in PAIR)
    return pl.DataFrame({"record": records, "group": components(len(records), left, right)})


def _checked(judgements: Judgements, origin: str, keys: pl.DataFrame, ledger: Ledger) -> Judgements:
    """Refuse judgements in which a chain of "same" joins two records that are said to differ."""
    if judgements.decisions.is_empty():
        return judgements
    labelled = judgements.labels.select(left="record", right=pl.col("record").first().over("label"))
    same = pl.concat([judgements.decisions.filter("same").select(PAIR), labelled])
    groups = _groups(judgements, same)
    left, right = (pl.col(side).replace_strict(groups["record"], groups["group"]) for side in PAIR)
    decided = judgements.decisions.filter(~pl.col("same"), left == right).select(PAIR)
    by_label = (
        judgements.labels.join(groups, on="record", maintain_order="left")
        .filter(pl.col("label").is_first_distinct())
        .select(left=pl.col("record").first().over("group"), right="record")
        .filter(pl.col("left") != pl.col("right"))
    )
    if (conflicts := pl.concat([decided, by_label])).is_empty():
        return judgements
    chain = _describe(_chain(same.iter_rows(), *conflicts.row(0)), keys, ledger)
    raise InputError(
        f"{origin} contradicts itself or what was decided or labelled before, so nothing was applied:"
        f" {' = '.join(chain)}, yet {chain[0]} and {chain[-1]} are different. Change one of these, or mark it forget"
    )


def _chain(edges: Iterable[tuple[int, ...]], start: int, end: int) -> list[int]:
    """A shortest path, by breadth-first search."""
    neighbours: dict[int, list[int]] = {start: []}
    for left, right in edges:
        neighbours.setdefault(left, []).append(right)
        neighbours.setdefault(right, []).append(left)
    towards_end, queue = {end: end}, deque([end])
    while start not in towards_end:
        record = queue.popleft()
        found = [other for other in neighbours[record] if other not in towards_end]
        towards_end |= dict.fromkeys(found, record)
        queue += found
    chain = [start]
    while chain[-1] != end:
        chain.append(towards_end[chain[-1]])
    return chain


def _describe(records: list[int], keys: pl.DataFrame, ledger: Ledger) -> list[str]:
    absent = dict(ledger.departed.filter(pl.col("record").is_in(records)).select("record", "source").iter_rows())
    names = names_of(keys, rows_of(ledger, pl.Series(records, dtype=pl.UInt32)))
    return [name or f"an absent record of {absent[record]}" for record, name in zip(records, names, strict=True)]


def _first(flags: pl.Series) -> int | None:
    return next(iter(flags.arg_true().head(1)), None)
