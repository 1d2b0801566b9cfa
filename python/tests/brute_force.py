"""Seeded baskets, and their itemsets and rules straight from the definitions."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations


def baskets(seed, count=60):
    draw = random.Random(seed)
    shares = {name: draw.choice([0.15, 0.4, 0.7]) for name in ["ale", "brie", "cod", "dill", "eel", "fig", "gin"]}
    return [[name for name, share in shares.items() if draw.random() < share] or ["ale"] for _ in range(count)]


def counts(rows):
    return Counter(part for row in rows for size in range(1, len(row) + 1) for part in combinations(sorted(row), size))


def itemsets(rows, min_count, kind="frequent"):
    frequent = {items: count for items, count in counts(rows).items() if count >= min_count}

    def is_kept(items, count):
        larger = [other for more, other in frequent.items() if set(items) < set(more)]
        return {"frequent": True, "closed": count not in larger, "maximal": not larger}[kind]

    return sorted((items, count) for items, count in frequent.items() if is_kept(items, count))


def rules(rows, min_count, min_confidence):
    known, found = counts(rows), []
    for items, count in itemsets(rows, min_count):
        for left in (left for size in range(1, len(items)) for left in combinations(items, size)):
            right = tuple(item for item in items if item not in left)
            if Fraction(count, known[left]) >= Fraction(min_confidence):
                found.append((left, right, count, known[left], known[right]))
    return sorted(found)


def as_itemsets(rows):
    return sorted((tuple(row["items"]), row["count"]) for row in rows)


def as_rules(rows):
    figures = ["count", "antecedent_count", "consequent_count"]
    return sorted((tuple(row["antecedent"]), tuple(row["consequent"]), *(row[it] for it in figures)) for row in rows)
