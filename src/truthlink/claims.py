"""The claims of a `fuse` result: from long tables, or from wide ones that share a key."""

from dataclasses import replace

import polars as pl

from truthlink import schema
from truthlink.config import overlay, settings_of, spelled_out
from truthlink.errors import InputError
from truthlink.lasting.state import State
from truthlink.request import Request


def gather_claims(old: State, request: Request) -> State:
    """A state with the request's claims. For `add` they follow the stored ones; if none is new, that state is `old`."""
    settings = request.settings_after(old)
    if settings.key:
        parts = [schema.keyed_claims(request.tables, list(settings.key), settings)]
    else:
        parts = [schema.claims(table, settings) for table in request.tables.values()]
    frames, keys = [part.frame for part in parts], [part.keys for part in parts if part.keys is not None]
    inferred = [part.settings for part in parts]
    if request.command == "add":
        stored, batch = old.need_claims(), stacked(frames)
        frames = [stored, _news(stored, batch)]
        if frames[1].is_empty():
            return old
        keys, inferred = [*([] if old.keys is None else [old.keys]), *keys], [old.settings, *inferred]
    notes = [note for part in parts for note in part.notes]
    notes += overlap_notes([overlap for part in parts for overlap in part.overlap])
    return replace(
        request.begin(old),
        settings=settings_of(overlay(*map(spelled_out, inferred))),
        claims=stacked(frames),
        keys=pl.concat(keys, how="diagonal_relaxed").unique("entity", maintain_order=True) if keys else None,
        notes=(*request.notes, *notes),
    )


def overlap_notes(overlaps: list[schema.Overlap]) -> list[str]:
    if overlaps and all(overlap.shared == overlap.keys for overlap in overlaps):
        return ["Every key is in at least two sources."]
    return [
        f"{overlap.source} shares {overlap.shared:,} of its {overlap.keys:,} keys with another source"
        + (f"; not {', '.join(overlap.examples)}." if overlap.examples else ".")
        for overlap in overlaps
    ]


def stacked(frames: list[pl.DataFrame]) -> pl.DataFrame:
    if len({frame.schema["time"].is_temporal() for frame in frames if "time" in frame}) > 1:
        raise InputError("some of these claims are timed by dates and others by numbers; use one kind of time")
    return pl.concat(frames, how="diagonal_relaxed")


def _news(stored: pl.DataFrame, batch: pl.DataFrame) -> pl.DataFrame:
    """The claims of a batch that are not just what their source said last, of that item and at that time."""
    both = stacked([stored.with_columns(new=False), batch.with_columns(new=True)])
    claim = [name for name in ("entity", "attribute", "source", "time") if name in both]
    said, saying = (both.filter(new=new).unique(claim, keep="last", maintain_order=True) for new in (False, True))
    return saying.join(said, on=[*claim, "value"], how="anti", nulls_equal=True, maintain_order="left").drop("new")
