"""Tables in, aligned records or claims out: what each column holds, and how each source spells it."""

from truthlink.schema.claims import Claims, Overlap, claims, known
from truthlink.schema.keyed import keyed_claims
from truthlink.schema.plan import Plan
from truthlink.schema.records import align_sources, plan_sources
from truthlink.schema.restore import restore
from truthlink.schema.sources import name_sources, read_sources, split_sources

__all__ = [
    "Claims",
    "Overlap",
    "Plan",
    "align_sources",
    "claims",
    "keyed_claims",
    "known",
    "name_sources",
    "plan_sources",
    "read_sources",
    "restore",
    "split_sources",
]
