"""The few entities that the driver needs, as a state of their own.

They are those that a person has named in a decision, a label or a value, and those that the report shows. On such a
state the local engine's functions read the person's files and write the report, unchanged.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from truthlink.io import Table, loosely
from truthlink.lasting.decisions import PAIR
from truthlink.lasting.entity_ids import number_of
from truthlink.lasting.record_names import digests, sources_of
from truthlink.lasting.state import Judgements, Ledger, Linked, State
from truthlink.spark.rows import linked_of, stored_rows
from truthlink.spark.spread import Spread

MOST_ROWS = 1000
"""Of one entity's records or one item's claims, besides the records that are named."""
Frames = dict[str, pl.DataFrame]


@dataclass(frozen=True)
class Mentions:
    """All that may be the name of a record or an entity. Too many do no harm."""

    names: pl.Series
    records: pl.Series
    """Lasting numbers."""

    @classmethod
    def of(cls, judgements: Judgements, table: Table | None = None) -> "Mentions":
        judged = [f[c] for f in vars(judgements).values() for c in ("left", "right", "record") if c in f]
        cells = table.frame.get_columns() if table else []
        names = pl.concat([pl.Series(dtype=pl.String), *cells, *(c for c in judged if c.dtype == pl.String)])
        found = [names, names := names.drop_nulls().str.strip_chars().unique()]
        while len(names := names.str.extract("(?s):(.*)").drop_nulls()):
            found.append(names)
        keys = [c.cast(pl.UInt32, strict=False) for c in cells if c.name.lower().endswith("key")]
        records = pl.concat([pl.Series(dtype=pl.UInt32), *keys, *(c for c in judged if c.dtype == pl.UInt32)])
        return cls(pl.concat(found).drop_nulls().unique(), records.drop_nulls().unique())

    def __bool__(self) -> bool:
        return bool(len(self.names) or len(self.records))

    @property
    def rows(self) -> pl.Expr:
        return pl.col("id").is_in(self.names.implode()) | pl.col("record").is_in(self.records.implode())

    @property
    def entities(self) -> pl.Series:
        return self.names.to_frame("entity").select(number_of(pl.col("entity"))).to_series().drop_nulls()

    def departed(self, departed: pl.DataFrame) -> pl.DataFrame:
        named = pl.col("digest").is_in(digests(self.names if len(departed) else self.names.clear()).implode())
        return departed.filter(named | pl.col("record").is_in(self.records.implode()))


def excerpt(
    head: State, states: Spread[State], mentions: Mentions, shown: Callable[[State], pl.Series] | None = None
) -> State:
    """`head` with the entities that are mentioned, those that are `shown` of each batch, and a few more."""
    retired = Ledger().changes
    if head.linked and len(named := mentions.entities):
        wanted = (pl.col("change") == "merged") & pl.col("entity").is_in(named.implode())
        retired = states.stack(lambda own: own.need_linked().ledger.changes.filter(wanted))

    def cut(own: State) -> Frames:
        more = [shown(own)] if shown else []
        if own.linked is None:
            return _of_claims(own, mentions.names, more)
        return _of_records(own, mentions, [mentions.entities, retired["successor"], *more])

    parts = states.collect(cut)
    frames = {name: pl.concat([part[name] for part in parts], how="diagonal_relaxed") for name in parts[0]}
    head, values = replace(head, claims=frames.get("claims"), keys=frames.get("keys")), frames.get("values")
    if head.linked:
        head = replace(head, linked=_linked(frames, head.linked, retired))
        ids = head.need_linked().ledger.clusters["entity"]
        values = None if values is None else values.with_columns(entity=_places(ids, values["entity"]))
    if head.fusion and values is not None:
        head = replace(head, fusion=replace(head.fusion, values=values.sort("attribute", "entity")))
    return head


def _of_claims(own: State, names: pl.Series, shown: Sequence[pl.Series]) -> Frames:
    """With a claim of each attribute, so that a person may name any."""
    claims = own.need_claims()
    entities = claims["entity"].unique() if len(names) else names
    meant = entities.filter(loosely(entities).is_in(loosely(names).implode()))
    wanted = pl.col("entity").is_in(pl.concat([meant, *shown]).implode())
    claims = claims.filter(wanted | pl.col("attribute").is_first_distinct())
    frames = {"keys": own.keys, "values": own.fusion.values if own.fusion else None}
    found = {name: frame.filter(wanted) for name, frame in frames.items() if frame is not None}
    return found | {"claims": claims.filter(pl.int_range(pl.len()).over("entity", "attribute") < MOST_ROWS)}


def _of_records(own: State, mentions: Mentions, ids: Sequence[pl.Series]) -> Frames:
    """Frames in which records are known by their lasting numbers, and entities by their ids."""
    linked = own.need_linked()
    rows = stored_rows(own).with_columns(confidence=linked.linkage.confidence)
    entities = pl.concat([rows["before"].head(1), rows.filter(mentions.rows)["before"], *ids])
    rows = rows.filter(pl.col("before").is_in(entities.implode()))
    rows = rows.filter(mentions.rows | (pl.col("record").rank().over("before") <= MOST_ROWS))
    record, pairs = linked.ledger.present["record"], linked.linkage.pairs
    pairs = pairs.with_columns(record.gather(pairs[side]).alias(side) for side in PAIR)
    frames = {
        "rows": rows,
        "pairs": pairs.filter(pl.all_horizontal(pl.col(PAIR).is_in(rows["record"].implode()))),
        "departed": mentions.departed(linked.ledger.departed),
    }
    if own.fusion:
        values = own.fusion.values.with_columns(linked.ledger.clusters["entity"].gather(own.fusion.values["entity"]))
        frames["values"] = values.filter(pl.col("entity").is_in(entities.implode()))
    return frames


def _linked(frames: Frames, like: Linked, retired: pl.DataFrame) -> Linked:
    rows, pairs = frames["rows"].sort("record"), frames["pairs"]
    linked = linked_of(rows, sources_of(like.records.keys), Ledger(departed=frames["departed"], changes=retired), like)
    pairs = pairs.with_columns(_places(rows["record"], pairs[side]).alias(side) for side in PAIR)
    return replace(linked, linkage=replace(linked.linkage, confidence=rows["confidence"].to_numpy(), pairs=pairs))


def _places(ordered: pl.Series, values: pl.Series) -> pl.Series:
    return pl.Series(np.searchsorted(ordered.to_numpy(), values.to_numpy()), dtype=pl.UInt32)
