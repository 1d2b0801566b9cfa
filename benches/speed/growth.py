"""How a shop's costs grow with its orders, products, days and parts, and how much one machine holds."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from .goals import DATASET
from .harness import RUNS, TARGET, heading, ms, row, seconds, serve
from .parts import add, load, order_lines, save
from .questions import REQUESTS
from .shapes import skewed

BATCH = 500_000
MORE_REQUESTS = ["rules?level=category", "totals?by=time.month"]


def named(prefix: str, numbers: object, count: int) -> pa.Array:
    names = pc.binary_join_element_wise(prefix, pa.array(np.arange(count)).cast(pa.string()), " ")
    return pa.DictionaryArray.from_arrays(pa.array(numbers, pa.int32()), names)


@dataclass(frozen=True)
class Shop:
    """Orders of about seven lines, bought for a recipe or two at a time."""

    orders: int
    products: int
    days: int
    seed: int

    def batches(self) -> Iterator[pa.Table]:
        random = np.random.default_rng(self.seed)
        recipes = skewed(random, self.products, (self.products // 2, 6), 0.7)
        for first in range(0, self.orders, BATCH):
            orders = np.arange(first, min(first + BATCH, self.orders))
            order = np.repeat(orders, 1 + random.poisson(0.7, len(orders)))
            product = recipes[skewed(random, len(recipes), len(order), 0.6)].ravel()
            bought = random.random(len(product)) < 0.7
            order, product = np.repeat(order, 6)[bought], product[bought]
            columns = {
                "order_id": order + 100_000,
                "time": np.datetime64("2026-01-01T00:00:00") + order * self.days * 86_400 // self.orders,
                "store": pa.array(["North", "South", "East", "West"]).take(order % 4),
                "product": named("product", product, self.products),
                "category": named("category", product % 60, 60),
                "quantity": 1 + (order + product) % 3,
                "price": (49 + product * 7919 % 1500) / 100,
            }
            yield pa.table(columns)

    def file(self) -> Path:
        path = TARGET / "bench-data" / f"orders-{self.orders}-{self.products}-{self.days}-{self.seed}.parquet"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            unfinished, batches = path.with_name(f"new-{path.name}"), self.batches()
            first = next(batches)
            with pq.ParquetWriter(unfinished, first.schema, store_schema=False) as writer:
                writer.write_table(first)
                for batch in batches:
                    writer.write_table(batch)
            unfinished.rename(path)
        return path


def costs(shop: Shop) -> dict[str, float]:
    """The times of an upload and of each request after it, on a new server, and its peak memory."""
    with serve() as server:
        found = {"Upload": seconds(partial(server.upload, shop.file()))}
        for request in REQUESTS + MORE_REQUESTS:
            found[f"`{request}`"] = seconds(partial(server.download, f"{DATASET}/{request}"))
        return {**found, "Peak memory": server.peak_memory()}


def least_costs(shop: Shop) -> dict[str, float]:
    runs = [costs(shop) for _ in range(RUNS)]
    return {name: min(run[name] for run in runs) for name in runs[0]}


def shown(name: str, cost: float) -> str:
    return f"{cost / (1 << 20):,.0f} MiB" if name == "Peak memory" else ms(cost)


def in_parts(days: int, seed: int) -> dict[str, float]:
    """Of days of 100 orders, which are added one by one."""
    with tempfile.TemporaryDirectory(dir=TARGET) as folder, serve() as server:
        _, files = save(order_lines(100 * days, days, seed), folder)
        times = [seconds(partial(add, server, file)) for file in files]
        return {
            "Adding the last": min(times[-RUNS:]),
            "Adding them all": sum(times),
            "Peak memory": server.peak_memory(),
            "The first answer after a start": min(load(server, "daily") for _ in range(RUNS)),
        }


def run(seed: int) -> None:
    shop = Shop(200_000, 3_000, 365, seed)
    larger = [replace(shop, orders=2_000_000), replace(shop, products=30_000), replace(shop, days=3_650)]
    base, grown = least_costs(shop), [least_costs(shop) for shop in larger]
    heading("", "200,000 orders", "10x the orders", "10x the products", "10x the days")
    for name, cost in base.items():
        row(name, shown(name, cost), *(f"{costs[name] / cost:.1f}x" for costs in grown))
    year, decade = (in_parts(days, seed) for days in (365, 3_650))
    heading("", "365 parts", "10x the parts")
    for name, cost in year.items():
        row(name, shown(name, cost), f"{decade[name] / cost:.1f}x")


def scale(seed: int, orders: int) -> None:
    os.environ["BASKETRY_MAX_UPLOAD"] = "64GiB"
    file = Shop(orders, 30_000, 1_000, seed).file()
    heading(f"{orders:,} orders, {pq.read_metadata(file).num_rows:,} lines", "Time", "Peak memory")
    with serve() as server:
        steps = {"Upload": partial(server.upload, file)}
        for request in ["rules", "rules?sort=excess_value", "rules?level=category&where=time=last:90d", "related"]:
            steps[f"`{request}`"] = partial(server.download, f"{DATASET}/{request}")
        for name, step in steps.items():
            row(name, f"{seconds(step):.1f} s", shown("Peak memory", server.peak_memory()))
