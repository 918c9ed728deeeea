"""How alike the values of two columns are, and which rows of two samples are probably one thing.

A column is a bag of tokens, hashed into a vector of fixed length, so that all pairs of columns are compared by one
matrix product. The product of two vectors estimates the Bhattacharyya coefficient of the two bags.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from truthlink.arrays import Floats, Ints
from truthlink.fields import KINDS, dates, numbers, placeholders, text
from truthlink.schema.sample import FEW

SEVERAL = 20
"""Enough partners to judge by."""

_WIDTH = 8192
_ROWS = 3000
_RARE = 3
_ANCHORS = 12
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Content:
    """A sample of one column. Each view of it is worked out once, however many others it is compared with."""

    values: pl.Series
    kind: str

    @cached_property
    def text(self) -> pl.Series:
        return _comparable(self.values, self.kind)

    @cached_property
    def words(self) -> tuple[Ints, Ints]:
        """The row and the digest of each word."""
        each = self.text.str.split(" ").to_frame("word").with_row_index().explode("word").drop_nulls()
        row, digest = each.with_columns(pl.col("word").hash()).unique(maintain_order=True)
        return row.to_numpy(), digest.to_numpy()

    @cached_property
    def vocabulary(self) -> Floats:
        """The words that it uses, as a vector."""
        row, digest = self.words
        return _vector(digest[row < _ROWS])

    @cached_property
    def shape(self) -> Floats:
        """Its forms, such as "a 999-99", as a vector."""
        lettered = self.values.head(FEW // 4).drop_nulls().str.head(40).str.replace_all(r"[^ -@]+", "a")
        return _vector(lettered.str.replace_all("[0-9]", "9").hash().to_numpy())

    def by_row(self, rows: Ints) -> tuple[Floats, Floats]:
        """Which of these distinct rows are filled; and a sum of unit vectors, of words tied to their row's place."""
        places = np.full(len(self.values), -1)
        places[rows] = np.arange(len(rows))
        place, digest = places[self.words[0]], self.words[1]
        place, digest = place[place >= 0], digest[place >= 0]
        sizes = np.bincount(place, minlength=len(rows))
        tied = (digest ^ place.astype(np.uint64) * _MIX) * _MIX
        return (sizes > 0).astype(np.float32), _scatter(tied, 1 / np.sqrt(sizes[place]))


def rare_words(columns: Sequence[Content]) -> pl.DataFrame:
    """The `row` and `word` of the words by which to know a row, in whichever of the most varied columns they stand."""
    varied = sorted(columns, key=lambda column: -column.text.head(FEW).n_unique())[:_ANCHORS]
    schema = pl.Schema({"row": pl.UInt32(), "word": pl.UInt64()})
    words = pl.concat([pl.DataFrame(schema=schema), *(pl.DataFrame(c.words, schema, orient="col") for c in varied)])
    return words.unique().filter(pl.len().over("word") <= _RARE)


def partners(left: pl.DataFrame, right: pl.DataFrame) -> tuple[Ints, Ints]:
    """The rows of two samples that share `rare_words`, each at most once."""
    ours, theirs = pl.col("row"), pl.col("row_right")
    shared = left.join(right, on="word").group_by(ours, theirs).len()
    best = shared.sort(-pl.col("len").cast(pl.Int32), ours, theirs)
    best = best.filter(ours.is_first_distinct() & theirs.is_first_distinct())
    sure = best.filter(pl.col("len") > 1)
    # In a narrow table one word may have to do: a key, or an email.
    pairs = (sure if 10 * sure.height >= min(best.height, 10 * SEVERAL) else best).head(FEW // 2)
    return pairs["row"].to_numpy(), pairs["row_right"].to_numpy()


def agreement(left: Sequence[Content], right: Sequence[Content], pairs: tuple[Ints, Ints]) -> tuple[Floats, Floats]:
    """For each pair of columns, over rows that are partners: Cohen's kappa, and in how many rows both are filled."""
    filled, words = map(np.array, zip(*(column.by_row(pairs[0]) for column in left), strict=True))

    def rate(rows: Ints) -> tuple[Floats, Floats]:
        their_filled, their_words = map(np.array, zip(*(column.by_row(rows) for column in right), strict=True))
        both = filled @ their_filled.T
        return words @ their_words.T / np.maximum(both, 1), both

    (observed, both), (by_chance, _) = rate(pairs[1]), rate(np.roll(pairs[1], 1))
    return np.clip((observed - by_chance) / np.maximum(1 - by_chance, 0.1), 0, 1), both


def _comparable(values: pl.Series, kind: str) -> pl.Series:
    """Words that do not depend on how a source spells this kind of value."""
    values = placeholders.clear(values, kind if kind in KINDS else "text")
    if kind in ("date", "birth_date"):  # The order of day and month may not be known yet.
        iso = dates.to_iso(values, dates.infer(values.head(FEW), births=kind == "birth_date"))
        month, day = pl.first().str.slice(5, 2), pl.first().str.slice(8, 2)
        either_way = pl.first().str.head(4) + pl.min_horizontal(month, day) + pl.max_horizontal(month, day)
        return iso.to_frame().select(either_way).to_series()
    if kind == "phone":
        return text.non_empty(values.str.replace_all("[^0-9]", "").str.tail(7))
    if kind == "amount":  # The exact amount, and a band of about a tenth around it.
        amounts = numbers.parse(values, numbers.infer(values.head(FEW)))
        band = (amounts.abs().log1p() * 10).floor().cast(pl.String)
        return (amounts.cast(pl.String).str.strip_suffix(".0") + " ~" + band).fill_null(text.words(values))
    if kind in ("email", "postcode", "identifier"):
        return text.code(values).str.strip_chars_start("0")
    return text.words(values.str.head(200))


def _vector(digests: Ints) -> Floats:
    distinct, counts = np.unique(digests, return_counts=True)
    return _scatter(distinct, np.sqrt(counts / max(counts.sum(), 1)))


def _scatter(digests: Ints, weights: Floats) -> Floats:
    """Feature hashing with signs, so that collisions cancel on average (Weinberger et al., 2009)."""
    signs = np.where(digests >> 63, 1.0, -1.0)
    return np.bincount((digests >> 40).astype(np.intp) % _WIDTH, signs * weights, _WIDTH).astype(np.float32)
