"""What a shop asks of its dated orders, and what the best results cost beside all of them."""

from functools import partial
from math import ceil
from pathlib import Path

from .files import Data
from .goals import DATASET, ratio
from .harness import Server, best, heading, ms, row, serve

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
        heading("Request, with nothing cached", "2,000 orders", "200,000 orders")
        row("Upload", *(ms(best(partial(server.upload, file))) for file in files))
        for request in REQUESTS:
            row(f"`{request}`", *(ms(server.cold(file, request)) for file in files))
        heading("Comparison", "First", "Second", "Ratio")
        for data in (Data("clicks", 1_000_000, seed), Data("shop", 200_000, seed), Data("survey", 100_000, seed)):
            top_by_leverage(server, str(data), data.file())
