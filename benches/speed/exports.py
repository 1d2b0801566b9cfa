"""What each row of a large result costs in each format."""

from functools import partial

from .files import Data
from .goals import DATASET
from .harness import best, heading, mine, row, serve


def run(seed: int) -> None:
    file = Data("board", 5_000, seed).file()
    heading("For each row", "Bytes", "Over HTTP", "Against `fimi`", "Command line", "Against `fimi`")
    with serve() as server:
        server.upload(file)
        for route, query in [("itemsets", "min_count=950"), ("rules", "min_count=1150&max_consequent=1")]:
            total, baseline = server.get(f"{DATASET}/{route}?{query}")["total"], None
            for form in ("fimi", "ndjson", "csv", "arrow", "parquet"):
                path, kind = f"{DATASET}/{route}?{query}&format={form}", "&kind=rules" * (route == "rules")
                ways = partial(server.download, path), partial(mine, file, f"{query}{kind}&format={form}")
                costs = [best(way) / total * 1e9 for way in ways]
                baseline = baseline or costs
                cells = [(f"{cost:.0f} ns", f"{cost / base:.1f}x") for cost, base in zip(costs, baseline, strict=True)]
                row(f"{total:,} {route}, `{form}`", f"{server.download(path) / total:.0f}", *cells[0], *cells[1])
