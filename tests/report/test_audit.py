import json
from dataclasses import replace
from itertools import combinations

import polars as pl
import pytest
from scipy.stats import beta

import truthlink
from truthlink import io, store
from truthlink.cli import execute
from truthlink.review import audit
from truthlink.review.measuring import measure


@pytest.fixture(scope="module")
def poor(made, tmp_path_factory):
    """A result with errors of both kinds: it may use only names and cities."""
    carry = [header for header in made.sources["crm"].columns[3:] if header != "City"]
    return truthlink.link(made.sources, carry=carry, out=tmp_path_factory.mktemp("poor") / "out")


def test_an_audit_of_everything_has_each_link_once_and_gives_the_exact_precision(poor, made, answered):
    sheet = poor.audit(10**5)
    linked = sheet.filter(pl.col("audit_stratum").str.starts_with("linked"))
    members = poor.links.group_by("entity").agg(pl.format("{}:{}", "source", "id").sort()).to_series(1)
    expected = sorted(pair for records in members for pair in combinations(records, 2))
    assert sorted(tuple(sorted(pair)) for pair in linked.select("left", "right").rows()) == expected
    scores, true = poor.evaluate(answered(sheet)), poor.evaluate(made.truth)
    assert true["precision"] < 0.99
    assert scores["precision"] == pytest.approx(true["precision"])
    assert scores["precision_low"] == pytest.approx(true["precision"])
    assert scores["recall"] == pytest.approx(true["recall"], abs=0.03)


def test_intervals_cover_the_truth(poor, made, answered):
    state, true = store.read(store.Folder(poor.folder)), poor.evaluate(made.truth)
    sheets = (audit.draw(replace(state, runs=state.runs * run), 200).table() for run in range(1, 31))
    scores = pl.DataFrame([poor.evaluate(answered(sheet)) for sheet in sheets])
    for name in ("precision", "recall"):
        low, high = scores[f"{name}_low"], scores[f"{name}_high"]
        assert ((low <= true[name]) & (true[name] <= high)).sum() >= 26
        assert (high - low).mean() < {"precision": 0.15, "recall": 0.35}[name]
        assert scores[name].mean() == pytest.approx(true[name], abs=0.03)


def test_one_vast_stratum_gives_jeffreys_interval():
    design = json.dumps({"run": 1, "sizes": {"linked": 10**9}})
    sheet = {"decision": ["same"] * 90 + ["different"] * 10, "audit_stratum": "linked", "audit_stake": 1}
    scores = measure(io.read(pl.DataFrame(sheet | {"audit_design": design}), name="audit"), 1)
    expected = [beta.ppf(0.025, 90.5, 10.5), 0.9, beta.ppf(0.975, 90.5, 10.5)]
    assert [scores[f"precision{end}"] for end in ("_low", "", "_high")] == pytest.approx(expected, abs=0.003)


def test_unlinked_records_reveal_matches_that_were_never_compared(people, answered):
    table = people.with_columns(id=pl.format("a{}", pl.int_range(pl.len())))
    again = table.head(50).with_columns(pl.col("id").str.replace("a", "b"))
    result = truthlink.link({"a": pl.concat([table, again])}, unique=["a"])
    truth = pl.concat([table, again]).select("id", entity=pl.col("id").str.slice(1))
    scores = result.evaluate(answered(result.audit(100), truth))
    assert (scores["precision"], scores["recall"]) == (None, 0)


def test_the_sheet_is_blind_is_scored_by_evaluate_and_is_never_trained_on(folder, answered, capsys):
    assert execute(["audit", str(folder), "--size", "100"]) == 0
    path = folder / "audit.xlsx"
    sheet = pl.read_excel(path, drop_empty_cols=False)
    assert 90 <= sheet.height <= 100
    assert not {"probability", "now"} & set(sheet.columns)
    assert execute(["evaluate", str(folder), "--truth", str(path)]) == 2
    assert "too few" in capsys.readouterr().err

    answered(sheet).write_excel(path)
    assert execute(["decide", str(folder), str(path)]) == 2
    assert "is an audit" in capsys.readouterr().err
    assert execute(["evaluate", str(folder), "--truth", str(path)]) == 0
    assert "with a 95% interval of" in capsys.readouterr().out
    result = truthlink.load(folder)
    assert len(result.runs) == 1

    result.decide(answered(result.review(3)))
    assert execute(["evaluate", str(folder), "--truth", str(path)]) == 0
    assert "the result has changed since" in capsys.readouterr().out


def test_a_partly_answered_audit_counts_and_a_damaged_one_is_refused(poor, answered):
    sheet = answered(poor.audit())
    half = sheet.with_columns(pl.when(pl.int_range(pl.len()) < 150).then("decision"))
    assert poor.evaluate(half)["unanswered"] == sheet.height - 150
    with pytest.raises(truthlink.InputError, match="has been changed"):
        poor.evaluate(sheet.with_columns(audit_design=pl.lit("[]")))
    with pytest.raises(truthlink.InputError, match="at least 20"):
        poor.audit(5)
