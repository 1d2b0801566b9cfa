"""`basketry mine` beside PyFIM (Borgelt's fpgrowth and eclat, in C) and mlxtend."""

import multiprocessing
import statistics
import subprocess
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import fim
import pandas as pd
from matplotlib import pyplot
from mlxtend.frequent_patterns import association_rules, fpgrowth, fpmax
from mlxtend.preprocessing import TransactionEncoder

from .files import Data
from .harness import best, heading, mine, ms, row, seconds

PATIENCE = 20
# mlxtend takes far longer than the others, and builds a data frame of all its results.
MLXTEND_PATIENCE, MLXTEND_RESULTS = 10, 12_000
GENERATED = [
    ("clicks", 500_000, {"frequent": 20, "closed": 20, "maximal": 20, "rules": 50}),
    ("clicks", 500_000, {"frequent": 2_500}),
    ("shop", 100_000, {"frequent": 20, "closed": 20, "maximal": 20, "rules": 100}),
    ("survey", 100_000, {"frequent": 6_000, "closed": 8_000, "maximal": 8_000, "rules": 12_000}),
    ("board", 5_000, {"frequent": 850, "closed": 1_000, "maximal": 1_000, "rules": 1_100}),
    ("logs", 500_000, {"frequent": 50, "closed": 50}),
]
FIMI = {
    "chess": {"frequent": 1_000, "closed": 1_000, "maximal": 900, "rules": 1_800},
    "connect": {"closed": 15_000, "maximal": 10_000},
    "mushroom": {"frequent": 200},
    "retail": {"frequent": 3, "closed": 3, "maximal": 3, "rules": 8},
    "T10I4D100K": {"frequent": 2, "closed": 3},
}


def cases(seed: int, folder: Path | None) -> Iterator[tuple[str, Path, str, int]]:
    sources = [(str(data := Data(shape, rows, seed)), data.file(), kinds) for shape, rows, kinds in GENERATED]
    if folder:
        sources += [(name, folder / f"{name}.dat", kinds) for name, kinds in FIMI.items()]
    for name, file, kinds in sources:
        if file.exists():
            yield from ((name, file, kind, min_count) for kind, min_count in kinds.items())


def pyfim(miner: Callable[..., dict[object, float]], rows: list[list[str]], kind: str, min_count: int) -> float:
    """Itemsets are only counted, never built or written."""
    if kind == "rules":
        return len(miner(rows, target="r", supp=-min_count, conf=80, zmin=2, report="", mode="o"))
    return sum(miner(rows, target=kind[0] if kind != "frequent" else "s", supp=-min_count, report="#").values())


def mlxtend(table: pd.DataFrame, kind: str, min_count: int) -> int:
    itemsets = (fpmax if kind == "maximal" else fpgrowth)(table, min_support=(min_count - 0.5) / len(table))
    return len(association_rules(itemsets, min_threshold=0.8) if kind == "rules" else itemsets)


def patiently(work: Callable[[], float], patience: int = PATIENCE) -> tuple[float, float] | None:
    """The time and the result, from a process of its own that is ended if it takes too long."""
    receiver, sender = multiprocessing.Pipe()

    def timed() -> None:
        results: list[float] = []
        sender.send((seconds(lambda: results.append(work())), results[0]))

    process = multiprocessing.get_context("fork").Process(target=timed)
    process.start()
    answer = receiver.recv() if receiver.poll(patience) else None
    process.kill()
    process.join()
    return answer


def run(seed: int, folder: Path | None, chart: Path | None) -> None:
    warnings.simplefilter("ignore")
    heading("Data", "Kind", "Count", "Results", "Basketry", "One thread", "Counting only", "PyFIM", "Ratio", "mlxtend")
    ratios: dict[str, tuple[float, float]] = {}
    for name, file, kind, min_count in cases(seed, folder):
        query = f"kind={kind}&min_count={min_count}" + (
            "&min_confidence=0.8&max_consequent=1" if kind == "rules" else ""
        )
        total = int(mine(file, query, "--count", output=subprocess.PIPE))
        two, one = (best(partial(mine, file, query, "--format=fimi", threads=threads)) for threads in (2, 1))

        counting = best(partial(mine, file, query, "--count"))

        rows = [line.split() for line in file.read_text().splitlines()]
        runs = [patiently(partial(pyfim, miner, rows, kind, min_count)) for miner in (fim.fpgrowth, fim.eclat)]
        peer, peer_total = min(filter(None, runs), default=(PATIENCE, total))
        # PyFIM leaves out the itemsets that are in every transaction.
        everywhere = len(set(rows[0]).intersection(*rows))
        assert 0 <= total - peer_total < 2**everywhere, f"{name} {kind}: {total} here, {peer_total} in PyFIM"

        slow = ""
        if kind != "closed" and total < MLXTEND_RESULTS:
            table = pd.DataFrame.sparse.from_spmatrix(TransactionEncoder().fit_transform(rows, sparse=True))
            timed = patiently(partial(mlxtend, table, kind, min_count), MLXTEND_PATIENCE)
            slow = ms(timed[0]) if timed else f"over {MLXTEND_PATIENCE} s"
        over = "" if any(runs) else "over "
        row(
            name,
            kind,
            f"{min_count:,}",
            f"{total:,}",
            ms(two),
            ms(one),
            ms(counting),
            over + ms(peer),
            f"{over}{peer / two:.1f}x",
            slow,
        )
        ratios[f"{name}, {kind} at {min_count:,}"] = (peer / two, peer / one)

    for label, values in zip(("Two threads", "One thread"), zip(*ratios.values(), strict=True), strict=True):
        print(f"\n{label}: geometric mean {statistics.geometric_mean(values):.1f}x, least {min(values):.1f}x")
    if chart:
        draw(ratios, chart)


def draw(ratios: dict[str, tuple[float, float]], path: Path) -> None:
    pyplot.rcParams.update(
        {"svg.fonttype": "none", "font.size": 9, "axes.spines.top": False, "axes.spines.right": False}
    )
    figure, axes = pyplot.subplots(figsize=(8, 1 + 0.22 * len(ratios)), layout="constrained")
    for threads, (label, colour) in enumerate([("two threads", "#1f6f5c"), ("one thread", "#a9cfc4")]):
        bars = axes.barh(
            list(ratios), [pair[threads] - 1 for pair in ratios.values()], left=1, color=colour, label=label
        )
        if threads == 0:
            axes.bar_label(bars, [f"{pair[0]:.1f}x" for pair in ratios.values()], padding=3)
    axes.set(xscale="log", xlabel="Times faster than the quicker of PyFIM's fpgrowth and eclat", ylim=(len(ratios), -1))
    axes.set_xticks(ticks := [1, 2, 4, 8, 16, 32, 64], [f"{tick}x" for tick in ticks])
    axes.legend(frameon=False)
    figure.savefig(path, metadata={"Date": None})
