"""A person's word on values: overrides, which replace what fusion chose, and known values, which it learns from."""

from dataclasses import replace

import polars as pl

from truthlink import schema
from truthlink.errors import InputError
from truthlink.fields import dates
from truthlink.fusion import Fusion
from truthlink.io import Table
from truthlink.lasting.decisions import words_in
from truthlink.lasting.entity_ids import follow, number_of
from truthlink.lasting.record_names import Place, find_records, need_records, records_in, rows_of
from truthlink.lasting.state import Judgements, State
from truthlink.settings import Settings

ITEM = ["entity", "attribute"]
CELL = ["record", "attribute"]
DOUBT = "a source changed this value, so its override waits for review"


def with_overrides(state: State, table: Table) -> Judgements:
    """Add a file's overrides, each in place of any earlier one on that value. A blank value blanks the golden one."""
    given = table.pick(*CELL, "value")
    if state.linked and table.find("record_key"):
        records = records_in(table, "record", state.linked.records.keys, state.linked.ledger)
    else:
        records = anchors(state, given["record"], table.place)
    given = given.with_columns(
        record=records,
        attribute=attributes_of(state, given["attribute"], table.place),
        doubted=False,
        forget=words_in(table, ("keep", "forget")).eq_missing("forget") if table.find("decision") else False,
    )
    given = _with_iso_dates(given.unique(CELL, keep="last", maintain_order=True), state.settings)
    old = state.judgements.overrides.cast({"record": records.dtype})
    earlier = located(state, old).join(located(state, given), on=ITEM, how="semi")
    kept = old.join(pl.concat([earlier.select(CELL), given.select(CELL)]), on=CELL, how="anti", maintain_order="left")
    return replace(state.judgements, overrides=pl.concat([kept, given.filter(~pl.col("forget")).drop("forget")]))


def with_known(state: State, table: Table | None) -> Judgements:
    """Take a file's known values in place of any earlier ones."""
    if table is None:
        return state.judgements
    known = read_values(state, table)
    if state.linked and (lost := known.filter(pl.col("record").is_null())).height:
        raise InputError(
            f'{table.origin}: there is no entity or record "{lost["entity"][0]}";'
            " give an entity's id, or one of its records as source:id"
        )
    return replace(state.judgements, known=known.select(*CELL, "value"))


def read_values(state: State, table: Table) -> pl.DataFrame:
    """A table of true values, clean and `typed`. Its `record` is null where the `entity` is unknown."""
    given = schema.known(table, state.settings, state.claims).cast(pl.String)
    place: Place = lambda _: table.origin  # noqa: E731
    return given.select(
        "entity",
        record=anchors(state, given["entity"], place, strict=False),
        attribute=attributes_of(state, given["attribute"], place),
        value=pl.coalesce("clean", "value"),
        typed="value",
    )


def anchors(state: State, names: pl.Series, place: Place, *, strict: bool = True) -> pl.Series:
    """What a judgement on a value holds on to: a record, named itself or by its entity; after `fuse`, the entity."""
    if state.linked is None:
        if strict and (lost := ~names.is_in(state.need_claims()["entity"].unique().implode()).fill_null(False)).any():
            row = lost.arg_true()[0]
            raise InputError(f'{place(row)}: there is no entity "{names[row] or ""}"; name it as the values table does')
        return names
    keys, ledger = state.linked.records.keys, state.linked.ledger
    asked = names.to_frame("name").select(entity=follow(number_of(pl.col("name")), ledger.changes))
    eldest = (
        ledger.present.with_columns(state.linked.entity).join(asked, on="entity", how="semi").group_by("entity").min()
    )
    records = asked.join(eldest, on="entity", how="left", maintain_order="left")["record"]
    rest = records.is_null().arg_true()
    find = need_records if strict else find_records
    return records.scatter(rest, find(keys, ledger, names.gather(rest), lambda row: place(rest[row])))


def attributes_of(state: State, names: pl.Series, place: Place) -> pl.Series:
    """The attributes that a user means, by their own names or by any source's header."""
    if state.linked:
        attributes = state.linked.records.typed.columns
    else:
        attributes = state.need_claims()["attribute"].unique().cast(pl.String).sort().to_list()
    headers = {
        header.casefold(): name
        for name, column in state.settings.columns.items()
        for held in column.headers.values()
        if name in attributes and len(held) == 1
        for header in held
    }
    meant = headers | {name.casefold(): name for name in attributes}
    exact = pl.when(pl.col("name").is_in(attributes)).then("name")
    loose = pl.col("name").str.to_lowercase().replace_strict(meant, default=None, return_dtype=pl.String)
    found = names.to_frame("name").select(pl.coalesce(exact, loose)).to_series()
    if found.has_nulls():
        row = found.is_null().arg_true()[0]
        raise InputError(
            f'{place(row)}: there is no attribute "{names[row] or ""}"; the attributes are {", ".join(attributes[:30])}'
        )
    return found


def located(state: State, judged: pl.DataFrame) -> pl.DataFrame:
    """The judgements whose record is present, with their `entity` as fusion knows it."""
    if state.linked is None:
        return judged.with_columns(entity=pl.col("record").cast(pl.String))
    clusters = pl.Series(state.linked.linkage.entity).gather(rows_of(state.linked.ledger, judged["record"]))
    here = pl.col("entity").is_not_null() & pl.col("attribute").is_in(state.linked.records.typed.columns)
    return judged.with_columns(entity=clusters).filter(here)


def known_values(state: State) -> pl.DataFrame | None:
    """Known values as fusion takes them."""
    if state.judgements.known.is_empty():
        return None
    return located(state, state.judgements.known).unique(ITEM, keep="last", maintain_order=True).select(*ITEM, "value")


def standing(state: State) -> pl.DataFrame:
    """The latest override on each value."""
    return located(state, state.judgements.overrides).unique(ITEM, keep="last", maintain_order=True)


def revised(state: State) -> Judgements:
    """The judgements after this run's records.

    An override goes back to review if a source has changed that value, unless to echo it. A known value leaves with
    its record.
    """
    overrides, known = state.judgements.overrides, state.judgements.known
    if state.linked is None or overrides.height + known.height == 0:
        return state.judgements
    ledger = state.linked.ledger
    known = known.join(ledger.departed, on="record", how="anti", maintain_order="left")
    edits = located(state, ledger.edits.filter(~pl.col("echo"), run=len(state.runs)))
    hit = located(state, overrides).join(edits, on=ITEM, how="semi").select(*CELL, doubted=True)
    return replace(state.judgements, overrides=overrides.update(hit, on=CELL), known=known)


def overridden(state: State, fusion: Fusion) -> Fusion:
    """Fusion's values with the overrides in their places."""
    if state.judgements.overrides.is_empty():
        return fusion
    values = fusion.values
    overrides = standing(state).cast({name: values.schema[name] for name in ITEM}, strict=False).drop_nulls(ITEM)
    firm = overrides.filter(~pl.col("doubted")).select(
        *ITEM, "value", confidence=1.0, calibrated=False, sources=pl.lit("override")
    )
    values = values.update(overrides.filter("doubted").select(*ITEM, flag=pl.lit(DOUBT)), on=ITEM)
    values = pl.concat([values.join(firm, on=ITEM, how="anti"), firm], how="diagonal_relaxed")
    return replace(fusion, values=values.sort("attribute", "entity"))


def _with_iso_dates(given: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Dates as all golden dates are written, unless nothing shows which is the day and which the month."""
    values = given["value"].clone()
    for name, column in settings.columns.items():
        rows = (given["attribute"] == name).arg_true()
        if len(rows) and column.kind in ("date", "birth_date") and (style := dates.infer(values.gather(rows))).settled:
            values.scatter(rows, dates.to_iso(values.gather(rows), style))
    return given.with_columns(values)
