"""How costs compare with each other, and how they grow."""

import re
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pandas as pd
from mlxtend.frequent_patterns import association_rules, fpgrowth

from .files import Data
from .harness import RUNS, Server, best, heading, ms, row, seconds, serve

DATASET = "/v1/datasets/d"


def ratio(what: str, cost: float, baseline: float) -> None:
    row(what, ms(cost), ms(baseline), f"{cost / baseline:.2f}")


def end_to_end(file: Path, request: str) -> tuple[float, int, int]:
    """The time, the peak memory and the total of an upload and one request, on a new server."""
    with serve() as server:
        time = seconds(lambda: (server.upload(file), server.get(f"{DATASET}/{request}")))
        return time, server.peak_memory(), server.get(f"{DATASET}/{request}")["total"]


def growth(seed: int) -> None:
    heading("Upload and first page", "Results", "Time", "Peak memory", "Time grows", "Memory grows")
    for shape, sizes, requests in [
        ("clicks", (500_000, 5_000_000), ["rules?min_support=0.0001"] * 2),
        ("survey", (100_000, 1_000_000), ["itemsets?min_support=0.1&kind=closed"] * 2),
        ("board", (5_000, 5_000), ["itemsets?min_count=1000", "itemsets?min_count=790"]),
        ("board", (5_000, 5_000), [f"rules?max_consequent=1&min_count={count}" for count in (1200, 980)]),
    ]:
        before = None
        for rows, request in zip(sizes, requests, strict=True):
            data = Data(shape, rows, seed)
            time, memory, total = min(end_to_end(data.file(), request) for _ in range(RUNS))
            grown = (f"{time / before[0]:.1f}x", f"{memory / before[1]:.1f}x") if before else ("", "")
            row(f"{data}, `{request}`", f"{total:,}", ms(time), f"{memory >> 20} MiB", *grown)
            before = time, memory


def questions(server: Server, name: str, file: Path, everyday: int) -> None:
    """What it costs to ask without a threshold, about one item, or for advice."""
    upload = best(partial(server.upload, file))
    for route, wanted in [("itemsets", 1_000), ("itemsets", 100_000), ("rules", 1_000), ("rules", 100_000)]:
        request = f"{route}?most_frequent={wanted}"
        threshold = server.get(f"{DATASET}/{request}")["min_count"]
        ratio(
            f"{name}: `{request}` / its threshold",
            server.cold(file, request),
            server.cold(file, f"{route}?min_count={threshold}"),
        )
    items = server.get(f"{DATASET}/items?limit=10000")["data"]
    rare = [entry["item"] for entry in items if entry["count"] >= 1.1 * everyday][-1]
    request = f"rules?max_consequent=1&min_count={everyday}"
    ratio(
        f"{name}: rules for one rare item / all rules",
        server.cold(file, f"{request}&include={rare}"),
        server.cold(file, request),
    )
    ratio(f"{name}: first `insights` / upload", server.cold(file, "insights"), upload)
    ratio(f"{name}: first `recommendations` / upload", server.cold(file, f"recommendations?item={rare}"), upload)


def rules_in_mlxtend(file: Path, min_support: float) -> int:
    lines = pd.read_csv(file)
    baskets = lines.groupby(["order_id", "item"])["quantity"].sum().unstack(fill_value=0) > 0
    return len(association_rules(fpgrowth(baskets, min_support, use_colnames=True), min_threshold=0.5))


def requests_a_second(server: Server, path: str) -> float:
    server.get(path)
    command = ["wrk", "-t1", "-c16", "-d3s", f"http://127.0.0.1:{server.port}{path}"]
    report = subprocess.check_output(command, text=True)
    assert "Non-2xx" not in report, report
    return float(re.findall(r"Requests/sec:\s*([\d.]+)", report)[0])


def run(seed: int) -> None:
    growth(seed)
    with serve() as server:
        heading("Comparison", "First", "Second", "Ratio")
        for data, everyday in [(Data("clicks", 1_000_000, seed), 30), (Data("board", 50_000, seed), 10_000)]:
            questions(server, str(data), data.file(), everyday)

        lines, request = (
            Data("shop", 50_000, seed).file("lines.csv"),
            f"{DATASET}/rules?min_support=0.003&min_confidence=0.5",
        )
        ours = best(lambda: (server.upload(lines), server.get(request)))
        ratio("Order lines to rules: pandas and mlxtend / HTTP", seconds(partial(rules_in_mlxtend, lines, 0.003)), ours)

        if shutil.which("wrk"):
            heading("Under wrk", "Requests a second", "Share of `/health`")
            cart = f"{DATASET}/recommendations?item=product%200&item=product%207&item=product%2040"
            rates = {path: requests_a_second(server, path) for path in ("/health", cart, request)}
            for path, rate in rates.items():
                row(f"`{path.partition('?')[0]}`", f"{rate:,.0f}", f"{rate / rates['/health']:.2f}")


def scale(seed: int, rows: int) -> None:
    file = Data("clicks", rows, seed).file()
    heading(f"{rows:,} visits, {file.stat().st_size / 1e9:.1f} GB", "Time", "Peak memory")
    with serve() as server:
        row("Upload", f"{seconds(partial(server.upload, file)):.1f} s", f"{server.peak_memory() >> 20:,} MiB")
        server.stop()
        row("Restart", ms(seconds(server.start)), f"{server.peak_memory() >> 20:,} MiB")
        row(
            "Loading the dataset",
            f"{seconds(partial(server.get, f'{DATASET}/items')):.1f} s",
            f"{server.peak_memory() >> 20:,} MiB",
        )
        request = f"{DATASET}/rules?min_support=0.0001"
        time = seconds(partial(server.get, request))
        row(f"{server.get(request)['total']:,} rules at 0.01%", f"{time:.1f} s", f"{server.peak_memory() >> 20:,} MiB")
