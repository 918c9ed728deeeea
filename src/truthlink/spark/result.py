"""A result on Spark, and the ways to one."""

from dataclasses import replace
from os import fspath
from typing import Any, NoReturn, Self

from pyspark.sql import DataFrame, SparkSession

from truthlink import io, views
from truthlink.config import Choices, Location, settings_of
from truthlink.errors import InputError
from truthlink.io import Table
from truthlink.lasting.choices import updated
from truthlink.lasting.state import Job, Run, State
from truthlink.linking import Model
from truthlink.progress import stage
from truthlink.request import Data, Request, check_continues, input_of, read_request
from truthlink.settings import Settings
from truthlink.spark import pipeline, reading
from truthlink.spark.folder import Folder
from truthlink.spark.frames import frame_of, small_frame
from truthlink.spark.hadoop import Place
from truthlink.spark.pipeline import Whole
from truthlink.spark.profiling import by_attribute, by_source, profile
from truthlink.spark.session import refusals, session


class SparkResult:
    """As `Result`, with DataFrames for its tables. Their rows are in no order."""

    def __init__(self, spark: SparkSession, whole: Whole, folder: Folder | None = None) -> None:
        self._spark, self._whole, self._folder = spark, whole, folder

    @property
    def links(self) -> DataFrame:
        return frame_of(self._spark, self._whole, views.links)

    @property
    def entities(self) -> DataFrame:
        return frame_of(self._spark, self._whole, views.entities)

    @property
    def values(self) -> DataFrame:
        return frame_of(self._spark, self._whole, views.values)

    @property
    def sources(self) -> DataFrame:
        return small_frame(self._spark, views.sources(self._whole.head))

    @property
    def changes(self) -> DataFrame:
        return frame_of(self._spark, self._whole, views.changes)

    @property
    def pairs(self) -> DataFrame:
        return frame_of(self._spark, self._whole, views.pairs)

    @property
    def settings(self) -> Settings:
        return views.settings(self._whole.head)

    @property
    def summary(self) -> dict[str, Any]:
        return self._whole.summary

    @property
    def runs(self) -> tuple[Run, ...]:
        return self._whole.head.runs

    def decide(self, decisions: Data) -> Self:
        """Apply decisions (`left, right, decision`) or overrides (`record, attribute, value`)."""
        table = io.read(decisions := reading.on_driver(decisions), name="decisions")
        with refusals():
            request = Request("decide", {"": table}, (input_of("decisions", decisions, table),))
            self._whole = _committed(pipeline.decide(self._whole, request), self._folder)
        return self

    def save(self, folder: Location) -> Self:
        """Write the result to a new folder, which it then keeps up to date."""
        target = Folder(Place.at(self._spark, fspath(folder)))
        if target.read():
            raise InputError(f"{folder} holds a result already; to take on its ids and decisions, give it as out=")
        with refusals():
            self._whole, self._folder = _committed(self._whole, target), target
        return self

    def _only_local(self, *_: object, **__: object) -> NoReturn:
        raise InputError(
            "a result on Spark cannot do that; it has its tables, decide and save. To add records, run again"
        )

    add = evaluate = explain = export = match = review = audit = _only_local

    def __repr__(self) -> str:
        return f"<truthlink.SparkResult of {self._whole.head.job}: {self.summary['entities']:,} entities>"


def make(
    job: Job,
    sources: Data,
    choices: Choices,
    *,
    master: str | None,
    out: Location | None,
    labels: Data,
    known: Data,
    force: bool,
    model: Model | None,
) -> SparkResult:
    """Run, link or fuse, as the next run of the folder `out` if there is one."""
    if choices.get("format") == "xlsx":
        raise InputError("the Spark engine writes folders of CSV or Parquet; choose one of those as the format")
    spark = session(master)
    folder = None if out is None else Folder(Place.at(spark, fspath(out)))
    stored = folder.read() if folder else None
    old = stored.head if stored else State(job)
    check_continues(old, job)
    old, settings = replace(old, job=job), settings_of(updated(old.choices, choices))
    extras = {"labels": reading.on_driver(labels), "known": reading.on_driver(known)}

    def asking(samples: list[Table]) -> Request:
        request = read_request(job, old, dict(zip(inputs.empty, samples, strict=True)), choices, force=force, **extras)
        read = (replace(each, rows=rows, sha256="") for each, rows in zip(request.inputs, counted.sizes, strict=False))
        return replace(request, inputs=(*read, *request.inputs[len(samples) :]), model=model)

    with refusals():
        with stage("Reading"):
            inputs = reading.read(spark, sources, settings)
            long = job == "fuse" and not settings.key
            counted = profile(inputs, by_attribute if long else by_source(settings.source_column))
        if job == "fuse":
            whole = pipeline.fuse(old, counted, asking)
        else:
            whole = pipeline.run(old, stored.states if stored else None, counted, asking)
        return SparkResult(spark, _committed(whole, folder), folder)


def load(location: Location, master: str | None) -> SparkResult:
    spark = session(master)
    folder = Folder(Place.at(spark, fspath(location)))
    if (whole := folder.read()) is None:
        raise InputError(f"{location} holds no truthlink result; make one with run, link or fuse")
    return SparkResult(spark, whole, folder)


def _committed(whole: Whole, folder: Folder | None) -> Whole:
    """The result as it is stored, which depends no more on the inputs or on the generation that it replaced."""
    if folder is None:
        return whole
    with stage("Writing"):
        notes, stored = folder.write(whole), folder.read()
    assert stored
    whole.states.rdd.unpersist()
    return replace(stored, summary=stored.summary | {"notes": [*whole.summary["notes"], *notes]}, counts=whole.counts)
