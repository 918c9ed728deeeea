"""Users' text stays text."""

import csv
import zipfile

import polars as pl
import pytest

from truthlink import io
from truthlink.errors import InputError

FORMULAS = ["=1+1", "@SUM(A1)", "+cmd", "-2+3", "-", "'=quoted"]
HARMLESS = [
    "-5",
    "+1.5e3",
    "-1,234.5",
    "+44 (20) 7946-0958",
    "'t Hart",
    "00501",
    "<r>x</r>",
    "{=1}",
    "http://a.example",
]
FRAME = pl.DataFrame({"=header": FORMULAS + HARMLESS, "other": "x"})


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_csv_puts_an_apostrophe_before_formulas_alone(tmp_path, dtype):
    io.write(FRAME.cast(dtype), tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="") as file:
        cells = [row[0] for row in csv.reader(file)]
    assert cells == ["'=header", *(f"'{formula}" for formula in FORMULAS), *HARMLESS]


@pytest.mark.parametrize("format", io.FORMATS)
def test_what_is_written_is_read_back(tmp_path, format):
    io.write(FRAME, tmp_path / f"a.{format}")
    assert io.read(tmp_path / f"a.{format}").frame.equals(FRAME)
    assert [path.name for path in tmp_path.iterdir()] == [f"a.{format}"]


def test_a_workbook_has_no_formula_or_link_and_keeps_numbers(tmp_path):
    io.write(FRAME.with_columns(confidence=0.5), tmp_path / "a.xlsx")
    sheet = zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert "</f>" not in sheet
    assert "<hyperlink" not in sheet
    assert "<v>0.5</v>" in sheet


@pytest.mark.parametrize(
    ("frame", "message"),
    [(pl.DataFrame({"a": range(1_048_576)}), "1,048,576 rows"), (pl.DataFrame({"a": ["x" * 32_768]}), "row 2")],
)
def test_what_a_sheet_cannot_hold_is_refused(tmp_path, frame, message):
    with pytest.raises(InputError, match=f"{message}.*csv or parquet"):
        io.write(frame, tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())
