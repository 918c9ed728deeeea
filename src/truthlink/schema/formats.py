"""How one source spells one attribute: its dates, its decimal mark and its placeholders."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import polars as pl

from truthlink.config import EVERY_SOURCE
from truthlink.errors import InputError
from truthlink.fields import dates, numbers, placeholders
from truthlink.fields.dates import DateStyle
from truthlink.fields.numbers import NumberStyle
from truthlink.schema.sample import FEW

DATES = ("date", "birth_date")
NUMBERS = ("amount", "latitude", "longitude")
_ORDERED = {"d/m/y", "ddmmyyyy"}


@dataclass(frozen=True)
class ValueFormat:
    """All that is needed to read a row's value, whatever the other rows hold."""

    kind: str
    real: frozenset[str] | None = None
    """Words such as NA that are values here."""
    date: DateStyle | None = None
    number: NumberStyle | None = None

    def typed(self, values: pl.Series) -> pl.Series:
        """As typed, but for dates, which become ISO 8601."""
        return dates.to_iso(values, self.date) if self.date else values

    def clean(self, typed: pl.Series) -> pl.Series:
        """Without placeholders, and with numbers as `float` reads them."""
        values = placeholders.clear(typed, self.kind, self.real)
        return plain_numbers(values, self.number) if self.number else values

    @property
    def doubt(self) -> str | None:
        """A value that reads two ways, if nothing has settled which is meant."""
        style = self.date or self.number
        return style.example if style and not style.settled else None

    @property
    def choice(self) -> bool:
        """Whether days come first, or the decimal mark is a comma."""
        return self.date.day_first if self.date else bool(self.number and self.number.decimal == ",")

    def choose(self, choice: bool) -> "ValueFormat":
        if self.date:
            return replace(self, date=replace(self.date, day_first=choice, settled=True))
        if self.number:
            return replace(self, number=replace(self.number, decimal="," if choice else ".", settled=True))
        return self

    def reading(self, values: pl.Series) -> pl.Series:
        """The `position` of each value."""
        return position(self.clean(self.typed(values)), date=self.date is not None)

    def shows_choice(self, values: pl.Series) -> bool:
        """Whether the choice is one that these values have any need of."""
        if self.date:
            return bool(_ORDERED & set(self.date.spellings))
        return self.number is not None and bool(values.str.contains("[0-9][.,][0-9]").any())


def infer_spelling(sample: pl.Series, kind: str) -> ValueFormat:
    """From a source's first few values or, where these leave a doubt, from all of its sample."""
    values = sample.drop_nulls()
    spelling = ValueFormat(kind, placeholders.infer(values.head(FEW), kind))
    for seen in (values.head(FEW), values):
        if kind in DATES:
            spelling = replace(spelling, date=dates.infer(seen, births=kind == "birth_date"))
        elif kind in NUMBERS:
            spelling = replace(spelling, number=numbers.infer(seen))
        if not spelling.doubt:
            break
    return spelling


def plain_numbers(values: pl.Series, style: NumberStyle) -> pl.Series:
    """Respell each number that `float` would refuse or misread, and leave all else."""
    odd = values.cast(pl.Float64, strict=False).is_null() & values.is_not_null()
    rows = (odd | values.str.contains(".", literal=True) if style.decimal == "," else odd).arg_true()
    if rows.is_empty():
        return values
    typed = values.gather(rows)
    plain = numbers.parse(typed, style).cast(pl.String).str.strip_suffix(".0")
    return values.clone().scatter(rows, plain.fill_null(typed))


def position(clean: pl.Series, *, date: bool) -> pl.Series:
    """Values on a scale where near ones are near: days for dates, and much like a logarithm for numbers."""
    if date:
        return clean.str.head(10).str.to_date("%Y-%m-%d", strict=False).cast(pl.Int32).cast(pl.Float64)
    return clean.cast(pl.Float64, strict=False).arcsinh()


def nearer(yes: pl.Series, no: pl.Series, known: pl.Series) -> pl.Series:
    """Each value's vote: 1 if its reading `yes` is much nearer than `no` to what others say, -1 for the reverse."""
    to_yes, to_no = (yes - known).abs(), (no - known).abs()
    return ((4 * to_yes < to_no).cast(pl.Int64) - (4 * to_no < to_yes).cast(pl.Int64)).fill_null(0)


def verdict(votes: pl.Expr) -> pl.Expr:
    """True or false where three votes in four agree, and otherwise null."""
    yes, no = (votes > 0).sum(), (votes < 0).sum()
    return pl.when(yes > 3 * no).then(True).when(no > 3 * yes).then(False)


def question(place: str, attribute: str, source: str, value: str, *, date: bool) -> InputError:
    """Ask which reading is meant, and say where to put the answer."""
    key, doubt, meaning = (
        ("day_first", "whether the day or the month comes first", "the day")
        if date
        else ("decimal_comma", "whether the decimal mark is a comma or a point", "a comma")
    )
    return InputError(
        f'{place}: "{value}" under "{attribute}" reads two ways, and nothing shows {doubt}. Which is it? '
        f"Put this line in a file for --config, with true for {meaning} and otherwise false:\n"
        f"  columns.{_quoted(attribute)}.{key}.{_quoted(source)} = true"
    )


def _quoted(key: str) -> str:
    return '"' + key.replace("\\", "\\\\").replace('"', '\\"') + '"'


def given_choice(choices: Mapping[str, bool], source: str) -> bool | None:
    return choices.get(source, choices.get(EVERY_SOURCE))


Locate = Callable[[str, str, str], str]
"""Gives the place where a source first has a value under a header."""
