"""Sources and ids."""

from pathlib import Path

import polars as pl
import pytest

from truthlink import io, schema
from truthlink.errors import InputError
from truthlink.settings import Column, Settings, Source


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["a/crm.csv", "billing.csv.gz", "web=b/x.xlsx", "book.xlsx#Leads"], ["crm", "billing", "web", "Leads"]),
        (["east/2024/list.csv", "west/2024/list.csv"], ["east_list", "west_list"]),
        (["list.csv", "list.xlsx"], ["list.csv", "list.xlsx"]),
        (["data/year=2024/list.csv"], ["list"]),
    ],
)
def test_sources_are_named(files, names):
    named = schema.name_sources(files)
    assert list(named) == names
    assert named[names[0]] == Path(files[0])


@pytest.mark.parametrize(("files", "message"), [(["a.csv", "./a.csv"], "twice"), (["x=a.csv", "x=b.csv"], "both be")])
def test_sources_that_cannot_be_told_apart_are_refused(files, message):
    with pytest.raises(InputError, match=message):
        schema.name_sources(files)


def test_a_column_splits_a_file_and_row_numbers_stay_those_of_the_file(take):
    frame = pl.DataFrame({"System": ["web", "crm", "web"], "name": ["Ann", "Bob", "Cy"]})
    records, _ = take(Settings(source_column="system"), all=frame)
    assert records.keys.rows() == [("crm", "2"), ("web", "1"), ("web", "3")]
    assert records.typed.rows() == [("Bob",), ("Ann",), ("Cy",)]


@pytest.mark.parametrize(
    ("header", "values", "chosen"),
    [
        ("id", ["007", "7"], True),
        ("Contact ID", ["a", "b"], True),
        ("CustomerID", ["a", "b"], True),
        ("id", ["a", "a"], False),
        ("id", ["a", None], False),
        ("paid", ["a", "b"], False),
        ("national_id", ["a", "b"], False),
    ],
)
def test_ids_come_from_a_column_headed_like_one_or_are_row_numbers(take, header, values, chosen):
    records, settings = take(a=pl.DataFrame({"name": ["Ann", "Bob"], header: values}))
    assert records.keys["id"].to_list() == (values if chosen else ["1", "2"])
    assert settings.sources["a"].id == (header if chosen else "")
    assert (header in records.typed.columns) != chosen


def test_ids_that_repeat_are_still_no_evidence(take):
    _, settings = take(a=pl.DataFrame({"id": ["x", "x", "y"], "name": ["Ann", "Bob", "Cy"]}))
    assert settings.columns["id"].role == "carry"


def test_a_chosen_id_that_repeats_names_the_value_and_the_lines(tmp_path):
    (tmp_path / "a.csv").write_text("ref,name\nk1,Ann\nk2,Bob\n\nk1,Cy\n")
    with pytest.raises(InputError, match=r'a\.csv: the id "k1" repeats .* line 2 and line 5'):
        schema.align_sources({"a": io.read(tmp_path / "a.csv")}, Settings(sources={"*": Source(id="ref")}))


@pytest.mark.parametrize(
    "settings",
    [
        Settings(sources={"a": Source(id="nope")}),
        Settings(sources={"nope": Source(unique=True)}),
        Settings(columns={"nope": Column(role="ignore")}),
        Settings(columns={"nope": Column(role="carry")}),
        Settings(columns={"email": Column(kind="nope")}),
        Settings(columns={"email": Column(headers={"a": ("nope",)})}),
        Settings(time="nope"),
        Settings(source_column="nope"),
    ],
)
def test_a_name_that_is_not_there_is_refused(take, people, settings):
    with pytest.raises(InputError, match='"nope"'):
        take(settings, a=people)
