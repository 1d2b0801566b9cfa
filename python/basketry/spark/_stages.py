"""The plan that Spark runs: count, route, mine and, for rules, look up and derive."""

from collections.abc import Callable

import pyarrow
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as f
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_type

from .._error import Error
from ._tasks import COUNTED, ROUTED, Batches, Job, Request

MOST_SHARDS = 100_000


def mine(
    baskets: DataFrame, is_for_rules: bool, parameters: list[tuple[str, str]], shards: int | None, memory_limit: str
) -> DataFrame:
    if shards is not None and (type(shards) is not int or not 1 <= shards <= MOST_SHARDS):
        detail = f"`shards` must be a whole number from 1 to {MOST_SHARDS}, not {shards!r}"
        raise Error._because("invalid_parameter", detail)
    item_type = to_arrow_type(baskets.schema["items"].dataType).value_type
    request = Request(is_for_rules, parameters, memory_limit, item_type)
    census = _census(baskets, request)
    job = Job(request, census, shards or request.native().usual_shards(census, _cores(baskets.sparkSession)))
    found = _map(_shards(baskets, job), job.mine, job.mined_schema())
    return _rules(found, job) if is_for_rules else found


def _map(frame: DataFrame, step: Callable[[Batches], Batches], schema: pyarrow.Schema) -> DataFrame:
    return frame.mapInArrow(step, from_arrow_schema(schema))


def _census(baskets: DataFrame, request: Request) -> pyarrow.Table:
    """All that reaches the driver: the items that may be frequent, and the number of transactions."""
    least = request.native().least_count()
    sums = f.sum("count").alias("count"), f.sum("checksum").alias("checksum"), f.max("may_be_frequent").alias("may")
    counts = _map(baskets, request.count, COUNTED).groupBy("item").agg(*sums)
    kept = counts.where(f.col("item").isNull() | (f.col("may") & (f.col("count") >= least))).drop("may").toArrow()
    return kept.cast(pyarrow.schema(map(COUNTED.field, kept.column_names)))


def _cores(spark: SparkSession) -> int:
    """Spark Connect cannot ask, but a range has a partition for each core."""
    last = spark.range(MOST_SHARDS).where(f.col("id") == MOST_SHARDS - 1)
    return int(last.select(f.spark_partition_id()).collect()[0][0]) + 1


def _shards(baskets: DataFrame, job: Job) -> DataFrame:
    """Each partition has the rows of one shard."""
    # A shard that got nothing would never run, and so never notice that the data has vanished.
    wake = baskets.sparkSession.range(job.shards, numPartitions=1).select(f.col("id").cast("int").alias("shard"))
    routed = _map(baskets, job.route, ROUTED).unionByName(wake, allowMissingColumns=True)
    return routed.repartitionById(job.shards, "shard")


def _rules(itemsets: DataFrame, job: Job) -> DataFrame:
    """An itemset's stem is the itemset without its rarest `item`. No row has a higher count than its stem does."""
    looked_up = itemsets.withColumn("stem_count", f.max("count").over(Window.partitionBy("stem")))
    by_item = looked_up.where(f.col("item").isNotNull()).repartition("item").sortWithinPartitions("item")
    return _map(by_item, job.make_rules, job.request.schema())
