"""Datasets that grow a day at a time, beside one upload of the same order lines."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from .files import Data
from .harness import RUNS, TARGET, Server, heading, ms, row, seconds, serve

ORDERS = 500_000
QUESTION = "items?limit=1"


def order_lines(orders: int, days: int, seed: int) -> pd.DataFrame:
    lines = Data("clicks", orders, seed).lines()[["order_id", "item", "quantity"]]
    position = lines["order_id"] - lines["order_id"].min()
    day = position * days // (position.max() + 1)
    cents = np.random.default_rng(seed).integers(20, 2000, len(lines))
    return lines.assign(date=pd.Timestamp("2015-01-01") + pd.to_timedelta(day, unit="D"), price=cents / 100)


def save(lines: pd.DataFrame, folder: str) -> tuple[Path, list[Path]]:
    """One file of all lines, and one for each day."""
    whole, days = Path(folder, "whole.csv"), []
    lines.to_csv(whole, index=False)
    for number, (_, day) in enumerate(lines.groupby("date")):
        days.append(Path(folder, f"{number}.csv"))
        day.to_csv(days[-1], index=False)
    return whole, days


def add(server: Server, day: Path) -> object:
    return server.upload(day, f"daily/parts/{day.stem}")


def stored_bytes(server: Server) -> dict[Path, int]:
    return {file: file.stat().st_size for file in Path(server.folder).glob("*/*")}


def next_answer(server: Server, day: Path) -> float:
    """The time from sending a day to an answer that includes it."""
    return seconds(lambda: (add(server, day), server.get(f"/v1/datasets/daily/{QUESTION}")))


def load(server: Server, dataset: str) -> float:
    server.stop()
    server.start()
    return seconds(partial(server.get, f"/v1/datasets/{dataset}/{QUESTION}"))


def compare(what: str, cost: float, baseline: float, goal: float) -> None:
    row(what, ms(cost), ms(baseline), f"{cost / baseline:.2f}", goal)


def run(seed: int, orders: int = ORDERS) -> None:
    heading("In parts", "Time", "As one upload", "Ratio", "Goal")
    with tempfile.TemporaryDirectory(dir=TARGET) as folder, serve() as server:
        whole, days = save(order_lines(orders, 365 + RUNS, seed), folder)
        upload = min(seconds(partial(server.upload, whole)) for _ in range(RUNS))
        for day in days[:365]:
            add(server, day)
        load(server, "daily")
        before = stored_bytes(server)
        compare(
            "A day more than 365, and the next answer", min(next_answer(server, day) for day in days[365:]), upload, 0.2
        )
        written = [size for file, size in stored_bytes(server).items() if before.get(file) != size]
        assert len(written) == RUNS, "a day writes one file"
        year = max(size for file, size in before.items() if file.suffix == ".dataset")
    with tempfile.TemporaryDirectory(dir=TARGET) as folder, serve() as server:
        whole, days = save(order_lines(orders, 3650, seed), folder)
        size = server.upload(whole)["occurrences"]
        for day in days:
            add(server, day)
        assert server.get("/v1/datasets/daily")["occurrences"] == size
        many, one = (min(load(server, dataset) for _ in range(RUNS)) for dataset in ("daily", "d"))
        compare("The first answer after a start, with 3,650 parts", many, one, 2)
        server.stop()
        Path(server.folder, "snapshots", "daily.snapshot").unlink()
        server.start()
        row("The same, with no snapshot", ms(load(server, "daily")), ms(one), "", "")
    print(f"\nA day writes {max(written) / 1e3:,.0f} kB, and one upload of the year {year / 1e3:,.0f} kB.")
