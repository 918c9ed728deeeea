"""Settling whether 01/02/2024 is in January and 1,234 is over a thousand, where a column's own values do not."""

from collections.abc import Mapping

import polars as pl

from truthlink.schema import content
from truthlink.schema.align import Attribute
from truthlink.schema.formats import ValueFormat, nearer, verdict

ValueFormats = Mapping[str, Mapping[str, ValueFormat]]
"""By attribute, then source."""

_WITNESSES = 3


def settle(
    name: str, source: str, attributes: Mapping[str, Attribute], spellings: ValueFormats
) -> tuple[bool, str] | None:
    """The choice that the evidence supports and its grounds, or None."""
    spelling, members = spellings[name][source], attributes[name].members
    yes, no = (spelling.choose(choice).reading(members[source].values) for choice in (True, False))
    witnesses = {
        other: its.reading(members[other].values)
        for other, its in [pair for pair in spellings[name].items() if not pair[1].doubt][:_WITNESSES]
    }
    votes = [pl.Series(dtype=pl.Int64)]
    for other, known in witnesses.items():
        shared = [a.members for key, a in attributes.items() if key != name and {source, other} <= set(a.members)]
        ours, theirs = content.partners(*(content.rare_words([m[s].content for m in shared]) for s in (source, other)))
        votes.append(nearer(yes.gather(ours), no.gather(ours), known.gather(theirs)))
    if (choice := _verdict(pl.concat(votes))) is not None:
        return choice, "its matches in other sources"
    if witnesses and (choice := _by_overlap(yes, no, pl.concat(witnesses.values()), spelling)) is not None:
        return choice, "the values of other sources"
    siblings = {
        its.choice
        for key, by_source in spellings.items()
        if (its := by_source.get(source)) and not its.doubt and bool(its.date) == bool(spelling.date)
        if its.shows_choice(attributes[key].members[source].values)
    }
    return (siblings.pop(), "its other columns") if len(siblings) == 1 else None


def _by_overlap(yes: pl.Series, no: pl.Series, known: pl.Series, spelling: ValueFormat) -> bool | None:
    """Dates that others have under one reading alone; or numbers that are of the others' size."""
    if spelling.number:
        return _verdict(nearer(yes, no, pl.Series([known.median()], dtype=pl.Float64)))
    readings = pl.DataFrame({"yes": yes, "no": no}).unique()
    found = [readings[side].is_in(known.drop_nulls().implode()).cast(pl.Int64) for side in ("yes", "no")]
    votes = (found[0] - found[1]).fill_null(0)
    # Among many dates, a few are found by chance.
    doubtful = int((readings["yes"] != readings["no"]).sum())
    return _verdict(votes) if abs(int(votes.sum())) >= min(3, doubtful / 2) else None


def _verdict(votes: pl.Series) -> bool | None:
    choice: bool | None = votes.to_frame().select(verdict(pl.first())).item()
    return choice
