"""A result folder on the cluster's file system. Its tables are folders of parts, as Spark writes them.

    .truthlink-spark/3.json     the commit of the third run: its generation, its summary, and its files' stamps
    .truthlink-spark/3-8f1c…/   that generation: the head, each bucket's state and, until they are moved, its files

A run fills a generation of its own, and commits it by one rename, which fails if another run was quicker. What follows
is moving and deleting, which whoever opens the folder next can finish.
"""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4
from zipfile import ZipFile

import pyarrow as pa
from pyspark.sql import DataFrame

from truthlink import config, io, outputs, report, store, views
from truthlink.errors import InputError
from truthlink.io.writing import guarded
from truthlink.lasting.state import State
from truthlink.spark.frames import View, frame_of, small_frame
from truthlink.spark.hadoop import Place
from truthlink.spark.pipeline import Whole
from truthlink.spark.spread import Buckets, Spread
from truthlink.store import Writer
from truthlink.store.folder import SPARK
from truthlink.store.generation import MODEL, read_state

ARCHIVES = "state binary"
CSV: dict[str, Any] = {
    "header": True,
    "escape": '"',
    "ignoreLeadingWhiteSpace": False,
    "ignoreTrailingWhiteSpace": False,
}


@dataclass(frozen=True)
class Folder:
    place: Place

    def read(self) -> Whole | None:
        """The stored result, or nothing if the folder is new."""
        if not (commit := self._commit()):
            if self.place.names() not in ([], [SPARK]):
                raise InputError(
                    f"{self.place} has files but is no result of the Spark engine; give a new or empty folder"
                )
            return None
        self._settle(commit)
        home, spark = self.place / SPARK / commit["generation"], self.place.spark
        stored = spark.read.schema(ARCHIVES).parquet(str(home / "states")).rdd
        states = Spread(stored, Buckets(commit["buckets"])).map(lambda row: _unzipped(row[0]))
        summary = commit["summary"] | {"files": sorted(commit["files"])}
        return Whole(_unzipped((home / "head.zip.zst").read()), states, summary)

    def write(self, whole: Whole) -> list[str]:
        """Commit a result as the successor of the one that it was made from. Returns notes for the user."""
        last, number = self._commit(), len(whole.head.runs)
        if last and last["summary"]["run"] >= number:
            raise self._overtaken()
        self.place.make_private()
        home = self.place / SPARK / f"{number}-{uuid4().hex}"
        try:
            archives = self.place.spark.createDataFrame(whole.states.map(lambda own: (_zipped(own),)).rdd, ARCHIVES)
            archives.write.parquet(str(home / "states"), compression="none")
            (home / "head.zip.zst").write(_zipped(whole.head))
            _write_files(whole, home / "files")
            files = {name: _stamp(home / "files" / name) for name in (home / "files").names()}
            commit = {"generation": home.name, "buckets": whole.states.buckets.count, "summary": whole.summary}
            commit |= {"files": files, "superseded": last["files"] if last else {}}
            (home / "commit.json").write(json.dumps(commit).encode())
            (home / "commit.json").move(self.place / SPARK / f"{number}.json")
        except BaseException as error:
            if (self._commit() or {}).get("generation") != home.name:
                home.delete()
            raise self._overtaken() if isinstance(error, FileExistsError) else error from None
        return self._settle(commit)

    def _overtaken(self) -> InputError:
        return InputError(f"{self.place} has been changed by another run meanwhile; nothing was stored, so run again")

    def _commit(self) -> dict[str, Any] | None:
        numbers = [int(Path(name).stem) for name in (self.place / SPARK).names() if name.endswith(".json")]
        return json.loads((self.place / SPARK / f"{max(numbers)}.json").read()) if numbers else None

    def _settle(self, commit: Mapping[str, Any]) -> list[str]:
        """Put the committed files in place, and remove older ones. What the user has changed is moved aside."""
        private, notes = self.place / SPARK, []
        if not (staged := private / commit["generation"] / "files").exists():
            return []
        waiting = staged.names()
        for name in [*waiting, *commit["superseded"].keys() - commit["files"].keys()]:
            if (target := self.place / name).exists() and _stamp(target) == commit["superseded"].get(name):
                target.delete()
            elif target.exists() and name in waiting:
                names = (self.place / Path(name).with_stem(f"{Path(name).stem}.edited-{n}").name for n in count(1))
                target.move(aside := next(place for place in names if not place.exists()))
                notes.append(f"You had changed {name}; your copy is now {aside.name}.")
            if name in waiting:
                (staged / name).move(target)
        for name in {name for name in private.names() if "-" in name} - {commit["generation"]}:
            if int(name.partition("-")[0]) <= commit["summary"]["run"]:
                (private / name).delete()
        staged.delete()
        return notes


def _write_files(whole: Whole, place: Place) -> None:
    head, spark, format = whole.head, place.spark, whole.head.settings.format
    shown: dict[str, View] = {"values": views.values, "entities": views.entities} if head.fusion else {}
    small: dict[str, Writer] = {outputs.SETTINGS: _text(config.to_toml(views.settings(head)))}
    if head.linked:
        shown |= {"links": views.links, "changes": views.changes} | (
            {"pairs": views.pairs} if head.settings.pairs else {}
        )
        small[MODEL] = _text(head.linked.model.to_json())
    if head.fusion:
        model = head.linked.model if head.linked else None
        seen = whole.summary, views.settings(head), views.sources(head), report.body_of(head)
        facts = report.gather(*seen, whole.counts, model)
        small["report.html"] = partial(report.write_page, facts)
        _write_table(small_frame(spark, _as(format, views.sources)(head)), place / f"sources.{format}")
        if head.linked:
            small["review.xlsx"] = partial(report.write_review, facts)
        if head.linked and head.judgements.overrides["doubted"].any():
            small[f"overrides-to-review.{format}"] = partial(io.write, views.doubted_overrides(head))
    for name, view in shown.items():
        _write_table(frame_of(spark, whole, _as(format, view)), place / f"{name}.{format}")
    with _written(small) as scratch:
        for name in small:
            (place / name).write((scratch / name).read_bytes())


def _as(format: str, view: View) -> View:
    return (lambda state: guarded(view(state))) if format == "csv" else view


def _write_table(frame: DataFrame, place: Place) -> None:
    if place.name.endswith(".csv"):
        frame.write.options(**CSV).csv(str(place))
    else:
        frame.write.parquet(str(place))


def _text(text: str) -> Writer:
    return partial(Path.write_text, data=text, encoding="utf-8")


def _stamp(place: Place) -> str:
    return hashlib.sha256(repr(sorted(place.stamps())).encode()).hexdigest()


def _zipped(state: State) -> bytes:
    """A state as the local engine stores it, in one archive."""
    with _written(store.writers(state)) as scratch, ZipFile(archive := BytesIO(), "w") as files:
        for path in scratch.iterdir():
            files.write(path, path.name)
    return bytes(pa.compress(archive.getbuffer(), "zstd", asbytes=True))


def _unzipped(archive: bytes) -> State:
    plain = pa.input_stream(pa.py_buffer(archive), "zstd").read()
    with _written({}) as scratch, ZipFile(BytesIO(plain)) as files:
        files.extractall(scratch)
        return read_state(scratch)


@contextmanager
def _written(writers: Mapping[str, Writer]) -> Iterator[Path]:
    """Files in a private folder, beside Spark's own scratch, for as long as the block lasts."""
    with TemporaryDirectory(dir=os.environ.get("SPARK_LOCAL_DIRS", "").partition(",")[0] or None) as scratch:
        for name, writer in writers.items():
            writer(Path(scratch, name))
        yield Path(scratch)
