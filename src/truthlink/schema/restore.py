"""The way back: aligned values under one source's own headers, and in its own layout."""

import polars as pl

from truthlink.schema import layouts
from truthlink.settings import Settings


def restore(ids: pl.Series, typed: pl.DataFrame, golden: pl.DataFrame, source: str, settings: Settings) -> pl.DataFrame:
    """A source's ids and columns, holding the golden values or, where there is none, its own.

    `typed` is its rows of `Records.typed`, and `golden` has the same rows. A column that is no evidence, such as a row
    number, keeps the source's own values unless it has a rule.
    """
    id_header = settings.sources[source].id
    restored = {id_header: ids} if id_header else {}
    wholes: dict[tuple[str, str], dict[str, pl.Series]] = {}
    for name, column in settings.columns.items():
        headers = column.headers.get(source)
        if not headers or name not in typed.columns:
            continue
        values = golden[name].fill_null(typed[name]) if name in golden.columns else typed[name]
        if source in column.part:
            layout, part = layouts.unmark(column.part[source])
            wholes.setdefault((headers[0], layout), {})[part] = values
        restored |= dict(zip(headers, _spread(values, len(headers)), strict=True))
    for (header, layout), pieces in wholes.items():
        absent = pl.repeat(None, len(ids), dtype=pl.String, eager=True)
        restored[header] = layouts.join({part: pieces.get(part, absent) for part in layouts.parts(layout)}, layout)
    return pl.DataFrame(restored)


def _spread(values: pl.Series, count: int) -> list[pl.Series]:
    """Undo the joining of several columns: one word for each, and the rest for the last."""
    return [values] if count == 1 else values.str.splitn(" ", count).struct.unnest().get_columns()
