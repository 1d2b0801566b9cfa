"""Everything that a user can ask, on a small and a large table, over HTTP and from the command line."""

from functools import partial

from .files import Data
from .harness import Server, best, heading, mine, ms, row, seconds, serve

ITEMSETS, RULES = "itemsets?min_support=0.05", "rules?min_support=0.07&max_consequent=1"
KEYS = (
    "count length confidence lift conviction jaccard cosine kulczynski imbalance certainty zhang odds_ratio phi "
    "chi_squared p_value improvement confidence_low"
)


def requests(first: str, second: str, rare: str) -> list[str]:
    """Each is about the items given, two common and one rare."""
    return [
        *(f"{ITEMSETS}&kind={kind}" for kind in ("frequent", "closed", "maximal", "generator")),
        "itemsets",
        "rules",
        "rules?most_frequent=100000",
        "counts?min_support=0.05",
        RULES,
        "rules?min_support=0.07&min_confidence=0.8",
        *(
            f"{RULES}&{constraint}"
            for constraint in (
                "min_length=5",
                "max_length=3",
                f"include={first}",
                f"exclude={first}",
                f"where={first}",
                "max_transaction_length=30",
                "min_lift=1.2",
                f"antecedent={first}",
                f"consequent={first}",
                "max_antecedent=2",
                "target=q0",
                "prune=redundant",
                "max_p_value=0.01",
                "max_p_value=0.01&adjust=bh",
                "measures=all",
                "offset=100000",
            )
        ),
        *(f"{RULES}&sort={key}" for key in KEYS.split()),
        f"{ITEMSETS}&offset=100000",
        *(f"{RULES}&format={form}" for form in ("fimi", "ndjson", "csv", "pmml", "csv&sort=lift")),
        f"evaluate?antecedent={first}&consequent={second}",
        f"evaluate?antecedent={first}&consequent={second}&by=q0",
        "insights",
        f"recommendations?item={first}&item={rare}",
        f"transactions?include={rare}&offset=10",
        "items?search=q1",
    ]


def restart(server: Server) -> None:
    server.stop()
    server.start()
    server.get("/v1/datasets/d/items")


def run(seed: int) -> None:
    files = [Data("survey", rows, seed).file("table.csv") for rows in (2_000, 200_000)]
    heading("Request, with nothing cached", "2,000 rows", "Command line", "200,000 rows", "Command line")
    with serve() as server:
        server.upload(files[0])
        items = [entry["item"] for entry in server.get("/v1/datasets/d/items?limit=1000")["data"]]
        first, second, *_, rare = (item for item in items if not item.startswith("q0="))
        for request in requests(first, second, rare):
            route, _, query = request.partition("?")
            flags = {"itemsets": [], "rules": ["--kind=rules"], "counts": ["--count"]}.get(route)
            cells = []
            for file in files:
                cells += [
                    ms(server.cold(file, request)),
                    "" if flags is None else ms(best(partial(mine, file, query, *flags))),
                ]
            row(f"`{request.replace(RULES, 'rules?…').replace(ITEMSETS, 'itemsets?…')}`", *cells)
        restarts = [ms(server.upload(file) and seconds(partial(restart, server))) for file in files]
        row("A restart, and the first request", restarts[0], "", restarts[1], "")
