"""What headers say."""

import re
from functools import lru_cache

from anyascii import anyascii

from truthlink.io import plain_header

_NUMBERED = re.compile(r"(?:column|col|attr|attribute|field|var|unnamed|[vcfx])?\d+")


@lru_cache(maxsize=4096)
def header_words(header: str) -> str:
    """The words of a header, in lower-case ASCII: "ContactID" is "contact id"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", anyascii(header))
    return " ".join(re.findall(r"[a-z0-9#]+", parted.lower()))


def is_numbered(header: str) -> bool:
    """Whether a header such as "Attr3" gives a position and no meaning."""
    return bool(_NUMBERED.fullmatch(plain_header(header)))


def likeness(one: str, other: str) -> float:
    """The share of their words that two headers have in common, where a word may be cut short: "addr"."""
    if is_numbered(one) or is_numbered(other):
        return 0.0
    few, many = sorted((header_words(one).split(), header_words(other).split()), key=len)
    shared = sum(any(_abbreviates(word, full) or _abbreviates(full, word) for full in many) for word in few)
    return 2 * shared / (len(few) + len(many)) if shared else 0.0


def _abbreviates(word: str, full: str) -> bool:
    return word == full or (len(word) >= 3 and word.isalpha() and full.startswith(word))
