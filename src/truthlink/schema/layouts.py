"""Names and addresses that one source holds whole, and another in parts.

A layout names the parts in their order, with the punctuation between them: "surname, given_name". It cuts a text into
its parts, and puts parts together again. In the settings, brackets mark the part that a column takes.
"""

import re
from collections.abc import Collection, Mapping
from itertools import product

import polars as pl

from truthlink.errors import InputError
from truthlink.fields import text
from truthlink.io import stripped

NAME = ("given_name", "middle_name", "surname")
ADDRESS = ("house_number", "street", "city", "region", "postcode", "country")

_PARTICLE = r"(?i:van|von|der|den|de|del|della|di|da|dos|das|du|la|le|ter|ten|bin|ibn|al|el|st\.?|mac|mc)"
_SUFFIX = r"(?:,? (?i:jr|sr|ii|iii|iv)\.?)?"
_ROAD = (
    r"(?i:street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|way|court|ct|place|pl|crescent|close|terrace"
    r"|square|highway|hwy|parkway|circle|circuit)"
)
_PATTERNS = {
    "house_number": r"[0-9]+[A-Za-z]?(?:[-/][0-9]+[A-Za-z]?)?",
    "street": ".*?",
    "city": r"[^,0-9\s][^,]*?",
    "region": r"[A-Z]{2,3}",
    "postcode": r"[0-9]{4} ?[A-Z]{2}|[0-9]{2}-[0-9]{3}|[0-9]{3} [0-9]{2}|[0-9]{3,6}(?:-[0-9]{3,4})?"
    r"|[A-Za-z]{1,2}[0-9][A-Za-z0-9]? ?[0-9][A-Za-z]{2}|[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9]",
    "country": r"[^,0-9\s][^,0-9]*",
}
_PLACES = ("postcode city", "city postcode", "city, postcode", "city, region postcode", "city region postcode")
_AREAS = (
    *("", ", city", ", postcode", ", city, postcode", ", city postcode", ", postcode city", ", postcode, city"),
    *(", city, region", ", city, region postcode", ", city, region, postcode", ", city region postcode"),
    *(" city", " postcode city", " city postcode", " city region postcode"),
)


def parts(layout: str) -> list[str]:
    return re.findall("[a-z_]+", layout)


def mark(layout: str, part: str) -> str:
    return re.sub(rf"\b{part}\b", f"[{part}]", layout)


def unmark(marked: str) -> tuple[str, str]:
    """The layout, and the part that is marked in it."""
    layout = marked.replace("[", "").replace("]", "")
    found, named = re.findall(r"\[([a-z_]+)]", marked), parts(layout)
    whole = ({"street", "city"} & set(named) and set(named) <= set(ADDRESS)) or {*NAME[::2]} <= set(named) <= set(NAME)
    if len(found) != 1 or not whole or len(set(named)) < len(named):
        raise InputError(
            f'The part "{marked}" is not understood. Write a layout with one part in brackets, such as '
            f'"[surname], given_name" or "street, [city]". The parts are {", ".join(NAME + ADDRESS)}.'
        )
    return layout, found[0]


def cut(values: pl.Series, layout: str) -> pl.DataFrame:
    """One column for each part. A text that does not fit the layout goes whole to the surname, street or city."""
    tidy = values.str.replace_all(r"\s*[\r\n;|]+\s*", ", ").str.replace_all(r"\s{2,}", " ").str.strip_chars(", ")
    pieces = _cut_name(tidy, layout) if "surname" in layout else _cut_address(tidy, layout)
    return pl.DataFrame([stripped(pieces[part]) for part in parts(layout)])


def join(pieces: Mapping[str, pl.Series], layout: str) -> pl.Series:
    """The parts in their layout, with no punctuation left over where one is missing."""
    steps = [pl.lit(gap) + pl.col(part) for gap, part in re.findall("([, ]*)([a-z_]+)", layout)]
    joined = pl.DataFrame(dict(pieces)).select(pl.concat_str(steps, ignore_nulls=True)).to_series()
    return stripped(joined.str.strip_chars_start(", "))


def _cut_name(names: pl.Series, layout: str) -> pl.DataFrame:
    """A comma follows the surname, and a Chinese name starts with it, whatever the layout."""
    surname = rf"(?<surname>(?:{_PARTICLE} )*\S+{_SUFFIX})"
    surname_first = layout.startswith("surname") and "," not in layout
    spaced = rf"^{surname}(?: (?<given_name>.*))?$" if surname_first else rf"^(?:(?<given_name>.+?) )??{surname}$"
    pieces = names.str.extract_groups(spaced).struct.unnest().select("given_name", "surname")
    comma = names.str.contains(",", literal=True) & ~names.str.contains(r"^[^,]* [^,]*, (?i:jr|sr|ii|iii|iv)\.?$")
    for rows, pattern in (
        (comma, "^(?<surname>[^,]*),(?<given_name>.*)$"),
        (names.str.contains(r"^\p{Han}{2,4}$"), "^(?<surname>欧阳|司马|上官|诸葛|.)(?<given_name>.*)$"),
    ):
        if rows.any():
            other = names.str.extract_groups(pattern).struct.unnest()
            pieces = pl.DataFrame([other[piece.name].zip_with(rows.fill_null(False), piece) for piece in pieces])
    if "middle_name" not in layout:
        return pieces
    given = pieces["given_name"].str.strip_chars().str.splitn(" ", 2).struct.rename_fields(NAME[:2])
    return given.struct.unnest().with_columns(pieces["surname"])


def _cut_address(lines: pl.Series, layout: str) -> pl.DataFrame:
    pattern, main = "", "street" if "street" in layout else "city"
    for gap, part in re.findall("([, ]*)([a-z_]+)", layout):
        shape = _PATTERNS[part]
        if part == "street" and "street city" in layout:  # With no comma, the street ends at a word such as "Road".
            shape = rf".*\b{_ROAD}\b\.?|.*\D [0-9]+[a-z]?|.*?\D \S+?"
        elif part == "region" and "," in gap:
            shape = _PATTERNS["country"] + "?"
        before = ", *" if "," in gap and part in ("city", "region", "country") else "[, ]+"
        group = f"(?<{part}>{shape})"
        pattern += group if part == main else f"(?:{before}{group})?" if gap else f"(?:{group}[, ]+)?"
    pieces = lines.str.extract_groups(f"^{pattern}$").struct.unnest()
    return pieces.with_columns(pieces[main].fill_null(lines))


def name_layout(names: pl.Series, vocabulary: Mapping[str, pl.Series]) -> tuple[str, float]:
    """The layout of whole names, and the share of their words that other sources have in the same parts."""
    given = "given_name middle_name" if "middle_name" in vocabulary else "given_name"
    commas = names.str.contains(",", literal=True).sum() > len(names) / 2
    layouts = [f"surname, {given}"] if commas else [f"{given} surname", f"surname {given}"]
    fits = [min(_familiar(cut(names, layout)[part], vocabulary) for part in NAME[::2]) for layout in layouts]
    return layouts[fits.index(max(fits))], max(fits)


def address_layout(lines: pl.Series, vocabulary: Mapping[str, pl.Series], own: Collection[str]) -> str | None:
    """The layout that best sorts the words of these lines into other sources' parts, if cutting them helps.

    `own` is the parts that this source has in other columns.
    """
    commas = lines.str.contains("[,;|\n]").sum() > len(lines) / 2
    heads = ["street", *(["house_number street", "street house_number"] if "house_number" in vocabulary else [])]
    areas = [area for area in _AREAS if not area or area.startswith(",") == commas]
    tails = [*areas, *(f"{area}, country" for area in areas if commas and "city" in area)]

    def fit(layout: str) -> float:
        pieces = cut(lines, layout)
        filled = {piece.name: piece.count() / len(lines) for piece in pieces}
        if min(filled.values()) < 0.5 or any(part in own for part in filled if part != "street"):
            return -1.0
        # A number or a postcode shows itself by its form, and so does a city that a comma sets apart.
        evident = [part for part in filled if part in vocabulary and part in ("house_number", "postcode", "region")]
        evident += ["city"] if "city" in filled and "city" in vocabulary and commas else []
        faithful = int((join(pieces.to_dict(), layout) == lines).sum()) / len(lines)
        known = sum(_familiar(piece, vocabulary) for piece in pieces if piece.name != "house_number")
        return known + 0.4 * sum(filled[part] for part in evident) + 0.02 * faithful - 0.01 * len(filled)

    tail = max(tails, key=lambda tail: fit("street" + tail))
    layout = max((head + tail for head, tail in product(heads, (tail, ""))), key=fit)
    return layout if fit(layout) > fit("street") + 0.25 else None


def place_layout(places: pl.Series, vocabulary: Mapping[str, pl.Series]) -> str | None:
    """The layout of texts such as "10115 Berlin" or "Boston, MA 02134", if their towns are known to other sources."""

    def fit(layout: str) -> tuple[float, int]:
        pieces = cut(places, layout)
        whole = min(piece.count() for piece in pieces) > len(places) / 2
        return whole * _familiar(pieces["city"], vocabulary), int((join(pieces.to_dict(), layout) == places).sum())

    layout = max(_PLACES, key=fit)
    return layout if fit(layout)[0] > 0.3 else None


def words_of(values: pl.Series) -> pl.Series:
    return text.words(values).str.split(" ").explode().drop_nulls()


def _familiar(piece: pl.Series, vocabulary: Mapping[str, pl.Series]) -> float:
    """The share of a part's words that other sources have in that part, counting a blank as unknown."""
    words = words_of(piece)
    if piece.name not in vocabulary or words.is_empty():
        return 0.0
    return int(words.is_in(vocabulary[piece.name].implode()).sum()) / len(words) * piece.count() / len(piece)
