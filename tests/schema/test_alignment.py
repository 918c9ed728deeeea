"""Columns of different sources that hold the same thing."""

import pickle
import random

import polars as pl
import pytest

from truthlink import io, schema
from truthlink.settings import Column, Settings

HEADERS = {
    "other words": ["Forename", "Family Name", "DOB", "Address", "Town", "ZIP", "Tel", "E-Mail"],
    "German": ["Vorname", "Name", "Geburtsdatum", "Straße", "Ort", "PLZ", "Telefon", "Mail"],
    "meaningless": [f"F{at}" for at in range(8)],
}


@pytest.mark.parametrize("headers", HEADERS)
@pytest.mark.parametrize("start", [50, 100], ids=["overlapping", "disjoint"])
def test_renamed_and_reordered_columns_keep_the_first_header(take, people, headers, start):
    other = people[start:].rename(dict(zip(people.columns, HEADERS[headers], strict=True)))
    records, settings = take(a=people[:100], b=other.select(reversed(other.columns)))
    assert records.typed.equals(pl.concat([people[:100], people[start:]]))
    assert f'"{HEADERS[headers][2]}" in b' in settings.columns["birth_date"].reason


def test_unrelated_columns_of_one_shape_stay_apart(take, people):
    rng = random.Random(1)

    def extras(*headers):
        flag, count, day = headers
        return people.with_columns(
            pl.Series(flag, rng.choices("YN", k=200)),
            pl.Series(count, rng.choices(range(60), k=200)),
            pl.Series(day, [f"202{rng.randrange(4)}-0{rng.randrange(1, 9)}-1{rng.randrange(9)}" for _ in range(200)]),
        )

    records, _ = take(a=extras("smoker", "visits", "joined"), b=extras("pets", "score", "renewal"))
    assert records.typed.columns[8:] == ["smoker", "visits", "joined", "pets", "score", "renewal"]


def test_two_columns_of_one_kind_are_told_apart_by_the_rows_that_match(take, people, other_people):
    frame = people.with_columns(mobile=other_people(200, seed=5)["phone"])
    records, _ = take(a=frame, b=frame.drop("phone", "mobile").with_columns(p1=frame["mobile"], p2=frame["phone"]))
    assert records.typed[200:].equals(frame)


@pytest.mark.parametrize("whole_first", [False, True])
@pytest.mark.parametrize("header", ["Name", "who"])
@pytest.mark.parametrize("form", ["{1}, {0}", "{0} {1}", "{1} {0}"])
def test_a_whole_name_meets_two_name_columns_and_goes_back_whole(take, people, form, header, whole_first):
    people = people.with_columns(pl.col("last_name").str.to_uppercase().str.replace("SILVA", "DA SILVA"))
    names = [form.format(*row) for row in people.select("first_name", "last_name").rows()]
    whole = people.drop("first_name", "last_name").insert_column(0, pl.Series(header, names))
    frames = {"whole": whole, "parts": people} if whole_first else {"parts": people, "whole": whole}
    records, settings = take(**frames)
    assert records.typed.select(people.columns).equals(pl.concat([people, people]))
    assert records.typed.width == people.width
    own = records.typed[:200]
    assert schema.restore(records.keys["id"][:200], own, own, "whole", settings).equals(whole)


@pytest.mark.parametrize(
    "form",
    [
        "{street}, {city}, {postcode}",
        "{street}, {city} {postcode}",
        "{street}, {postcode} {city}",
        "{street} {city} {postcode}",
        "{street}, {city}, MA {postcode}",
        "{street}, {city}, MA {postcode}, USA",
    ],
)
def test_an_address_line_meets_its_parts_and_goes_back_whole(take, people, form):
    lines = pl.Series("Address", [form.format(**row) for row in people.rows(named=True)])
    whole = people.drop("street", "city", "postcode").with_columns(lines)[50:]
    records, settings = take(parts=people[:150], whole=whole)
    own = records.typed[150:]
    assert own.select(people.columns).equals(people[50:])
    assert schema.restore(records.keys["id"][150:], own, own, "whole", settings).select(whole.columns).equals(whole)


def test_a_street_meets_a_house_number_and_a_street_name(take, people):
    pieces = people["street"].str.splitn(" ", 2).struct.rename_fields(["house_number", "street"]).struct.unnest()
    parts = people.with_columns(pieces)
    records, _ = take(parts=parts, whole=people)
    assert records.typed[200:].equals(parts)


def test_headers_that_the_user_sets_are_kept(take, people):
    headers = {"a": ("first_name", "last_name"), "b": ("who",)}
    settings = Settings(columns={"person": Column(headers=headers), "TEL": Column(kind="text", role="carry")})
    other = pl.DataFrame({"who": ["Ann Lee"], "tel": ["212-555-0100"]})
    records, settings = take(settings, a=people, b=other)
    assert records.typed["person"].gather([0, -1]).to_list() == [" ".join(people.row(0)[:2]), "Ann Lee"]
    assert (settings.columns["phone"].kind, settings.columns["phone"].role) == ("text", "carry")


def test_columns_named_entity_and_source_are_kept(take, people):
    frame = people.with_columns(entity=pl.col("city") + " Ltd", source=pl.col("city") + " fair")
    records, _ = take(crm=frame)
    assert records.typed.select("entity (crm)", "source").rows() == frame.select("entity", "source").rows()


def test_stored_settings_read_one_row_of_a_known_or_a_new_source(take, people):
    _, stored = take(a=people, b=people.rename({"phone": "Tel"}))
    row = people[:1].rename({"phone": "Tel"})
    whole = row.drop("first_name", "last_name").with_columns(name=pl.lit(", ".join(people.row(0)[1::-1])))
    for source, frame in (("b", row), ("new", row), ("new", whole)):
        records, _ = schema.align_sources({source: io.read(frame)}, stored)
        assert records.typed.equals(people[:1])


def test_the_order_of_rows_changes_nothing(take, other_people):
    many = pl.concat([other_people(2_500, seed) for seed in range(10)]).with_row_index("row")
    other = many[:300].rename(lambda header: header[::-1])
    shuffled = many.sample(fraction=1, shuffle=True, seed=1).with_columns(row=many["row"])
    assert take(a=many, b=other)[1] == take(a=shuffled, b=other.reverse())[1]


def test_a_plan_reads_seven_batches_as_it_reads_one(people):
    whole = people.select(name=pl.col("last_name") + ", " + pl.col("first_name"), born="birth_date")
    whole = whole.with_columns(pl.col("born").str.to_date().dt.strftime("%m/%d/%Y"))
    read = schema.read_sources({"a": people, "b": whole}, Settings())
    plan = pickle.loads(pickle.dumps(schema.plan_sources(read, Settings())[0]))
    batches = [plan.apply("b", batch)[1] for batch in whole.iter_slices(29)]
    assert pl.concat(batches).equals(schema.align_sources(read, Settings())[0].clean[200:])
    assert pl.concat(batches)["birth_date"].equals(people["birth_date"])
