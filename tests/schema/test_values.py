"""Dates, numbers, placeholders, and columns that are no evidence."""

import polars as pl
import pytest

from truthlink.errors import InputError
from truthlink.settings import Column, Settings


def spelled(frame, form):
    return frame.with_columns(pl.col("birth_date").str.to_date().dt.strftime(form))


@pytest.fixture(scope="module")
def early(people):
    """People born in the first twelve days of a month, whose dates read both ways."""
    return people.filter(pl.col("birth_date").str.tail(2) <= "12")


def test_each_source_spells_dates_its_own_way(take, people):
    forms = ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%-d %b %Y", "%B %-d, %Y", "%Y%m%d", "%m/%d/%y"]
    records, settings = take(**{f"s{at}": spelled(people, form) for at, form in enumerate(forms)})
    assert records.typed["birth_date"].to_list() == people["birth_date"].to_list() * len(forms)
    assert settings.columns["birth_date"].day_first == {"s0": True, "s1": False, "s2": True, "s6": False}


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y"])
@pytest.mark.parametrize("rows", [3, 50])
def test_matches_settle_the_order_of_day_and_month(take, people, early, form, rows):
    records, _ = take(a=spelled(early[:rows], form), b=people)
    assert records.typed[:rows].equals(early[:rows])


def test_another_column_of_the_source_settles_the_order(take, early):
    joined = pl.Series("joined", [f"05/{13 + row % 15}/2020" for row in range(len(early))])
    records, _ = take(a=spelled(early, "%m/%d/%Y").with_columns(joined))
    assert records.typed["birth_date"].equals(early["birth_date"])


def test_where_nothing_settles_the_order_the_message_asks(take, early):
    frame = spelled(early, "%m/%d/%Y")
    with pytest.raises(InputError, match=r'row \d+: "01/.*reads two ways(.|\n)*"birth_date"\.day_first\."a"'):
        take(a=frame)
    records, _ = take(Settings(columns={"birth_date": Column(day_first={"a": False})}), a=frame)
    assert records.typed.equals(early)


def test_amounts_stay_as_typed_and_are_clean_as_floats(take):
    records, _ = take(
        de=pl.DataFrame({"price": ["1.234,50", "7,25", "n/a"]}),
        us=pl.DataFrame({"price": ["$1,234.50", "7.25", "0"]}),
        doubtful=pl.DataFrame({"price": ["1,100", "1,300"]}),
    )
    assert records.typed["price"].to_list()[:4] == ["1.234,50", "7,25", "n/a", "$1,234.50"]
    assert records.clean["price"].cast(float).to_list() == [1234.5, 7.25, None, 1234.5, 7.25, 0, 1100, 1300]


def test_placeholders_are_null_but_zero_false_and_the_surname_null_are_values(take, people):
    first = {"last_name": "Null", "birth_date": "01/01/1900", "phone": "999-999-9999", "email": "noemail@example.org"}
    second = {"last_name": "Na", "city": " N/A ", "postcode": " 00501 ", "street": "  ", "kids": "0", "vip": "FALSE"}
    rest = people.with_columns(kids=pl.col("phone").str.tail(1), vip=pl.col("city").str.contains("a").cast(str))
    records, _ = take(a=pl.concat([pl.DataFrame([first, second]), rest], how="diagonal"))
    kept = [{name: value for name, value in row.items() if value} for row in records.clean[:2].rows(named=True)]
    assert kept == [{"last_name": "Null"}, {"last_name": "Na", "postcode": "00501", "kids": "0", "vip": "FALSE"}]
    assert records.typed["phone"][0] == "999-999-9999"


NO_EVIDENCE = {
    "notes": lambda source, row: None,
    "country": lambda source, row: "US",
    "n": lambda source, row: str(row + 1),
    "Row No": lambda source, row: str(3 * row),
    "load_date": lambda source, row: f"2024-05-{1 + row % 28:02}",
    "stamp": lambda source, row: f"2024-05-01 10:{row % 60:02}:00",
    "batch": lambda source, row: "01/02/2024",
    "from": lambda source, row: f"the {source} system",
    "Source": lambda source, row: f"list {row % 4}",
    "golden": lambda source, row: f"TL{row // 2:07}",
}


@pytest.mark.parametrize("header", NO_EVIDENCE)
def test_a_column_that_is_no_evidence_is_carried_and_changes_no_other(take, people, header):
    frames = {"crm": people[:120], "web": people[80:]}
    extra = {s: pl.Series(header, [NO_EVIDENCE[header](s, row) for row in range(120)], pl.String) for s in frames}
    records, settings = take(**{source: frame.with_columns(extra[source]) for source, frame in frames.items()})
    assert settings.columns[header].role == "carry"
    assert header in records.typed.columns
    assert {name: column for name, column in settings.columns.items() if name != header} == take(**frames)[1].columns


def test_what_two_records_share_is_evidence(take, people):
    _, settings = take(a=people[:1], b=people[:1])
    assert {column.role for column in settings.columns.values()} == {"evidence"}


def test_a_column_with_one_value_in_many_rows_is_not_empty(take, other_people):
    many = pl.concat([other_people(2_500, seed) for seed in range(10)])
    _, settings = take(a=many.with_columns(pl.when(pl.int_range(pl.len()) == 7).then("email").alias("email")))
    assert (settings.columns["email"].kind, settings.columns["email"].role) == ("email", "evidence")


def test_ignored_columns_are_not_read_and_the_time_is_carried(take, people):
    frame = people.with_columns(
        Seen=pl.col("birth_date").str.to_date().dt.strftime("%d/%m/%Y"), entity=pl.lit("TL0000001")
    )
    records, settings = take(Settings(columns={"EMAIL": Column(role="ignore")}, time="seen"), a=frame)
    assert records.typed.columns == [*people.columns[:-1], "Seen"]
    assert (settings.time, settings.columns["Seen"].role) == ("Seen", "carry")
    assert records.typed["Seen"].to_list() == people["birth_date"].to_list()
