"""Whatever holds the data, it reads as the same transactions."""

import io

import brute_force
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import basketry

BASKETS = brute_force.baskets(1)
LINES = pd.DataFrame([(id, item) for id, row in enumerate(BASKETS) for item in row], columns=["order_id", "product"])
MARKS = pd.crosstab(LINES["order_id"], LINES["product"])
SOURCES = {
    "sets": lambda: [frozenset(row) for row in BASKETS],
    "a generator of arrays": lambda: (np.array(row) for row in BASKETS),
    "a dict with numpy keys": lambda: dict(zip(np.arange(len(BASKETS)), BASKETS, strict=True)),
    "records": lambda: LINES.to_dict("records"),
    "a binary file": lambda: io.BytesIO(LINES.to_csv(index=False).encode()),
    "a frame indexed by order": lambda: LINES.set_index("order_id"),
    "a frame with another named index": lambda: LINES.set_axis(pd.Index(np.arange(len(LINES)) % 7, name="batch")),
    "a series of lists": lambda: LINES.groupby("order_id")["product"].apply(list),
    "sparse marks": lambda: (MARKS > 0).astype(pd.SparseDtype(bool, False)),
    "a pivot": lambda: LINES.assign(units=2).pivot_table(["units"], "order_id", "product", fill_value=0),
    "a lazy frame": lambda: pl.from_pandas(LINES).lazy(),
    "a chunked array": lambda: pa.chunked_array([BASKETS[:9], BASKETS[9:]]),
    "a query": lambda: duckdb.sql("select order_id, list(product) items from LINES group by all"),
}


def transactions(source, **parameters):
    return [row["items"] for row in basketry.read(source, **parameters).transactions()]


@pytest.mark.parametrize("name", SOURCES)
def test_every_source_gives_the_same_baskets(name):
    assert sorted(transactions(SOURCES[name]())) == sorted(BASKETS)


def test_items_in_the_index_are_mined_only_when_named():
    quantities = LINES.groupby(["order_id", "product"]).size().rename("quantity")
    with pytest.raises(basketry.Error, match="reset_index"):
        basketry.read(quantities)
    assert transactions(quantities, item_column="product") == BASKETS


def test_several_paths_are_parts(tmp_path):
    paths = [tmp_path / "early.csv", tmp_path / "late.parquet"]
    LINES[LINES["order_id"] < 30].to_csv(paths[0], index=False)
    LINES[LINES["order_id"] >= 30].to_parquet(paths[1], index=False)
    assert transactions(paths) == BASKETS


def test_codes_may_be_numbers_in_some_rows():
    frame = pd.DataFrame({"order_id": [1, 1, 2, 2], "product": [10, "A1", 10, None]})
    assert transactions(frame) == [["10", "A1"], ["10"]]


def test_intervals_and_periods_are_their_text():
    frame = pd.DataFrame({"age": pd.cut([1, 9], [0, 5, 10]), "month": pd.period_range("2026-01", periods=2, freq="M")})
    found = transactions(frame, layout="table", keep_column="month")
    assert found == [["age=(0, 5]", "month=2026-01"], ["age=(5, 10]", "month=2026-02"]]


@pytest.mark.parametrize("memory_limit", ["1GiB", "48MiB"])
def test_a_long_stream_is_read_in_order_from_memory_or_from_disk(memory_limit):
    row = np.arange(300_000)
    lines = pa.table({"order_id": row // 3, "product": row % 1000, "padding": pa.repeat("x" * 60, len(row))})
    reading = {"transaction_column": "order_id", "item_column": "product", "ignore_column": "padding"}
    orders = basketry.read(lines.to_reader(max_chunksize=50_000), memory_limit=memory_limit, **reading)
    table = orders.transactions().to_arrow()
    assert table["id"].cast(pa.int64()).to_pylist() == list(range(100_000))
    assert table["items"][-1].as_py() == ["997", "998", "999"]


def failing_stream():
    yield pa.record_batch({"items": [["tea"]]})
    raise OSError("the line went dead")


@pytest.mark.parametrize(
    "source, code, cause",
    [
        (np.eye(3, dtype=bool), "ambiguous_data", "one-hot"),
        ([[1, 0, 1], [0, 1, 1]], "ambiguous_data", "one-hot"),
        (io.StringIO("a,b"), "unreadable_data", "open as text"),
        ("no such file.csv", "unreadable_data", "no such file.csv"),
        (7, "unreadable_data", "int"),
        (pd.DataFrame(), "empty_dataset", "no rows"),
        (
            pa.RecordBatchReader.from_batches(pa.schema({"items": pa.list_(pa.string())}), failing_stream()),
            "unreadable_data",
            "the line went dead",
        ),
    ],
)
def test_what_cannot_be_read_names_its_cause(source, code, cause):
    with pytest.raises(basketry.Error, match=cause) as caught:
        basketry.read(source)
    assert caught.value.code == code and "curl" not in str(caught.value)


def test_products_may_have_their_key_in_the_index():
    products = pd.DataFrame({"sku": list(MARKS.columns), "aisle": ["drink", "food"] * 3 + ["drink"]}).set_index("sku")
    orders = basketry.read(LINES).with_products(products)
    assert orders.info["products"] == {"listed": 7, "key_column": "sku", "name_column": None}
    assert {row["item"] for row in orders.items(level="aisle")} == {"drink", "food"}
