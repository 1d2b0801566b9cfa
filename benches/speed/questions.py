"""What a shop asks of its dated orders, and what the best results cost beside all of them."""

from functools import partial
from math import ceil
from pathlib import Path
from urllib.parse import parse_qsl

import basketry

from .files import Data
from .goals import DATASET, ratio
from .harness import RUNS, THREADS, Server, best, heading, mine, ms, row, seconds, serve

REQUESTS = [
    "rules",
    "rules?sort=lift",
    "rules?sort=excess_value",
    "rules?where=time=last:90d",
    "itemsets?min_count=1&min_length=2&max_length=3&top=100&sort=value",
    "compare?a=store=North",
    "compare?a=time=2026-01..2026-06&kind=frequent",
    "insights",
    "recommendations?item=product%200",
    "related",
    "backtest",
]


def in_python(file: Path, request: str) -> float:
    """Of a dataset that has just been read."""
    route, _, query = request.partition("?")
    questions = (getattr(basketry.read(file, threads=THREADS), route) for _ in range(RUNS))
    return min(seconds(partial(ask, **dict(parse_qsl(query)))) for ask in questions)


def from_command_line(file: Path, request: str) -> str:
    """The whole process, which reads the file too. It has no recommendations or backtest."""
    route, _, query = request.partition("?")
    if route in ("recommendations", "backtest"):
        return ""
    kind = "compare-itemsets" if "kind=" in query else "frequent" if route == "itemsets" else route
    return ms(best(partial(mine, file, query.replace("kind=frequent", ""), f"--kind={kind}")))


def top_by_leverage(server: Server, name: str, file: Path) -> None:
    """A rule's leverage is below its support, so the search can end at the count that matches the last one's."""
    server.upload(file)
    request = "rules?min_count=1&top=1000&sort=leverage"
    page = server.get(f"{DATASET}/{request}&offset=999")
    count = ceil(page["data"][0]["leverage"] * page["transactions"])
    plain = f"rules?min_count={count}"
    ratio(f"{name}: `top=1000` by leverage / `{plain}`", server.cold(file, request), server.cold(file, plain))


def run(seed: int) -> None:
    files = [Data("shop", rows, seed).file("orders.csv") for rows in (2_000, 200_000)]
    with serve() as server:
        ways = ["HTTP", "Python", "Command line"]
        heading("With nothing cached", f"2,000 orders: {ways[0]}", *ways[1:], f"200,000 orders: {ways[0]}", *ways[1:])
        reading = [(partial(server.upload, file), partial(basketry.read, file, threads=THREADS)) for file in files]
        row("Reading", *(cell for upload, read in reading for cell in (ms(best(upload)), ms(best(read)), "")))
        for request in REQUESTS:
            cells = [
                (ms(server.cold(file, request)), ms(in_python(file, request)), from_command_line(file, request))
                for file in files
            ]
            row(f"`{request}`", *cells[0], *cells[1])
        heading("Comparison", "First", "Second", "Ratio")
        for data in (Data("clicks", 1_000_000, seed), Data("shop", 200_000, seed), Data("survey", 100_000, seed)):
            top_by_leverage(server, str(data), data.file())
