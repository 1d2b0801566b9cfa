"""Times Basketry, and prints each section as a Markdown table."""

import argparse
from pathlib import Path

from . import cluster, exports, goals, growth, miners, notebooks, parts, paths, questions, reading

parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
parser.add_argument(
    "sections",
    nargs="*",
    help="any of miners, reading, paths, questions, parts, growth, python, spark, goals, exports, scale and orders",
)
parser.add_argument("--fimi", type=Path, help="a folder of FIMI repository files to add to `miners`")
parser.add_argument("--chart", type=Path, help="where to save the chart of `miners`")
parser.add_argument("--seed", type=int, default=1, help="of the generated data")
parser.add_argument("--rows", type=int, default=50_000_000, help="transactions in `scale`")
parser.add_argument("--orders", type=int, default=20_000_000, help="orders in `orders`")
options = parser.parse_args()

sections = {
    "miners": lambda: miners.run(options.seed, options.fimi, options.chart),
    "reading": lambda: reading.run(options.seed),
    "paths": lambda: paths.run(options.seed),
    "questions": lambda: questions.run(options.seed),
    "parts": lambda: parts.run(options.seed),
    "growth": lambda: growth.run(options.seed),
    "python": lambda: notebooks.run(options.seed),
    "spark": lambda: cluster.run(options.seed),
    "goals": lambda: goals.run(options.seed),
    "exports": lambda: exports.run(options.seed),
    "scale": lambda: goals.scale(options.seed, options.rows),
    "orders": lambda: growth.scale(options.seed, options.orders),
}
for name in options.sections or sections:
    if name not in sections:
        parser.error(f"there is no section {name!r}")
    print(f"\n## {name}", flush=True)
    sections[name]()
