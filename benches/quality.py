#!/usr/bin/env python3
"""Measure how good a running service's recommendations and insights are, and print Markdown rows.

Each FILE is anything that the service can read. Reading parameters may follow it, as in
`orders.csv?item_column=Description`. The datasets that this uploads are deleted again.

`backtest` asks the service to test itself. `recommendations` makes its own splits, because every
method must be given the same carts.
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

import numpy as np
from scipy import linalg, sparse

Rows = list[list[str]]

OFFERED = 5
LARGEST_CART = 8
TRADES_PER_BASKET = 10
# EASE inverts a table of all pairs, so it is given only this many of the most frequent items.
EASE_ITEMS = 5000
# Whether a basket of s items counts as 1/s, and the ridge penalties to try with that.
EASE_PENALTIES = {False: [30, 300, 1000], True: [1, 3, 10, 50, 200]}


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


def ease_hit_rates(rows: Rows, trials: list[tuple[str, list[str]]]) -> Iterator[tuple[str, float]]:
    """The name and hit rate of each EASE model (Steck, 2019): every item's ridge regression on all the others."""
    places = {item: place for place, (item, _) in enumerate(Counter(chain(*rows)).most_common(EASE_ITEMS))}

    def matrix(baskets: Rows) -> Any:
        cells = [(row, places[item]) for row, basket in enumerate(baskets) for item in basket if item in places]
        return sparse.csr_array((np.ones(len(cells), np.float32), np.transpose(cells)), (len(baskets), len(places)))

    seen, carts = matrix(rows), matrix([cart for _, cart in trials])
    hidden = np.array([[places.get(item, -1)] for item, _ in trials])
    sizes = np.maximum(seen.sum(axis=1), 1)[:, None]
    for is_weighted, penalties in EASE_PENALTIES.items():
        gram = (seen.T @ (seen / sizes if is_weighted else seen)).toarray().astype(np.float32)
        for penalty in penalties:
            precision = linalg.inv(gram + penalty * np.eye(len(places), dtype=np.float32), assume_a="pos")
            scores = carts @ (precision / -np.diag(precision))
            scores[carts.nonzero()] = -np.inf
            offered = np.argpartition(-scores, min(OFFERED, len(places) - 1))[:, :OFFERED]
            yield f"{penalty}{' weighted' * is_weighted}", 100 * float((offered == hidden).any(axis=1).mean())


def recommendations(source: Source, draw: random.Random, carts: int) -> dict[str, float]:
    """Hit rates in percent: trained on four fifths, with one item hidden from each held-out basket."""
    rows = draw.sample(source.rows, len(source.rows))
    unseen, seen = rows[: len(rows) // 5], rows[len(rows) // 5 :]
    baselines = Baselines(seen)
    hits: dict[str, list[bool]] = defaultdict(list)
    drawn = (draw.sample(row, min(len(row), LARGEST_CART + 1)) for row in unseen if len(row) > 1)
    trials = [(hidden, cart) for hidden, *cart in islice(drawn, carts)]
    with source.stored(seen) as dataset:
        for hidden, cart in trials:
            offered = dataset.get("recommendations", item=cart, limit=OFFERED)["data"]
            hits["popularity"].append(hidden in baselines.by_popularity(cart))
            hits["pairs"].append(hidden in baselines.by_pairs(cart))
            hits["basketry"].append(any(entry["item"] == hidden for entry in offered))
    rates = {method: 100 * mean(outcomes) for method, outcomes in hits.items()}
    return rates | {f"EASE {name}": rate for name, rate in ease_hit_rates(seen, trials)}


def against_best_ease(runs: list[dict[str, float]]) -> list[dict[str, float]]:
    """Keeps the EASE model that did best on these very splits, which flatters it a little."""
    models = [name for name in runs[0] if name.startswith("EASE")]
    best = max(models, key=lambda name: mean(run[name] for run in runs))
    return [
        {name: run[name] for name in ("popularity", "pairs")}
        | {"EASE": run[best], "basketry": run["basketry"], "lead over EASE": run["basketry"] - run[best]}
        for run in runs
    ]


def backtest(dataset: Dataset) -> dict[str, float]:
    answer = dataset.get("backtest", limit=OFFERED)
    return {name: 100 * answer[name] for name in ("popular_hit_rate", "hit_rate", "coverage")}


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
    parser.add_argument("what", choices=["recommendations", "backtest", "insights"])
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--service", default="http://localhost:8080")
    parser.add_argument("--seeds", type=int, default=5, help="random splits of each file")
    parser.add_argument("--carts", type=int, default=2000, help="the most held-out baskets in a split")
    options = parser.parse_args()
    for index, file in enumerate(options.files):
        path, _, query = file.partition("?")
        draws = map(random.Random, range(101, 101 + options.seeds))
        with uploaded(options.service, Path(path).read_bytes(), query) as dataset:
            source = Source(options.service, dataset.rows(), dataset.is_table)
            if options.what == "backtest":
                runs = [backtest(dataset)]
            elif options.what == "insights":
                runs = [insights(source, draw) for draw in draws]
            else:
                runs = against_best_ease([recommendations(source, draw, options.carts) for draw in draws])
        if index == 0:
            print("| file | transactions |", " | ".join(runs[0]), "|")
        cells = [summary([run[figure] for run in runs]) for figure in runs[0]]
        print(f"| {Path(path).name} | {len(source.rows):,} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
