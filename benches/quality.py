#!/usr/bin/env python3
"""Measure how good a running service's recommendations and insights are, and print Markdown rows.

Each FILE is anything that the service can read. Reading parameters may follow it, as in
`orders.csv?item_column=Description`. The datasets that this uploads are deleted again.
"""

import argparse
import json
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path
from statistics import mean
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen

Rows = list[list[str]]

OFFERED = 5
LARGEST_CART = 8
TRADES_PER_BASKET = 10


@dataclass
class Dataset:
    url: str
    is_table: bool

    def get(self, route: str, **query: object) -> Any:
        with urlopen(f"{self.url}/{route}?{urlencode(query, doseq=True)}") as answer:
            return json.load(answer)

    def rows(self) -> Rows:
        rows: Rows = []
        while page := self.get("transactions", offset=len(rows), limit=10_000)["data"]:
            rows += [transaction["items"] for transaction in page]
        return rows


@contextmanager
def uploaded(service: str, body: bytes, query: str) -> Iterator[Dataset]:
    with urlopen(f"{service}/v1/datasets?{query}", body) as answer:
        stored = json.load(answer)
    url = f"{service}/v1/datasets/{stored['id']}"
    try:
        yield Dataset(url, stored["read_as"]["layout"] == "table")
    finally:
        urlopen(Request(url, method="DELETE")).close()


@dataclass
class Source:
    """The transactions of one file, and a way to store some of them."""

    service: str
    rows: Rows
    is_table: bool

    @contextmanager
    def stored(self, rows: Rows) -> Iterator[Dataset]:
        body = [dict(item.split("=", 1) for item in row) for row in rows] if self.is_table else rows
        query = "layout=table&bins=0" if self.is_table else ""
        with uploaded(self.service, json.dumps(body).encode(), query) as dataset:
            yield dataset


class Baselines:
    """Popularity, and pairs seen three times or more, ranked by Wilson's lower bound of their confidence."""

    def __init__(self, rows: Rows) -> None:
        self.holding: dict[str, Rows] = defaultdict(list)
        for row in rows:
            for item in row:
                self.holding[item].append(row)
        self.popular = [item for item, _ in Counter(chain(*rows)).most_common(OFFERED + LARGEST_CART)]
        self.partners = cache(self._partners)

    def _partners(self, item: str) -> list[tuple[float, str]]:
        total = len(self.holding[item])
        return sorted(
            (-(count + 1.92 - 1.96 * math.sqrt(count * (1 - count / total) + 0.96)) / (total + 3.84), partner)
            for partner, count in Counter(chain(*self.holding[item])).items()
            if count >= 3
        )[: OFFERED + LARGEST_CART]

    def by_popularity(self, cart: list[str]) -> list[str]:
        return [item for item in self.popular if item not in cart][:OFFERED]

    def by_pairs(self, cart: list[str]) -> list[str]:
        ranked = [item for _, item in sorted(chain(*map(self.partners, cart)))]
        return [item for item in dict.fromkeys(ranked + self.popular) if item not in cart][:OFFERED]


def recommendations(source: Source, draw: random.Random, carts: int) -> dict[str, float]:
    """Hit rates in percent: trained on four fifths, with one item hidden from each held-out basket."""
    rows = draw.sample(source.rows, len(source.rows))
    unseen, seen = rows[: len(rows) // 5], rows[len(rows) // 5 :]
    baselines = Baselines(seen)
    hits: dict[str, list[bool]] = defaultdict(list)
    with source.stored(seen) as dataset:
        for row in islice((row for row in unseen if len(row) > 1), carts):
            hidden, *cart = draw.sample(row, min(len(row), LARGEST_CART + 1))
            offered = dataset.get("recommendations", item=cart, limit=OFFERED)["data"]
            hits["popularity"].append(hidden in baselines.by_popularity(cart))
            hits["pairs"].append(hidden in baselines.by_pairs(cart))
            hits["basketry"].append(any(entry["item"] == hidden for entry in offered))
    rates = {method: 100 * mean(outcomes) for method, outcomes in hits.items()}
    return rates | {"lead over pairs": rates["basketry"] - rates["pairs"]}


def shuffled_baskets(rows: Rows, draw: random.Random) -> Rows:
    """The same sizes and item counts: pairs of baskets trade the items that they do not share."""
    baskets = [set(row) for row in rows]
    for _ in range(TRADES_PER_BASKET * len(rows)):
        one, other = draw.sample(range(len(rows)), 2)
        shared, traded = baskets[one] & baskets[other], sorted(baskets[one] ^ baskets[other])
        draw.shuffle(traded)
        kept = len(baskets[one]) - len(shared)
        baskets[one], baskets[other] = shared.union(traded[:kept]), shared.union(traded[kept:])
    return [sorted(basket) for basket in baskets]


def shuffled_table(rows: Rows, draw: random.Random) -> Rows:
    """Each column in an order of its own."""
    columns: dict[str, list[str]] = defaultdict(list)
    for item in chain(*rows):
        columns[item.split("=", 1)[0]].append(item)
    records: Rows = [[] for _ in rows]
    for values in columns.values():
        for record, value in zip(draw.sample(records, len(values)), values, strict=True):
            record.append(value)
    return records


def insights(source: Source, draw: random.Random) -> dict[str, float]:
    """What is found in all the data, in a shuffle, and in one half; and what the other half confirms."""
    with source.stored(source.rows) as dataset:
        found = dataset.get("insights")["total"]
    with source.stored((shuffled_table if source.is_table else shuffled_baskets)(source.rows, draw)) as dataset:
        in_shuffle = dataset.get("insights")["total"]
    rows = draw.sample(source.rows, len(source.rows))
    with source.stored(rows[::2]) as seen, source.stored(rows[1::2]) as unseen:
        picked = [sides(rule) for rule in seen.get("insights")["data"]]
        significant = sum(unseen.get("evaluate", **rule)["p_value"] < 0.05 for rule in picked)
        again = sum(rule in map(sides, unseen.get("insights", limit=200, **rule)["data"]) for rule in picked)
    return {
        "found": found,
        "in a shuffle": in_shuffle,
        "picked": len(picked),
        "significant": significant,
        "again": again,
    }


def sides(rule: dict[str, Any]) -> dict[str, list[str]]:
    return {side: rule[side] for side in ("antecedent", "consequent")}


def summary(values: list[float]) -> str:
    low, high = round(min(values), 1), round(max(values), 1)
    return f"{low:g}" if low == high else f"{mean(values):.1f} ({low:g} to {high:g})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["recommendations", "insights"])
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--service", default="http://localhost:8080")
    parser.add_argument("--seeds", type=int, default=5, help="random splits of each file")
    parser.add_argument("--carts", type=int, default=2000, help="the most held-out baskets in a split")
    options = parser.parse_args()
    for index, file in enumerate(options.files):
        path, _, query = file.partition("?")
        with uploaded(options.service, Path(path).read_bytes(), query) as dataset:
            source = Source(options.service, dataset.rows(), dataset.is_table)
        runs = [
            insights(source, draw) if options.what == "insights" else recommendations(source, draw, options.carts)
            for draw in map(random.Random, range(101, 101 + options.seeds))
        ]
        if index == 0:
            print("| file | transactions |", " | ".join(runs[0]), "|")
        cells = [summary([run[figure] for run in runs]) for figure in runs[0]]
        print(f"| {Path(path).name} | {len(source.rows):,} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
