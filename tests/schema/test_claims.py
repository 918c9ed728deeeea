"""Claims in one long table, and in wide tables that share a key."""

from datetime import datetime

import polars as pl
import pytest

from truthlink import io, schema
from truthlink.errors import InputError
from truthlink.settings import Column, Settings


def claims(settings=None, **values):
    rows = [(f"e{at}", source, value) for source, its in values.items() for at, value in enumerate(its)]
    frame = pl.DataFrame(rows, ["Entity", "Source", "Value"], orient="row")
    return schema.claims(io.read(frame), settings or Settings())


def keyed(key, settings=None, **frames):
    return schema.keyed_claims(schema.read_sources(frames, Settings()), key, settings or Settings())


def test_entities_and_attributes_come_out_as_they_went_in():
    frame = pl.DataFrame({"entity": [" 007", "NA", "x"], "attribute": ["1/2/2024", "N/A ", "x"], "source": "s"})
    taken = schema.claims(io.read(frame.with_columns(value=pl.Series([" 00501", "unknown", None]))), Settings())
    assert taken.frame.rows() == [(" 007", "1/2/2024", "s", "00501", "00501"), ("NA", "N/A ", "s", "unknown", None)]


def test_each_source_spells_numbers_its_own_way():
    taken = claims(
        plain=["1234", "5678.5"],
        german=["1.234", "5.678,5"],
        english=["1,234", "5,678.50"],
        french=["1 234", "5 678,5"],
        thousands=["1.234"],
        commas=["1,234"],
    )
    assert taken.frame["clean"].cast(float).to_list() == [1234, 5678.5] * 4 + [1234, 1234]
    assert taken.frame["value"][2] == "1.234"
    assert set(taken.frame["attribute"]) == {"value"}


@pytest.mark.parametrize(("others", "meant"), [(["14650", "8500"], 14650), (["14.6", "8.5"], 14.65)])
def test_other_claims_show_whether_a_point_groups_thousands(others, meant):
    assert float(claims(a=["14.650", "8.506"], b=others).frame["clean"][0]) == meant


def test_each_source_spells_dates_its_own_way():
    taken = claims(
        iso=["2024-02-01", "2024-03-25"],
        uk=["01/02/2024", "25/03/2024"],
        us=["2/1/2024", "3/25/2024"],
        words=["Feb 1, 2024", "25 March 2024"],
        packed=["20240201", "20240325"],
        matched=["02/01/2024"],
    )
    assert taken.frame["value"].to_list() == ["2024-02-01", "2024-03-25"] * 5 + ["2024-02-01"]


def test_where_nothing_settles_the_order_the_message_asks():
    with pytest.raises(InputError, match=r'row 1: "01/02/2024"(.|\n)*day_first'):
        claims(a=["01/02/2024"], b=["03/04/2024"])
    settings = Settings(columns={"value": Column(day_first={"*": False})})
    assert claims(settings, a=["01/02/2024"], b=["03/04/2024"]).frame["value"].to_list() == ["2024-01-02", "2024-03-04"]


def test_none_is_a_label_among_few():
    assert claims(a=["none", "rain", "snow", "n/a"] * 10).frame["clean"][:4].to_list() == ["none", "rain", "snow", None]


@pytest.mark.parametrize(
    ("times", "read"),
    [
        (["9", "10"], [9, 10]),
        (["13/01/2024", "02/03/2024 1:30 pm"], [datetime(2024, 1, 13), datetime(2024, 3, 2, 13, 30)]),
        (["2024-01-01T12:00:00+02:00", None], [datetime(2024, 1, 1, 10), None]),
    ],
)
def test_times_sort(times, read):
    frame = pl.DataFrame({"entity": "e", "source": "s", "value": "1", "time": times})
    assert schema.claims(io.read(frame), Settings()).frame["time"].to_list() == read


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"entity": ["a", None], "source": "s", "value": "1"}, "row 2: there is a value, but no entity"),
        ({"entity": ["a"], "value": "1"}, 'no column "source"'),
        ({"entity": ["a"], "source": "s", "value": "1", "time": "soon"}, 'row 1: "soon"'),
    ],
)
def test_faults_in_claims_are_named(columns, message):
    with pytest.raises(InputError, match=message):
        schema.claims(io.read(pl.DataFrame(columns)), Settings())


FEED = pl.DataFrame(
    {
        "ticker": ["NA", "NA", "IBM", "IBM"],
        "date": ["2024-01-02", "2024-01-03"] * 2,
        "close": ["10.5", "11.5", "160.25", "161.25"],
    }
)


def test_keys_meet_across_headers_and_spellings_and_na_is_a_ticker():
    other = pl.DataFrame(
        {
            "Close": ["10,5", "11,5", "160,25", "7,5"],
            "Symbol": ["NA", "NA", "IBM", "XYZ"],
            "Date": ["01/02/2024", "01/03/2024"] * 2,
        }
    )
    taken = keyed(["ticker", "date"], a=FEED, b=other)
    assert taken.frame.filter(source="b").select("entity", "attribute", "value", "clean").rows()[:2] == [
        ("NA|2024-01-02", "close", "10,5", "10.5"),
        ("NA|2024-01-03", "close", "11,5", "11.5"),
    ]
    assert taken.overlap == (
        schema.Overlap("a", 4, 3, ("IBM|2024-01-03",)),
        schema.Overlap("b", 4, 3, ("XYZ|2024-01-03",)),
    )


def test_a_key_that_repeats_needs_a_time():
    with pytest.raises(InputError, match=r'"NA" repeats in the source "a".*row 1 and .*row 2'):
        keyed(["ticker"], a=FEED)
    assert keyed(["ticker"], Settings(time="date"), a=FEED).frame["time"][1] == datetime(2024, 1, 3)


def test_a_key_headed_like_an_id_is_a_key():
    frame = pl.DataFrame({"id": ["007", "7"], "size": ["1", "2"]})
    assert keyed(["id"], a=frame, b=frame).frame["entity"].to_list() == ["007", "7"] * 2


def test_a_source_without_the_key_is_refused():
    with pytest.raises(InputError, match=r'no column "date" in the frame "b"'):
        keyed(["ticker", "date"], a=FEED, b=FEED.drop("date"))
