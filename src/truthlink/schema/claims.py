"""A long table of claims, with each source's numbers and dates in the form that fusion reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import polars as pl

from truthlink.arrays import in_parallel
from truthlink.errors import InputError
from truthlink.io import Table, listed, loosely, stripped
from truthlink.schema.claim_values import ValueFormats, read_times, read_values
from truthlink.schema.column_config import unknown_column
from truthlink.schema.sample import ROWS
from truthlink.settings import Settings

ONLY_ATTRIBUTE = "value"


@dataclass(frozen=True)
class Overlap:
    """How one source's keys meet those of the others."""

    source: str
    keys: int
    shared: int
    """Keys that some other source has too."""
    examples: tuple[str, ...]
    """A few keys that found no partner."""


@dataclass(frozen=True)
class Claims:
    """What fusion needs, and what the summary says about it."""

    frame: pl.DataFrame
    """`entity, attribute, source, value, clean` and perhaps `time`, in the order of the input."""
    settings: Settings
    notes: tuple[str, ...] = ()
    keys: pl.DataFrame | None = None
    """For tables that share a key: `entity`, and the columns of the key."""
    overlap: tuple[Overlap, ...] = ()
    spellings: ValueFormats = field(default_factory=dict)


def claims(table: Table, settings: Settings, sample: ValueFormats | None = None) -> Claims:
    """Read the columns entity, source and value and, if they are there, attribute and time.

    A batch of a larger table is spelled as its `sample` was, and need not have every attribute, or any claim.
    """
    time = table.header(settings.time) if settings.time else table.find("time")
    headers = {"source": table.header(settings.source_column or "source")} | ({"time": time} if time else {})
    frame, table, notes = _long(table, headers)
    read = {*headers.values(), *map(table.find, ("entity", "attribute", "value"))}
    if unread := [header for header in table.frame.columns if header not in read]:
        notes += (f"did not read {listed(unread, 5)}" + ("" if time else "; --time names the column of times"),)
    attributes = set(frame["attribute"].unique()) if settings.columns else set()
    for name, column in settings.columns.items():
        if sample is None and name not in attributes and name != time and not table.find(name) and not column.reason:
            raise unknown_column(name, {"": replace(table, frame=pl.DataFrame(schema=sorted(attributes)))})
        if column.role == "ignore":
            frame, table = _keep(frame, table, frame["attribute"] != name)
    spellings = dict(sample or {})
    frame, settings, said = read_values(frame, settings, table, spellings)
    if frame.is_empty() and sample is None:
        raise InputError(f"{table.origin} has no claims: every value is blank or ignored. Give at least one.")
    if time:
        times, settings = read_times(frame["time"].alias(time), frame["source"], settings, table)
        frame = frame.drop("time").with_columns(time=times)
    return Claims(frame, settings, notes + said + _near_twins(frame["entity"]), spellings=spellings)


def known(table: Table, settings: Settings, claimed: pl.DataFrame | None = None) -> pl.DataFrame:
    """True values, as `entity, attribute, value, clean`. They are spelled as the source "known".

    Each entity and attribute is named as in the claims, if these are given.
    """
    frame, table, _ = _long(table, {})
    frame = frame.with_columns(
        stripped(frame[name]) if claimed is None else _spelled_as(frame[name], claimed[name])
        for name in ("entity", "attribute")
    )
    frame, _, _ = read_values(frame.with_columns(source=pl.lit("known")), settings, table, {})
    return frame.drop("source")


def _spelled_as(names: pl.Series, theirs: pl.Series) -> pl.Series:
    """Each name that they lack becomes the one of theirs which differs from it only in form, if there is just one."""
    theirs = theirs.unique().cast(pl.String)
    lacking = ~names.is_in(theirs.implode())
    if not lacking.any():
        return names
    forms = loosely(theirs)
    alone = forms.is_unique()
    meant = loosely(names).replace_strict(forms.filter(alone), theirs.filter(alone), default=None)
    return meant.zip_with(lacking & meant.is_not_null(), names)


def _near_twins(entities: pl.Series) -> tuple[str, ...]:
    """A note if some of the first entities differ only in form, since they are kept exactly as they came."""
    seen = entities.head(ROWS).unique().sort()
    forms = loosely(seen)
    if forms.is_unique().all():
        return ()
    twins = seen.filter(forms == forms.filter(forms.is_duplicated())[0])
    return (f"the entities {listed(twins, 3)} differ only in case, spacing or form, and are kept apart",)


def _long(table: Table, headers: Mapping[str, str]) -> tuple[pl.DataFrame, Table, tuple[str, ...]]:
    """The rows that have a value, under the standard names; the same rows of the table; and a note of the rest."""
    attribute = table.find("attribute")
    trimmed = {**headers, "value": table.header("value")}
    frame = pl.DataFrame(
        {
            "entity": table.frame[table.header("entity")],
            "attribute": table.frame[attribute] if attribute else pl.repeat(ONLY_ATTRIBUTE, len(table), eager=True),
            **dict(zip(trimmed, in_parallel(stripped, map(table.frame.get_column, trimmed.values())), strict=True)),
        }
    )
    blanks = frame["value"].null_count()
    if blanks:
        frame, table = _keep(frame, table, frame["value"].is_not_null())
    for name in ("entity", "attribute", "source"):
        if name in frame.columns and frame[name].has_nulls():
            row = frame[name].is_null().arg_true()[0]
            raise InputError(f"{table.place(row)}: there is a value, but no {name}. Fill it in, or remove the row.")
    return frame, table, (f"skipped {blanks:,} rows with no value",) if blanks else ()


def _keep(frame: pl.DataFrame, table: Table, wanted: pl.Series) -> tuple[pl.DataFrame, Table]:
    return frame.filter(wanted), table.take(wanted.arg_true())
