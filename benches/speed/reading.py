"""Each format and layout, uploaded and read from the command line, beside DuckDB where it can do the same."""

from functools import partial
from pathlib import Path

import duckdb

from .files import FORMS, Data
from .harness import THREADS, best, heading, mine, ms, row, serve

GROUPED = "SELECT order_id, list(DISTINCT item) FROM '{}' WHERE quantity > 0 GROUP BY order_id"
LISTS = "SELECT list_distinct(items) FROM read_json('{}', records=false, columns={{'items': 'VARCHAR[]'}})"
QUERIES = {
    "baskets.csv": "SELECT list_distinct(string_split(line, ',')) "
    "FROM read_csv('{}', delim='\t', header=false, columns={{'line': 'VARCHAR'}})",
    **dict.fromkeys(["lines.csv", "lines-shuffled.csv", "lines-quoted.csv", "lines.csv.gz", "lines.parquet"], GROUPED),
    **dict.fromkeys(["lines.json", "lines.ndjson"], GROUPED),
    **dict.fromkeys(["baskets.json", "baskets.ndjson"], LISTS),
}


def group_in_duckdb(form: str, file: Path) -> None:
    with duckdb.connect(config={"threads": THREADS}) as database:
        database.execute("SET enable_progress_bar = false; CREATE TABLE baskets AS " + QUERIES[form].format(file))


def large(form: str, seed: int) -> Data:
    if form.startswith(("table", "onehot")):
        return Data("survey", 100_000, seed)
    # This one takes long to generate.
    return Data("clicks", 20_000 if form == "lines.xlsx" else 1_000_000, seed)


def run(seed: int) -> None:
    heading("File", "Transactions", "Size", "Command line", "Upload", "DuckDB", "Ratio", "Upload of 1,000")
    with serve() as server:
        for form in FORMS:
            data = large(form, seed)
            file, small = data.file(form), Data(data.shape, 1_000, seed).file(form)
            assert server.upload(file)["transactions"] == data.rows, form
            command, upload = best(partial(mine, file, "min_support=1", "--count")), best(partial(server.upload, file))
            peer = best(partial(group_in_duckdb, form, file)) if form in QUERIES else None
            beside = (ms(peer), f"{peer / upload:.1f}x") if peer else ("", "")
            size = f"{file.stat().st_size / 1e6:.0f} MB"
            row(
                f"`{form}`",
                f"{data.rows:,}",
                size,
                ms(command),
                ms(upload),
                *beside,
                ms(best(partial(server.upload, small))),
            )
