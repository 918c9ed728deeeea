"""Made the folders `link`, `keyed`, `doubted`, `spark_run` and `spark_fuse`, with version 0.1.0 (c09755e).

They stand for users' folders, so do not make them again to pass a test. `expected/` has each one's tables, as that
version showed them.
"""

import os
import shutil
from pathlib import Path

import polars as pl

import truthlink
from truthlink.demo import example

os.chdir(Path(__file__).parent)
made = example(80)
crm, billing, survey = (pl.read_csv(f"{name}.csv", infer_schema=False) for name in ("crm", "billing", "survey"))
sources = {"crm": crm, "billing": billing, "survey": survey}
same = pl.DataFrame({"left": ["C-1002", "C-1001"], "right": ["C-1003", "C-1004"], "decision": "same"})
phone = pl.DataFrame({"record": "C-1005", "attribute": "Phone", "value": "303-555-0142"})


def expect(name, result, *tables):
    for table in tables:
        frame = getattr(result, table)
        frame = frame if isinstance(frame, pl.DataFrame) else pl.DataFrame(frame.toArrow())
        frame.sort(frame.columns).write_csv(f"expected/{name}.{table}.csv")


Path("expected").mkdir()

# Labels, an ignored column, a source without ids of which a record has left, and tables in Parquet.
labels = made.truth.filter(pl.col("id").is_in(crm["Contact ID"].tail(10).implode()))
options = {"ignore": "Income", "format": "parquet", "pairs": True, "unique": "billing"}
truthlink.link(sources, out="link", labels=labels, **options)
expect("link", truthlink.link(sources | {"survey": survey[1:]}, out="link"), "links", "changes", "pairs")

# Tables that share a key, with known values and an override.
days = pl.DataFrame({"ticker": "NA", "day": [f"2024-01-{day:02}" for day in range(1, 29)]})
feeds = {name: days.with_columns(close=100 + pl.int_range(28) * step % 7) for step, name in enumerate("abc", 1)}
known = pl.DataFrame({"entity": ["NA|2024-01-01"], "attribute": "close", "value": "100"})
keyed = truthlink.fuse(feeds, key=["ticker", "day"], known=known, out="keyed")
keyed.decide(pl.DataFrame({"record": "NA|2024-01-02", "attribute": "close", "value": "99"}))
expect("keyed", keyed, "entities", "values", "sources")

# An override whose value a source has since changed, and a known value.
known = pl.DataFrame({"entity": "C-1006", "attribute": "City", "value": "Ely"})
truthlink.run(sources, out="doubted", known=known).decide(phone)
changed = pl.when(pl.col("Contact ID") == "C-1005").then(pl.lit("720-555-0199")).otherwise("Phone").alias("Phone")
doubted = truthlink.run(sources | {"crm": crm.with_columns(changed)}, out="doubted")
expect("doubted", doubted, "links", "entities", "values", "sources", "changes")

# Spark, in several buckets: a decision, an override, and a record that has left.
from pyspark.sql import SparkSession  # noqa: E402

settings = {"spark.truthlink.bucket": "30", "spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
truthlink.run(sources, out="spark_run", engine="spark", threshold=0.6).decide(same).decide(phone)
spark_run = truthlink.run(sources | {"crm": crm[1:]}, out="spark_run", engine="spark")
expect("spark_run", spark_run, "links", "entities", "values", "sources", "changes")
claims = doubted.values.head(60).select("entity", "value", source=pl.col("sources").str.head(3))
expect("spark_fuse", truthlink.fuse(claims, out="spark_fuse", engine="spark"), "entities", "values", "sources")

for name in ("link", "keyed", "doubted", "spark_run", "spark_fuse"):
    for path in Path(name).iterdir():
        if not path.name.startswith((".truthlink", "links", "settings")):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
