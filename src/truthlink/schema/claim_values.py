"""Numbers, dates and placeholders among claims, where each of very many sources may have its own spelling.

Each value is read both ways. Where the readings differ, the source's choice comes from the settings, its other values,
what others claim of the same entities, or the custom of the whole table, in that order.
"""

from dataclasses import replace

import polars as pl

from truthlink.errors import InputError
from truthlink.fields import dates, numbers, placeholders, recognise
from truthlink.fields.text import blank
from truthlink.io import Table
from truthlink.schema.formats import DATES, NUMBERS, ValueFormat, given_choice, nearer, position, question, verdict
from truthlink.schema.sample import FEW, by_content
from truthlink.settings import Column, Settings

_DIGIT_LED = r"^(?:[^A-Za-z]*[0-9]|[A-Za-z]{2,9}[.,]* +[0-9]|[A-Za-z]{3,9},? [A-Za-z]{3,9}\.? +[0-9]|[A-Z]{1,2}\$)"
"""What a number or a date may start like."""
_GROUPED = r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}$"
_SHOWS = {
    # For dates and then numbers: the values that show the day first or a decimal comma, and those that show otherwise.
    True: (r"^\D*(?:1[3-9]|2\d|3[01])[-/. ]+\d\d?[-/. ]", r"^\D*\d\d?[-/. ]+(?:1[3-9]|2\d|3[01])[-/. ]"),
    False: (
        r",(?:\d\d?|\d{4,})(?:\D|$)|(?:^\D*0|\d{4}|\.\d{3}),\d|\.\d{3}\.\d{3}",
        r"\.(?:\d\d?|\d{4,})(?:\D|$)|(?:^\D*0|\d{4}|,\d{3})\.\d|,\d{3},\d{3}",
    ),
}
_FILLERS = [digit * length for digit in "09" for length in range(5, 12)] + ["1234567890", "19000101", "99991231"]
"""Plain numbers that are placeholders among postcodes, phones or dates."""
_RECORDED = 50
"""The choices of up to so many sources are written to the settings."""
_LABELS = 12
ValueFormats = dict[str, tuple[ValueFormat, Column]]
"""For each attribute that is not plain, how it is spelled, and the choices of all its sources."""


def read_values(
    frame: pl.DataFrame, settings: Settings, table: Table, spellings: ValueFormats
) -> tuple[pl.DataFrame, Settings, tuple[str, ...]]:
    """Make the dates in `value` ISO, and add `clean`. `table` has the same rows, for messages.

    `spellings` is followed where it has an attribute, and filled in where it has not.
    """
    typed, clean = frame["value"].clone(), frame["value"].clone()
    columns, notes = dict(settings.columns), []
    names = [*_in_need(frame, settings, table), *spellings]
    needy = frame.with_row_index("row").filter(pl.col("attribute").is_in(names)) if names else frame.clear()
    for (name,), claims in sorted(needy.partition_by("attribute", as_dict=True).items()):
        column = columns.get(name, Column())
        spelling, settled = spellings.get(name) or (_spelling(claims["value"].alias(name), column), column)
        ours, choices = _respell(claims, name, spelling, settled, table)
        spellings[name] = spelling, _record(settled, spelling, choices, most=len(choices))
        if spelling.date:
            typed.scatter(claims["row"], ours)
            ours = spelling.clean(ours)
        clean.scatter(claims["row"], ours)
        if choices:
            columns[name] = _record(column, spelling, choices)
            notes.append(_note(name, spelling, choices))
    return frame.with_columns(value=typed, clean=clean), replace(settings, columns=columns), tuple(notes[:20])


def read_times(times: pl.Series, sources: pl.Series, settings: Settings, table: Table) -> tuple[pl.Series, Settings]:
    """Times that sort: plain numbers, or else moments in UTC."""
    name, column = times.name, settings.columns.get(times.name, Column())
    if (plain := _as_numbers(times)) is not None:
        return plain, settings
    spelling = ValueFormat("date", date=dates.infer(by_content(times.drop_nulls())))
    claims = pl.DataFrame({"source": sources, "value": placeholders.clear(times)}).with_row_index("row")
    iso, choices = _respell(claims, name, spelling, column, table)
    if choices:
        settings = replace(settings, columns={**settings.columns, name: _record(column, spelling, choices)})
    return moments(iso.alias(name), table), settings


def moments(iso: pl.Series, table: Table) -> pl.Series:
    """ISO dates or times as moments, or plain numbers as they are. Anything else is refused."""
    if (plain := _as_numbers(iso)) is not None:
        return plain
    distinct = iso.drop_nulls().unique()
    full = distinct.str.replace(r"^(\d{4})$", "${1}-01").str.replace(r"^(\d{4}-\d\d)$", "${1}-01")
    full = full.str.replace(r"^(\d\d:\d\d)$", "${1}:00").str.replace(r"^(\d\d:)", "1970-01-01T${1}")
    full = full.str.replace(r"^(.{10})$", "${1}T00:00:00").str.replace(r"(T[0-9:.]+)Z?$", "${1}+00:00")
    read = full.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f%#z", time_unit="us", strict=False).dt.replace_time_zone(None)
    times = iso.replace_strict(distinct, read, default=None, return_dtype=pl.Datetime("us"))
    if times.null_count() > iso.null_count():
        row = (times.is_null() & iso.is_not_null()).arg_true()[0]
        raise InputError(
            f'{table.place(row)}: "{iso[row][:60]}" under "{iso.name}" is not a time. '
            "Write all times as dates, such as 2024-05-31 14:00, or all as numbers."
        )
    return times


def _as_numbers(times: pl.Series) -> pl.Series | None:
    plain = times.cast(pl.Float64, strict=False)
    return plain.fill_nan(None) if plain.null_count() == times.null_count() else None


def _in_need(frame: pl.DataFrame, settings: Settings, table: Table) -> list[str]:
    """The attributes that may hold anything but plain numbers and plain words. Most tables have none."""
    values = frame["value"]
    names: set[str] = set()
    # Labels are few and numbers are many, so each is spared the work that only the other needs.
    seen = values.unique() if values.head(10 * FEW).n_unique() < FEW else values
    number = seen.cast(pl.Float64, strict=False)
    words = seen.filter(~number.is_finite().fill_null(False)).unique()
    real = placeholders.clear(placeholders.clear(words, "email"), "street")  # Other kinds' own come with digits.
    extremes = seen.filter((number == 0) | (number >= 99_999))
    odd = words.filter(words.str.contains(_DIGIT_LED) | real.is_null()).append(
        extremes.filter(extremes.is_in(_FILLERS))
    )
    if len(odd):
        names |= set(frame["attribute"].filter(values.is_in(odd.implode())).unique())
    # 1.234 may be 1234 only if other claims are so large, or the file is of a kind that has decimal commas.
    thousands = table.decimal_comma or (number.abs() >= 1000).any()
    if thousands and (seen.cast(pl.Binary).bin.get(-4, null_on_oob=True) == ord(".")).any():
        value = pl.col("value")
        dotted = frame.lazy().filter(value.str.contains(".", literal=True))
        grouped = dotted.group_by("attribute", "source").agg(value.str.contains(_GROUPED).all())
        names |= set(grouped.filter("value").collect(engine="streaming")["attribute"])
    return sorted(names | {name for name, c in settings.columns.items() if c.kind in DATES or c.decimal_comma})


def _spelling(values: pl.Series, column: Column) -> ValueFormat:
    """Whether an attribute holds dates, numbers or words."""
    sample = by_content(values)
    kind = column.kind or recognise(sample.to_frame())[values.name].kind
    if kind in DATES or not column.kind:
        style = dates.infer(sample, births=kind == "birth_date")
        if kind in DATES or style.share > 0.5:
            return ValueFormat(kind if kind in DATES else "date", date=style)
    if kind in NUMBERS or not (column.kind or kind in ("phone", "postcode")):
        number = numbers.infer(sample)
        if column.kind or number.share > 0.5:
            return ValueFormat("amount", number=number)
    # Among a few labels, "none" is one of them: no rain, no allergy.
    labels = {"none", "None", "NONE", "nil"} if len(sample) <= _LABELS and len(values) >= FEW // 50 else set()
    return ValueFormat(kind, placeholders.infer(sample, kind) | labels)


def _respell(
    claims: pl.DataFrame, name: str, spelling: ValueFormat, column: Column, table: Table
) -> tuple[pl.Series, dict[str, bool]]:
    """ISO dates, or clean numbers or words; and the choice of each source that needed one."""
    values = claims["value"]
    if not (spelling.date or spelling.number):
        return spelling.clean(values), {}
    either = [spelling.choose(choice) for choice in (True, False)]
    readings = _readings(values.unique(), either)
    if not readings["doubtful"].any():
        return values.replace_strict(readings["value"], readings["no"]), {}
    claims = claims.join(readings, on="value", how="left", maintain_order="left")
    sources = claims["source"].filter(claims["doubtful"]).unique().sort()
    given = column.day_first if spelling.date else column.decimal_comma
    wished = pl.Series([given_choice(given, source) for source in sources], dtype=pl.Boolean)
    choices = sources.to_frame().with_columns(choice=wished)
    own = claims.select("source", "vote")
    choices = _fill(choices, own)
    if "entity" in claims.columns and choices["choice"].has_nulls():
        choices = _fill(choices, _votes_of_others(claims, choices))
    custom = _custom(own, spelling, table)
    if custom is None and choices["choice"].has_nulls():
        source = choices.filter(pl.col("choice").is_null())["source"][0]
        first = claims.filter(pl.col("doubtful") & (pl.col("source") == source)).row(0, named=True)
        raise question(table.place(first["row"]), name, source, first["value"], date=bool(spelling.date))
    choices = choices if custom is None else choices.fill_null(custom)
    chosen = claims["source"].is_in(choices.filter("choice")["source"].implode())
    return claims["yes"].zip_with((chosen & claims["doubtful"]).fill_null(False), claims["no"]), dict(choices.rows())


def _readings(values: pl.Series, either: list[ValueFormat]) -> pl.DataFrame:
    """Distinct values read both ways, as text and on a scale; whether the two differ; and which way each shows."""
    dated = either[0].date is not None
    yes, no = (its.typed(values) if dated else its.clean(values) for its in either)
    at_yes, at_no = (position(text, date=dated) for text in (yes, no))
    shows_yes, shows_no = (values.str.contains(pattern).cast(pl.Int8) for pattern in _SHOWS[dated])
    doubtful = (at_yes != at_no).fill_null(False)
    return values.to_frame().with_columns(
        yes=yes, no=no, at_yes=at_yes, at_no=at_no, doubtful=doubtful, vote=shows_yes - shows_no
    )


def _fill(choices: pl.DataFrame, votes: pl.DataFrame) -> pl.DataFrame:
    """Give the sources that have no choice yet the verdict of their votes."""
    verdicts = votes.group_by("source").agg(verdict=verdict(pl.col("vote")))
    joined = choices.join(verdicts, on="source", how="left", maintain_order="left")
    return joined.select("source", choice=pl.coalesce("choice", "verdict"))


def _votes_of_others(claims: pl.DataFrame, choices: pl.DataFrame) -> pl.DataFrame:
    """For each claim in doubt, which reading is nearer to the settled claims on its entity."""
    yes, no = claims["at_yes"], claims["at_no"]
    choice = claims.select("source").join(choices, on="source", how="left", maintain_order="left")["choice"]
    settled = blank(yes.zip_with(choice.fill_null(False), no), claims["doubtful"] & choice.is_null())
    known = claims.select("entity", known=settled).select(pl.col("known").median().over("entity")).to_series()
    return claims.select("source", vote=nearer(yes, no, known))


def _custom(own: pl.DataFrame, spelling: ValueFormat, table: Table) -> bool | None:
    """The choice of the table as a whole, if all of it that shows one shows the same."""
    shown = set(own["vote"].drop_nulls().unique()) - {0}
    if len(shown) == 1:
        return bool(shown.pop() > 0)
    if spelling.date:
        return spelling.choice if not shown and spelling.date.settled else None
    return None if table.decimal_comma else False


def _record(column: Column, spelling: ValueFormat, choices: dict[str, bool], most: int = _RECORDED) -> Column:
    if len(choices) > most:
        return column
    if spelling.date:
        return replace(column, day_first={**column.day_first, **choices})
    return replace(column, decimal_comma={**column.decimal_comma, **choices})


def _note(name: str, spelling: ValueFormat, choices: dict[str, bool]) -> str:
    ways = (
        ("with the day first", "with the month first")
        if spelling.date
        else ("with a decimal comma", "with a decimal point")
    )
    groups = {
        way: [s for s, c in choices.items() if c == choice] for way, choice in zip(ways, (True, False), strict=True)
    }
    said = (
        f"{way} in {', '.join(its) if len(its) < 4 else f'{len(its):,} sources'}" for way, its in groups.items() if its
    )
    return f'read "{name}" ' + " and ".join(said)
