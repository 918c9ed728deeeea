"""Past a limit, a file is refused within a cap on memory and processor time."""

import gzip
import subprocess
import sys

import polars as pl
import pytest
import xlsxwriter

from truthlink import io

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from truthlink.cli import main
main()
"""


def gzipped(path, piece):
    """Four gigabytes, once decompressed."""
    path.write_bytes(gzip.compress(piece * (2**24 // len(piece))) * 256)


def huge(path):
    with path.open("wb") as file:
        file.truncate(17 * 2**30)


def far_corner(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "name")
        sheet.write("XFD1048576", "stray")


def long_parquet(path):
    pl.select(a=pl.repeat(True, 50_000_001)).write_parquet(path)


CASES = {
    "columns": (lambda path: path.write_text("a," * 100_000 + "a\n1\n"), "the limit is 2,000"),
    "cell": (lambda path: path.write_text("a,b\n1,2\n3," + "x" * 100_001), 'line 3, column "b": a cell is longer'),
    "endless line": (lambda path: gzipped(path, b"x"), "line 1: a cell is longer"),
    "rows": (lambda path: gzipped(path, b"a\n"), "limit of 50,000,000"),
    "cells": (lambda path: path.write_text("a," * 1_999 + "a\n" + "b\n" * 2_000_000), "2,000,000,000 cells"),
    "bytes": (huge, "limit of 16 GiB"),
    "sheet": (far_corner, "XFD1048576"),
    "parquet": (long_parquet, "limit of 50,000,000"),
}


@pytest.fixture
def capped(tmp_path, monkeypatch):
    """Run a command on the file "big", in 1 GiB and ten seconds of processor time."""
    monkeypatch.setenv("POLARS_MAX_THREADS", "2")  # Each thread's stack counts towards the cap.
    program = [sys.executable, "-c", CAPPED]
    return lambda job: subprocess.run(
        [*program, job, "big", "--out", "out"], cwd=tmp_path, capture_output=True, text=True
    )


@pytest.mark.parametrize("case", CASES)
def test_refused_within_the_cap(tmp_path, capped, case):
    make, message = CASES[case]
    make(tmp_path / "big")
    done = capped("run")
    assert done.returncode == 2, done.stderr
    assert message in " ".join(done.stderr.split())


def test_the_longest_cells_are_linked_and_fused_within_the_cap(tmp_path, capped, people, saved):
    words = [" ".join(f"w{row}x{at}" for at in range(20_000))[:100_000] for row in (1, 2, 3)]
    people.head(3).with_columns(notes=pl.Series(words))[[0, 1, 2, 0]].write_csv(tmp_path / "big")
    done = capped("run")
    assert done.returncode == 0, done.stderr
    assert sorted(saved("entities")["notes"]) == [text.strip() for text in words]


def test_too_many_sources_are_refused(command):
    pl.select(origin=pl.int_range(1_001), name=pl.lit("Ann Lee")).write_csv("a.csv")
    assert "the limit is 1,000" in command("link a.csv --source-column origin --out out", status=2)


def test_a_table_at_the_limits_is_read(tmp_path):
    (tmp_path / "a.csv").write_text(",".join(f"h{at}" for at in range(2_000)) + "\n" + "x," * 1_999 + "é" * 100_000)
    assert io.read(tmp_path / "a.csv").frame.shape == (1, 2_000)
