"""How large a table may be. Each limit is checked as early as the format allows."""

from truthlink.errors import InputError

ROWS = 50_000_000
COLUMNS = 2_000
CELLS = 2_000_000_000
CELL_LENGTH = 100_000
"""In characters."""
BYTES = 16 * 2**30
"""Of one file, once it is decompressed."""


def check_shape(origin: str, rows: int, columns: int) -> None:
    if columns > COLUMNS:
        raise InputError(
            f"{origin} has {columns:,} columns, and the limit is {COLUMNS:,}. Keep those that describe the records."
        )
    if rows > ROWS:
        raise InputError(f"{origin} has more rows than the limit of {ROWS:,}. Split it into smaller jobs.")
    if rows * columns > CELLS:
        raise InputError(
            f"{origin} has {rows:,} rows of {columns:,} columns, and the limit is {CELLS:,} cells. "
            "Remove columns, or split it into smaller jobs."
        )


def check_size(origin: str, size: int) -> None:
    if size > BYTES:
        raise InputError(f"{origin} holds more than the limit of {BYTES // 2**30} GiB. Split it into smaller jobs.")


def long_cell(place: str) -> InputError:
    return InputError(
        f"{place}: a cell is longer than the limit of {CELL_LENGTH:,} characters. "
        "Shorten it, or look for a quote that is never closed."
    )
