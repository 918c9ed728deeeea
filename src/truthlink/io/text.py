"""The bytes of a text file, plain or gzipped, as UTF-8."""

import codecs
import gzip
import re
import threading
from pathlib import Path

import chardet

from truthlink.errors import InputError
from truthlink.io import limits
from truthlink.io.table import listed

BLOCK = 2**28
EXAMINED = 16 * 2**20
"""How much of a file decides its encoding."""
SHOWN = 2**16

ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp932", "cp949", "gb18030", "big5hkscs"),
)
"""What spreadsheets save. Each rarer one that was added would be mistaken for a common one in short files."""

_DETECTOR = threading.Lock()
"""The detector loads its models on first use, and each thread that met it then would load them again."""


def load(path: Path, *, compressed: bool) -> bytes:
    """Read block by block, so that a file past the limits is refused before it fills the memory."""
    blocks: list[bytes] = []
    lines = 0
    limits.check_size(str(path), path.stat().st_size if path.is_file() else 0)
    with gzip.open(path) if compressed else path.open("rb") as file:
        while block := file.read(BLOCK):
            blocks.append(block)
            if len(block) == BLOCK:
                breaks = block.count(b"\n") or block.count(b"\r")
                if not breaks:
                    raise limits.long_cell(f"{path}, line {lines + 1}")
                lines += breaks
                limits.check_shape(str(path), lines, 1)
                limits.check_size(str(path), len(blocks) * BLOCK)
    return b"".join(blocks)


def to_utf8(data: bytes, origin: str, encoding: str | None) -> tuple[bytes, tuple[str, ...]]:
    """The text, and a note if it was in another encoding."""
    with _DETECTOR:
        encoding = encoding or chardet.detect(data, max_bytes=EXAMINED, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise not_a_table(origin)
    try:
        if codecs.lookup(encoding).name in ("ascii", "utf-8", "utf-8-sig"):
            return data.removeprefix(codecs.BOM_UTF8), ()
        text = data.decode(encoding).removeprefix("\ufeff")
        return text.encode(), (_note(encoding, text),)
    except LookupError:
        raise InputError(f'{origin}: there is no encoding "{encoding}". Name one such as "cp1252".') from None
    except UnicodeDecodeError as error:
        raise undecodable(origin, error) from None


def _note(encoding: str, text: str) -> str:
    """Show a word for each letter that a wrong guess would have spoilt."""
    words: dict[str, str] = {}
    for word in re.findall(r"[^\0-@]{1,20}", text[:SHOWN]):
        words |= {sign: word for sign in word if not sign.isascii() and sign not in words}
    shown = list(dict.fromkeys(words.values()))[:6]
    return f"read as {encoding}" + (f", as in {listed(shown)}; if that is wrong, set the encoding" if shown else "")


def undecodable(origin: str, error: UnicodeDecodeError) -> InputError:
    line = error.object.count(b"\n", 0, error.start) + 1
    return InputError(
        f"{origin}, line {line}: the file was read as {error.encoding}, but this line is not in that encoding. "
        "Save it again as CSV UTF-8, or give the source's encoding in --config."
    )


def not_a_table(origin: str) -> InputError:
    return InputError(f"{origin} is not a table that can be read. Save it as CSV UTF-8, xlsx, Parquet or JSON Lines.")
