"""Pieces to records or claims: intake infers from the samples, and each piece is then read as they were."""

from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import replace

import polars as pl

from truthlink import schema
from truthlink.claims import gather_claims, overlap_notes, stacked
from truthlink.io import Table, stripped
from truthlink.io.table import row_number
from truthlink.lasting.roll import call_roll
from truthlink.lasting.state import State
from truthlink.records import Records
from truthlink.request import Request
from truthlink.schema.keyed import claims_by_key, key_form, without_ids
from truthlink.settings import Settings
from truthlink.spark.profiling import Profile
from truthlink.spark.reading import Piece
from truthlink.spark.rows import as_rows, records_of
from truthlink.spark.spread import Spread

Asking = Callable[[list[Table]], Request]
"""The command's request, with these samples for its tables."""


def take_records(old: State, profile: Profile, asking: Asking) -> tuple[Spread[pl.DataFrame], Settings, Request]:
    """Rows whose `record` is their position, and the settings with all that was inferred.

    A sample cannot show that ids are sound. Rows that show otherwise join it, and intake then refuses them or looks
    for other ids, as it would on one machine.
    """
    faulty: list[int] = []
    while True:
        request = asking(profile.samples(faulty))
        plan, _ = schema.plan_sources(request.tables, request.settings_after(old))
        if not (found := set(_faulty_ids(profile, request, plan.settings)) - set(faulty)):
            return _rows(profile, request, plan), plan.settings, request
        faulty += found


def take_claims(old: State, profile: Profile, asking: Asking) -> tuple[State, Spread[State], Request]:
    """A state with the claims of a sample, and one in each bucket with all the claims of some entities."""
    request = asking(profile.samples())
    head, settings = gather_claims(old, request), request.settings_after(old)
    claims, notes = (_keyed if settings.key else _long)(profile, request, settings)
    head = replace(head, notes=(*request.notes, *notes))
    blank = replace(head, claims=None, keys=None)
    return head, claims.map(lambda own: replace(blank, claims=own.frame, keys=own.keys)), request


def _sources(piece: Piece, names: list[str], settings: Settings) -> Iterator[tuple[str, Table, pl.Series, pl.Series]]:
    """Each source in a piece, with its rows, their ids and their positions in the input."""
    whole, column = {names[piece.input]: piece.table}, settings.source_column
    split = column and len(piece.table) and piece.table.find(column)
    for source, table in (schema.split_sources(whole, settings) if split else whole).items():
        if len(table):
            position, header = table.positions.cast(pl.Int64) + piece.start, settings.sources[source].id
            yield source, table, stripped(table.frame[header]) if header else (position + 1).cast(pl.String), position


def _faulty_ids(profile: Profile, request: Request, settings: Settings) -> list[int]:
    """The positions of some blank and repeated ids."""
    names, starts = [each.name for each in request.inputs], profile.starts

    def keys(piece: Piece) -> pl.DataFrame:
        found = [
            pl.DataFrame(schema={"source": pl.String, "key": pl.UInt64, "position": pl.Int64, "blank": pl.Boolean})
        ]
        for source, _, ids, position in _sources(piece, names, settings):
            key, position = (source + ":" + ids).hash(), position + starts[piece.input]
            own = pl.DataFrame({"source": source, "key": key, "position": position, "blank": ids.is_null()})
            found.append(own.filter(pl.col("key").is_first_distinct() | pl.col("key").is_last_distinct()))
        return pl.concat(found)

    def faults(met: pl.DataFrame) -> pl.DataFrame:
        faulty = met.filter(pl.col("blank") | pl.col("key").is_duplicated())
        return faulty.sort("key", "position").group_by("source").head(2)

    if not any(source.id for source in settings.sources.values()):
        return []
    return profile.pieces.map(keys).send("key").stack(faults)["position"].to_list()


def _rows(profile: Profile, request: Request, plan: schema.Plan) -> Spread[pl.DataFrame]:
    names, starts = [each.name for each in request.inputs], profile.starts

    def read(source: str, table: Table, ids: pl.Series, position: pl.Series) -> pl.DataFrame:
        keys = ids.to_frame("id").select(source=pl.lit(source), id="id")
        roll = call_roll(State("run"), Records(keys, *plan.apply(source, table.frame)), plan.settings, force=False)
        return as_rows(roll).with_columns(record=position.cast(pl.UInt32))

    source, table = next(iter(request.tables.items()))
    nothing = read(source, Table(table.frame.clear(), ""), pl.Series(dtype=pl.String), pl.Series(dtype=pl.Int64))

    def rows(piece: Piece) -> pl.DataFrame:
        found = pl.concat([nothing, *(read(*each) for each in _sources(piece, names, plan.settings))])
        return found.with_columns(pl.col("record") + starts[piece.input])

    return profile.pieces.map(rows)


def _long(profile: Profile, request: Request, settings: Settings) -> tuple[Spread[schema.Claims], list[str]]:
    samples = [table.take(table.pick("value")["value"].is_not_null().arg_true()) for table in request.tables.values()]
    found, empty = [schema.claims(table, settings) for table in samples], profile.empty
    lessons = [(claims.settings, claims.spellings) for claims in found]

    def address(piece: Piece) -> tuple[pl.DataFrame, ...]:
        """A frame for each input, since their headers may differ."""
        tables = [piece.table if n == piece.input else table for n, table in enumerate(empty)]
        frames = [
            pl.DataFrame({"cells": t.frame.to_struct(), "to": t.frame[t.header("entity")].hash()}) for t in tables
        ]
        return tuple(frame.with_row_index("row", piece.start) for frame in frames)

    def read(arrivals: tuple[pl.DataFrame, ...]) -> schema.Claims:
        frames = []
        for rows, table, lesson in zip(arrivals, empty, lessons, strict=True):
            rows = rows.sort("row")
            table = replace(table, frame=rows["cells"].struct.unnest(), taken=rows["row"], locate=row_number)
            frames.append(schema.claims(table, *lesson).frame)
        return schema.Claims(stacked([frame for frame in frames if len(frame)] or frames[:1]), settings)

    filled = [profile.columns.filter(input=n, header=table.header("value"))["filled"] for n, table in enumerate(empty)]
    blanks = sum(profile.sizes) - pl.concat(filled).sum()
    notes = [f"skipped {blanks:,} rows with no value"] if blanks else []
    return profile.pieces.map(address).send().map(read).keep(), notes + [note for each in found for note in each.notes]


def _keyed(profile: Profile, request: Request, settings: Settings) -> tuple[Spread[schema.Claims], list[str]]:
    plan, _ = schema.plan_sources(request.tables, without_ids(settings), key=settings.key)
    keys = schema.keyed_claims(request.tables, settings.key, settings).keys
    assert keys is not None
    names, sources, starts, empty = keys.columns[1:], list(request.tables), profile.starts, profile.empty

    def read(rows: pl.DataFrame) -> schema.Claims:
        def locate(row: int) -> str:
            input = bisect(starts, position := rows["record"][row]) - 1
            return f"{empty[input].origin}, {row_number(position - starts[input])}"

        rows = rows.sort("record")
        return claims_by_key(records_of(rows, sources), names, plan.settings, Table(rows, "", locate=locate))

    def address(rows: pl.DataFrame) -> pl.DataFrame:
        forms = [key_form(rows["typed"].struct[name], plan.settings.columns[name].kind) for name in names]
        return rows.with_columns(to=pl.DataFrame(forms).hash_rows())

    claims = _rows(profile, request, plan).map(address).send().map(read).keep()
    overlaps = [each for some in claims.collect(lambda own: own.overlap) for each in some]
    by_source = ([each for each in overlaps if each.source == source] for source in sources)
    return claims, overlap_notes([_added(own) for own in by_source if own])


def _added(overlaps: list[schema.Overlap]) -> schema.Overlap:
    keys, shared = sum(each.keys for each in overlaps), sum(each.shared for each in overlaps)
    examples = sorted(key for each in overlaps for key in each.examples)
    return schema.Overlap(overlaps[0].source, keys, shared, tuple(examples[:3]))
