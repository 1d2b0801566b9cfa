"""Spark on two cores: against MLlib, and on data that is far larger than its tasks' memory."""

import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import basketry.spark
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.ml.fpm import FPGrowth
from pyspark.sql import DataFrame, SparkSession, functions

from .files import Data
from .harness import TARGET, THREADS, best, heading, row, seconds

MEMORY_LIMIT = 16 << 20


def folder(data: Data) -> Path:
    """Lists of text, in a file for each batch."""
    path = TARGET / "bench-data" / f"{data.shape}-{data.rows}-{data.seed}-lists"
    if not path.exists():
        unfinished = path.with_name(f"new-{path.name}")
        unfinished.mkdir(parents=True, exist_ok=True)
        for number, lists in enumerate(data.batches()):
            table = pa.table({"items": lists.cast(pa.list_(pa.string()))})
            pq.write_table(table, unfinished / f"{number}.parquet", row_group_size=len(lists) // 4 + 1)
        unfinished.rename(path)
    return path


def digest(found: DataFrame, count: str) -> tuple[int, ...]:
    """Makes Spark read every result."""
    return tuple(found.agg(functions.count("*"), functions.sum(functions.size("items") * found[count])).collect()[0])


def bare_pass(frame: DataFrame) -> None:
    def count(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        yield pa.record_batch({"rows": [sum(batch.num_rows for batch in batches)]})

    frame.mapInArrow(count, "rows long").collect()


def against_mllib(spark: SparkSession, data: Data, min_count: int) -> None:
    frame, answers = spark.read.parquet(str(folder(data))), set()
    mllib = FPGrowth(minSupport=(min_count - 0.5) / data.rows, numPartitions=2 * THREADS)
    ours = best(
        lambda: answers.add(digest(basketry.spark.itemsets(frame, items="items", min_count=min_count), "count"))
    )
    theirs = seconds(lambda: answers.add(digest(mllib.fit(frame).freqItemsets, "freq")))
    ((total, _),) = answers
    row(f"{data}, from {min_count:,}", f"{total:,}", f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f}x")


def beyond_memory(spark: SparkSession, data: Data) -> None:
    frame = spark.read.parquet(str(folder(data)))
    occurrences = frame.select(functions.sum(functions.size("items"))).collect()[0][0]
    mine, found = partial(basketry.spark.itemsets, frame, items="items", min_support=0.0001), []
    counting = seconds(lambda: found.append(mine(memory_limit=MEMORY_LIMIT)))
    rest = seconds(lambda: digest(found[0], "count"))
    roomy, bare = seconds(lambda: digest(mine(), "count")), seconds(partial(bare_pass, frame))
    times = [f"{time:.1f} s" for time in (counting, rest, counting + rest, roomy, bare)]
    row(data, f"{4 * occurrences / (THREADS * MEMORY_LIMIT):.1f}x", *times)


def run(seed: int) -> None:
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "driver.host": "127.0.0.1",
        "driver.memory": "4g",
        "ui.enabled": "false",
        "ui.showConsoleProgress": "false",
    }
    builder = SparkSession.builder.config(map={f"spark.{name}": setting for name, setting in settings.items()})
    with builder.master(f"local[{THREADS}]").config("spark.sql.shuffle.partitions", 4).getOrCreate() as spark:
        spark.sparkContext.setLogLevel("OFF")
        heading("Frequent itemsets", "Results", "Basketry", "MLlib", "Ratio")
        for shape, rows, min_count in [("board", 5_000, 1_150), ("survey", 30_000, 1_500), ("clicks", 200_000, 100)]:
            against_mllib(spark, Data(shape, rows, seed), min_count)
        heading(
            "At 0.01%",
            "Size against the memory",
            "Count",
            "Route and mine",
            "In all",
            "With 1 GiB a task",
            "A bare pass",
        )
        for rows in (2_500_000, 5_000_000, 10_000_000):
            beyond_memory(spark, Data("clicks", rows, seed))
