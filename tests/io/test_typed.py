"""Frames, Parquet, JSON Lines and workbooks, whose cells have types."""

import subprocess
import sys
from datetime import date, datetime

import duckdb
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from truthlink import io
from truthlink.errors import InputError

TYPED = pl.DataFrame(
    {
        "zip": ["00501", ""],
        "count": [5.0, float("nan")],
        "phone": [4915112345678.0, 0.25],
        "born": [date(1980, 1, 2), None],
        "seen": [datetime(2024, 5, 1), datetime(2024, 5, 1, 14, 30)],
        "active": [False, True],
    }
)
TEXT = [
    ("00501", "5", "4915112345678", "1980-01-02", "2024-05-01", "false"),
    (None, None, "0.25", None, "2024-05-01 14:30:00", "true"),
]


@pytest.mark.parametrize(
    "convert",
    [
        lambda f: f,
        pl.DataFrame.lazy,
        pl.DataFrame.to_pandas,
        pl.DataFrame.to_arrow,
        lambda f: duckdb.from_arrow(f.to_arrow()),
    ],
    ids=["polars", "lazy", "pandas", "pyarrow", "duckdb"],
)
def test_frames_become_the_text_that_a_user_expects(convert):
    assert io.read(convert(TYPED)).frame.rows() == TEXT


def test_parquet(tmp_path):
    TYPED.write_parquet(tmp_path / "a.parquet")
    assert io.read((tmp_path / "a.parquet").rename(tmp_path / "[a].parquet")).frame.rows() == TEXT


def test_pandas_with_an_index_mixed_types_and_odd_headers():
    frame = pd.DataFrame(
        [["x", 1, 2], [3.0, 4, 5], [None, 6, 7]], columns=[0, "a", "a"], index=pd.Index([7, 8, 9], name="id")
    )
    table = io.read(frame).frame
    assert table.columns == ["id", "0", "a", "a (2)"]
    assert table["0"].to_list() == ["x", "3", None]


def test_json_lines_with_nesting_and_late_keys(tmp_path):
    lines = ['{"id": 1, "at": {"zip": "00501"}, "tags": ["a", "b"]}'] * 200 + ["", '{"id": "x", "late": 2.0}']
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    frame = io.read(tmp_path / "a.jsonl").frame
    assert frame.columns == ["id", "at.zip", "tags", "late"]
    assert (frame.row(0), frame.row(-1)) == (("1", "00501", "a; b", None), ("x", None, None, "2"))


def test_a_broken_json_line_is_named(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 1}\n{"id": \n{"id": 3}\n')
    with pytest.raises(InputError, match="line 2"):
        io.read(tmp_path / "a.jsonl")


@pytest.fixture
def book(tmp_path):
    path = tmp_path / "book.xlsx"
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        book.add_worksheet("Cover").write(0, 0, "Customer lists")
        sheet = book.add_worksheet("People")
        sheet.write(1, 1, "Our customers")
        sheet.write_row(3, 1, ["zip", "born", "phone"])
        sheet.write_row(4, 1, ["00501", date(1980, 1, 2), 4915112345678])
        sheet.write_row(6, 1, [10115, "unknown", 0.25])
        book.add_worksheet("Other").write_column(0, 0, ["name", "Ann"])
    return path


def test_a_sheet_with_a_title_a_margin_and_mixed_cells(book):
    table = io.read(book)
    assert table.frame.columns == ["zip", "born", "phone"]
    assert table.frame.rows() == [("00501", "1980-01-02", "4915112345678"), ("10115", "unknown", "0.25")]
    assert table.place(1).endswith('sheet "People", row 7')
    assert 'read the sheet "People"' in table.notes[-1]


def test_a_sheet_by_name(book):
    assert io.read(book, "other").frame.item() == io.read(f"{book}#Other").frame.item() == "Ann"
    with pytest.raises(InputError, match=r'no sheet "Third".*"People"'):
        io.read(book, "Third")


def test_something_that_is_no_table_is_refused():
    with pytest.raises(InputError, match="Give a path, or a frame"):
        io.read(42)


def test_reading_imports_no_other_frame_library(book):
    code = "import sys; from truthlink import io; io.read(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code, book], capture_output=True, text=True, check=True).stdout
    assert not {"pandas", "pyarrow", "duckdb"} & set(modules.split())


def test_a_sheet_keeps_small_numbers_and_times_of_day(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "dose", "sum", "zero", "at"])
        sheet.write_row(1, 0, ["007", 1.25e-12, 0.1 + 0.2, 0])
        sheet.write(1, 4, 0.5, book.add_format({"num_format": "hh:mm"}))
    assert io.read(tmp_path / "a.xlsx").frame.rows() == [("007", "1.25e-12", "0.3", "0", "12:00:00")]
