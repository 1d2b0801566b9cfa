"""Generated data, saved in each format and layout, and kept under target/ for the next run."""

import gzip
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .harness import TARGET
from .shapes import SHAPES

BATCH = 500_000


@dataclass(frozen=True)
class Data:
    shape: str
    rows: int
    seed: int

    def __str__(self) -> str:
        return f"{self.shape} {self.rows:,}"

    def batches(self) -> Iterator[pa.ListArray]:
        """Lists of distinct item numbers."""
        random = np.random.default_rng([self.seed, 1])
        for done in range(0, self.rows, BATCH):
            row, item = SHAPES[self.shape](np.random.default_rng(self.seed), random, min(BATCH, self.rows - done))
            pairs = np.sort(row << 32 | item)
            pairs = pairs[np.diff(pairs, prepend=-1) > 0]
            starts = np.flatnonzero(np.diff(pairs >> 32, prepend=-1))
            yield pa.ListArray.from_arrays(np.append(starts, len(pairs)), pairs & 0xFFFF_FFFF)

    def lists(self) -> list[list[str]]:
        return [[f"product {item}" for item in row] for batch in self.batches() for row in batch.to_pylist()]

    def lines(self) -> pd.DataFrame:
        lists = pa.concat_arrays(list(self.batches()))
        order, item = pc.list_parent_indices(lists).to_numpy(), pd.Series(lists.flatten().to_numpy())
        columns = {"order_id": order + 100_000, "item": "product " + item.astype(str), "quantity": 1 + item % 3}
        return pd.DataFrame(columns).assign(store=np.array(["North", "South", "East", "West"])[order % 4])

    def orders(self) -> pd.DataFrame:
        """Order lines over one year, with prices."""
        lines = self.lines()
        seconds = (lines["order_id"] - 100_000) * (365 * 86_400 / self.rows)
        time = pd.Timestamp("2026-01-01") + pd.to_timedelta(seconds.astype(int), unit="s")
        return lines.assign(time=time, price=(49 + lines["item"].str[8:].astype(int) * 7919 % 1500) / 100)

    def table(self) -> pd.DataFrame:
        """For the shapes whose rows have one value of each column."""
        cells = pa.concat_arrays(list(self.batches())).flatten().to_numpy().reshape(self.rows, -1)
        return "v" + pd.DataFrame(cells).add_prefix("q").astype(str)

    def onehot(self) -> pd.DataFrame:
        lines = self.lines()
        return pd.get_dummies(lines["item"]).groupby(lines["order_id"]).max()

    def file(self, form: str = "fimi.txt") -> Path:
        path = TARGET / "bench-data" / f"{self.shape}-{self.rows}-{self.seed}-{form}"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            unfinished = path.with_name(f"new-{path.name}")
            FORMS[form](self, unfinished)
            unfinished.rename(path)
        return path


def write_fimi(data: Data, path: Path) -> None:
    with path.open("w") as file:
        for batch in data.batches():
            file.write("\n".join(pc.binary_join(batch.cast(pa.list_(pa.string())), " ").to_pylist()) + "\n")


def write_arff(data: Data, path: Path) -> None:
    table = data.table()
    header = "".join(f"@attribute {name} {{{','.join(table[name].unique())}}}\n" for name in table)
    path.write_text(f"@relation answers\n{header}@data\n{table.to_csv(index=False, header=False)}")


def write_spmf(data: Data, path: Path) -> None:
    text = data.file().read_text()
    names = "".join(f"@ITEM={item}=product {item}\n" for item in sorted(set(text.split())))
    path.write_text(f"@CONVERTED_FROM_TEXT\n{names}{text}")


FORMS: dict[str, Callable[[Data, Path], object]] = {
    "fimi.txt": write_fimi,
    "spmf.txt": write_spmf,
    "baskets.csv": lambda data, path: path.write_text("".join(",".join(row) + "\n" for row in data.lists())),
    "baskets.json": lambda data, path: path.write_text(json.dumps(data.lists())),
    "baskets.ndjson": lambda data, path: path.write_text("".join(json.dumps(row) + "\n" for row in data.lists())),
    "lines.csv": lambda data, path: data.lines().to_csv(path, index=False),
    "lines-shuffled.csv": lambda data, path: data.lines().sample(frac=1, random_state=1).to_csv(path, index=False),
    "lines-quoted.csv": lambda data, path: data.lines().to_csv(path, index=False, quoting=2),
    "lines.csv.gz": lambda data, path: path.write_bytes(gzip.compress(data.file("lines.csv").read_bytes(), 6)),
    "lines.csv.zst": lambda data, path: path.write_bytes(
        pa.compress(data.file("lines.csv").read_bytes(), "zstd", True)
    ),
    "orders.csv": lambda data, path: data.orders().to_csv(path, index=False),
    "lines.json": lambda data, path: data.lines().to_json(path, orient="records"),
    "lines.ndjson": lambda data, path: data.lines().to_json(path, orient="records", lines=True),
    "lines.parquet": lambda data, path: data.lines().to_parquet(path),
    "pairs.parquet": lambda data, path: data.lines()[["order_id", "item"]].to_parquet(path),
    "lines.xlsx": lambda data, path: data.lines().to_excel(path, index=False),
    "onehot.csv": lambda data, path: data.onehot().astype("int8").to_csv(path, index=False),
    "table.csv": lambda data, path: data.table().to_csv(path, index=False),
    "table.arff": write_arff,
}
