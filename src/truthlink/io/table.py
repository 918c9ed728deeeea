"""A table of text that remembers where each row came from."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import polars as pl

from truthlink.errors import InputError


def plain_header(header: str) -> str:
    """A header without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", header).casefold() or header


def listed(names: Iterable[str], most: int = 20) -> str:
    """Names in quotes, for a message."""
    quoted = [f'"{name[:60]}"' for name in names]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")


def row_number(position: int) -> str:
    return f"row {position + 1}"


@dataclass(frozen=True)
class Table:
    """What any file or frame becomes."""

    frame: pl.DataFrame
    """Text under distinct headers. Empty cells are null; the others are as typed, spaces included."""
    origin: str
    """The file or frame, as messages name it."""
    notes: tuple[str, ...] = ()
    """What reading had to decide, in words for the user."""
    locate: Callable[[int], str] = row_number
    """Where a row of the table, as it was read, stands in its origin."""
    taken: pl.Series | None = None
    """If this is part of the table that was read, the position there of each row."""
    decimal_comma: bool | None = None
    """What the format suggests of "1,234": typed cells have a decimal point, files with semicolons often a comma."""

    def __len__(self) -> int:
        return self.frame.height

    @property
    def positions(self) -> pl.Series:
        """Each row's position in the table that was read, from 0."""
        return pl.int_range(len(self), dtype=pl.UInt32, eager=True) if self.taken is None else self.taken

    def line(self, row: int) -> str:
        """Such as "line 12"."""
        return self.locate(row if self.taken is None else self.taken[row])

    def place(self, row: int) -> str:
        """Such as "crm.csv, line 12"."""
        return f"{self.origin}, {self.line(row)}".removeprefix(", ")

    def take(self, rows: pl.Series) -> "Table":
        """The given rows, which still know their places."""
        return replace(self, frame=self.frame[rows], taken=rows if self.taken is None else self.taken.gather(rows))

    def find(self, name: str) -> str | None:
        """The header that a user means by `name`, whatever its case and spacing."""
        if name in self.frame.columns:
            return name
        return next((header for header in self.frame.columns if plain_header(header) == plain_header(name)), None)

    def header(self, name: str) -> str:
        """As `find`, for a column that must be there."""
        header = self.find(name)
        if header is None:
            raise InputError(
                f'{self.origin} has no column "{name}". Its columns are {listed(self.frame.columns)}; '
                "rename one of them, or check the spelling."
            )
        return header

    def pick(self, *names: str) -> pl.DataFrame:
        """The named columns, under these names and without surrounding spaces."""
        return pl.DataFrame({name: stripped(self.frame[self.header(name)]) for name in names})


def loosely(names: pl.Series) -> pl.Series:
    """Names without what programs and hands change unseen: case, spacing, and how accents are encoded."""
    return names.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ").str.strip_chars()


def stripped(values: pl.Series) -> pl.Series:
    """Without surrounding spaces, and null where nothing is left.

    Stripping copies text, so it is kept to the few values that start or end with anything but visible ASCII.
    """
    first, last = (pl.first().bin.get(end, null_on_oob=True).is_between(33, 126) for end in (0, -1))
    suspect = pl.first().is_not_null() & ~(first & last).fill_null(False)
    suspects = values.cast(pl.Binary).to_frame().select_seq(suspect).to_series()
    if not suspects.any():
        return values
    bare = values.filter(suspects).str.strip_chars()
    return values.clone().scatter(suspects.arg_true(), bare.set(bare == "", None))
