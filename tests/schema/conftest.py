"""A short way to take frames in."""

import pytest

from truthlink import schema
from truthlink.settings import Settings


@pytest.fixture
def take():
    """Take frames in, and check on the way that the inferred settings give the same records again."""

    def take(settings=None, **frames):
        tables = schema.read_sources(frames, Settings())
        records, inferred = schema.align_sources(tables, settings or Settings())
        again, same = schema.align_sources(tables, inferred)
        assert same == inferred
        for part in ("keys", "typed", "clean"):
            assert getattr(again, part).equals(getattr(records, part))
        return records, inferred

    return take
