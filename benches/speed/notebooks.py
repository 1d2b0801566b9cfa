"""From a pandas frame of order lines to a frame of rules, against the other packages and the command line."""

import multiprocessing
import resource
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import basketry
import pandas as pd

from .files import Data
from .harness import THREADS, best, heading, mine, ms, row, seconds

MIN_CONFIDENCE = 0.5
PATIENCE_SECONDS = 30
MOST_BYTES = 12 << 30


@dataclass(frozen=True)
class Case:
    data: Data
    min_support: float
    max_length: int

    def lines(self) -> pd.DataFrame:
        return pd.read_parquet(self.data.file("pairs.parquet"))


def ours(lines: pd.DataFrame, case: Case) -> int:
    orders = basketry.read(lines, threads=THREADS)
    rules = orders.rules(min_support=case.min_support, min_confidence=MIN_CONFIDENCE, max_length=case.max_length)
    return len(rules.to_pandas())


def in_mlxtend(lines: pd.DataFrame, case: Case) -> int:
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    from scipy.sparse import coo_array

    (order, _), (item, names) = lines["order_id"].factorize(), lines["item"].factorize()
    marks = pd.DataFrame.sparse.from_spmatrix(coo_array((order >= 0, (order, item))), columns=names)
    itemsets = fpgrowth(
        marks.astype(pd.SparseDtype(bool, False)), case.min_support, use_colnames=True, max_len=case.max_length
    )
    return len(association_rules(itemsets, min_threshold=MIN_CONFIDENCE))


def in_rusket(lines: pd.DataFrame, case: Case) -> int:
    import rusket

    model = rusket.FPGrowth.from_transactions(
        lines, "order_id", "item", min_support=case.min_support, max_len=case.max_length
    )
    return len(model.association_rules(min_threshold=MIN_CONFIDENCE))


def in_fastapriori(lines: pd.DataFrame, case: Case) -> int:
    """It takes one length at a time, and gives only the rules with one item on the right."""
    from fastapriori import find_associations

    find = partial(
        find_associations, lines, "order_id", "item", min_support=case.min_support, min_confidence=MIN_CONFIDENCE
    )
    return sum(len(find(k=length)) for length in range(2, case.max_length + 1))


def time_alone(rival: Callable[[pd.DataFrame, Case], int], case: Case) -> tuple[float, int]:
    """The best time after a first run, or that run's if it is long."""
    warnings.simplefilter("ignore")
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    lines, totals = case.lines(), []
    first = seconds(lambda: totals.append(rival(lines, case)))
    return first if first > 5 else best(partial(rival, lines, case)), totals[0]


def time_rival(rival: Callable[[pd.DataFrame, Case], int], case: Case) -> tuple[float, int | None]:
    """In a process of its own, which can be stopped."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(time_alone, [rival, case]).get(PATIENCE_SECONDS)
        except (multiprocessing.TimeoutError, MemoryError):
            return float("inf"), None


def run(seed: int) -> None:
    rivals = {"mlxtend": in_mlxtend, "rusket": in_rusket, "fastapriori": in_fastapriori}
    cases = [
        Case(Data("clicks", 2_000, seed), 0.002, 3),
        Case(Data("shop", 2_000, seed), 0.02, 2),
        Case(Data("shop", 50_000, seed), 0.003, 3),
        Case(Data("survey", 5_000, seed), 0.2, 5),
        Case(Data("clicks", 1_000_000, seed), 0.0001, 3),
    ]
    heading("Order lines", "Rules", "Basketry", *rivals, "Against the quickest", "`basketry mine`", "Against that")
    for case in cases:
        lines = case.lines()
        total, time = ours(lines, case), best(partial(ours, lines, case))
        query = (
            f"kind=rules&min_support={case.min_support}&min_confidence={MIN_CONFIDENCE}&max_length={case.max_length}"
        )
        command = best(partial(mine, case.data.file("pairs.parquet"), f"{query}&sort=leverage&format=arrow"))
        theirs = [time_rival(rival, case) for rival in rivals.values()]
        cells = [
            "stopped" if found is None else ms(took) + f" ({found:,} rules)" * (found != total)
            for took, found in theirs
        ]
        quickest = min(took for took, _ in theirs)
        name = f"{case.data}, at {case.min_support * 100:g}%, up to {case.max_length} items"
        row(name, f"{total:,}", ms(time), *cells, f"{quickest / time:.1f}x", ms(command), f"{time / command:.2f}")
