"""On a cluster of two executor processes. With SPARK_REMOTE=local[2], the same through Spark Connect."""

import doctest
import os
import signal
import sys
from pathlib import Path

import brute_force
import pyspark
import pytest
from pyspark.errors import PythonException
from pyspark.sql import SparkSession
from pyspark.sql import functions as f

import basketry
import basketry.spark

IS_REMOTE = "SPARK_REMOTE" in os.environ
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def spark():
    home = str(Path(pyspark.__file__).parent)
    os.environ.update(SPARK_HOME=home, SPARK_SCALA_VERSION="2.13", SPARK_LOCAL_IP="127.0.0.1")
    os.environ.update(PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": "3",
    }
    builder = SparkSession.builder.config(map=settings)
    session = (builder if IS_REMOTE else builder.master("local-cluster[2,1,1024]")).getOrCreate()
    yield session
    session.stop()


def frame(spark, baskets):
    return spark.createDataFrame([(basket,) for basket in baskets], "`the.items` array<string>").repartition(3)


@pytest.mark.parametrize("kind, shards", [("frequent", None), ("closed", 3), ("maximal", 9)])
def test_itemsets_are_those_of_brute_force(spark, kind, shards):
    baskets = brute_force.baskets(kind)
    found = basketry.spark.itemsets(
        frame(spark, baskets), items="the.items", kind=kind, min_support=0.05, shards=shards
    )
    assert brute_force.as_itemsets(found.collect()) == brute_force.itemsets(baskets, 3, kind)


def test_rules_of_order_lines_with_a_compound_id(spark):
    baskets = brute_force.baskets(2)
    lines = [(order // 10, order % 10, item) for order, basket in enumerate(baskets) for item in basket]
    df = spark.createDataFrame(lines, "day int, receipt int, product string")
    found = basketry.spark.rules(df, transaction=["day", "receipt"], item="product", min_count=3, min_confidence=0.6)
    assert brute_force.as_rules(found.collect()) == brute_force.rules(baskets, 3, "0.6")


def digits(spark, rows):
    """Each number's items are its digits, with their places, and so every count can be worked out."""
    return (
        spark.range(rows)
        .select(f.array(*(f.col("id") / 10**at for at in range(3))).alias("parts"))
        .select(f.transform("parts", lambda part, at: (f.floor(part) % 10 + 10 * at).cast("int")).alias("items"))
    )


def check_digits(found, rows):
    assert sorted(map(tuple, found.groupBy(f.size("items"), "count").agg(f.count("*")).collect())) == [
        (1, rows // 10, 30),
        (2, rows // 100, 300),
        (3, rows // 1000, 1000),
    ]


def test_shards_far_larger_than_their_memory(spark):
    found = basketry.spark.itemsets(digits(spark, 400_000), items="items", min_count=1, memory_limit="2MiB")
    check_digits(found, 400_000)


@pytest.mark.skipif(IS_REMOTE, reason="the server has no executors of its own")
def test_an_executor_may_die_while_shards_are_mined(spark, tmp_path):
    victim = tmp_path / "victim"

    def die_once(batches):
        """Runs in the same task as a shard, and kills the executor that it runs on."""
        for batch in batches:
            executor = os.getpid()
            while b"CoarseGrainedExecutorBackend" not in Path(f"/proc/{executor}/cmdline").read_bytes():
                executor = int(Path(f"/proc/{executor}/stat").read_text().rpartition(")")[2].split()[1])
            try:
                victim.symlink_to(f"/proc/{executor}")
            except FileExistsError:
                yield batch
            else:
                os.kill(executor, signal.SIGKILL)
                os._exit(1)

    found = basketry.spark.itemsets(digits(spark, 50_000), items="items", min_count=1, shards=4)
    check_digits(found.mapInArrow(die_once, found.schema), 50_000)
    assert victim.is_symlink() and not victim.exists()


@pytest.mark.parametrize("later", ["tea,rye\njam,figs\n", ""])
def test_data_that_changes_is_an_error(spark, tmp_path, later):
    path = tmp_path / "baskets.txt"
    path.write_text("tea,jam\nrye,figs\n")

    def read(batches):
        import pyarrow

        for _ in batches:
            lists = [line.split(",") for line in path.read_text().splitlines()]
            yield pyarrow.record_batch({"items": pyarrow.array(lists, pyarrow.list_(pyarrow.string()))})

    df = spark.range(1, numPartitions=1).mapInArrow(read, "items array<string>")
    found = basketry.spark.itemsets(df, items="items", min_count=1)
    assert found.count() == 6
    path.write_text(later)
    with pytest.raises(PythonException, match="The data changed"):
        found.collect()


def test_no_rows_give_no_results(spark):
    assert basketry.spark.rules(frame(spark, []), items="the.items", min_support=0.5).collect() == []


@pytest.mark.parametrize(
    "parameters, cause",
    [
        ({"items": "cart"}, "needs `min_support` or `min_count`"),
        ({"items": "carts", "min_count": 1}, "It has: id, cart, prices"),
        ({"items": "prices", "min_count": 1}, "array<double>"),
        ({"items": "cart", "item": "id", "min_count": 1}, "Give either"),
        ({"items": "cart", "min_count": 1, "kind": "generator"}, "one of frequent, closed, maximal"),
        ({"items": "cart", "min_count": 1, "min_lift": 2}, "not a parameter here"),
        ({"items": "cart", "min_count": 1, "shards": 0}, "`shards`"),
        ({"items": "cart", "min_count": 1, "memory_limit": 64}, "too small"),
    ],
)
def test_wrong_parameters_fail_before_any_data_is_read(spark, parameters, cause):
    df = spark.range(1).select("id", f.array(f.raise_error("read").cast("string")).alias("cart"))
    with pytest.raises(basketry.Error, match=cause):
        basketry.spark.itemsets(df.withColumn("prices", f.array(f.lit(1.5))), **parameters)


def test_the_examples_in_the_docs(spark):
    text = (ROOT / "docs/spark.md").read_text().replace('"examples/', f'"{ROOT}/examples/')
    examples = doctest.DocTestParser().get_doctest(text, {"spark": spark}, "spark.md", None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.attempted and not result.failed
