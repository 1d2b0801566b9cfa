"""Reading transactions, and the questions that they answer."""

import json
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack, cast

from . import _display, _native, _pandas
from ._error import Error
from ._parameters import documented, spell
from ._progress import progress
from ._sources import Source, opened, tabular
from ._table import Table

if TYPE_CHECKING:
    from . import _keywords as keywords


@documented("read")
def read(source: Source, **parameters: "Unpack[keywords.Read]") -> "Dataset":
    """Reads transactions in any format and layout. Whatever the parameters do not say is guessed.

    `source` is a path, a list of paths that are the parts of one dataset, bytes, a binary file, a list of lists of
    items, or a table of pandas, polars, pyarrow or DuckDB. A pandas index is never mined, but a named one may
    identify the transactions of order lines.
    """
    source = tabular(source)
    is_unsaid = parameters.get("transaction_column") is None and parameters.get("layout") in (None, "lines")
    indexed = _indexed_lines(source, parameters) if is_unsaid and _pandas.may_group_lines(source) else None
    return indexed or _load(_native.Data, source, parameters)


def _indexed_lines(frame: Source, parameters: Mapping[str, object]) -> "Dataset | None":
    """The order lines of a frame whose index has the ids of the orders, as it does after `set_index` or `groupby`."""
    levels = _pandas.index_names(frame)
    try:
        orders = _load(_native.Data, frame, parameters, levels)
    except Error:
        return None
    roles = {column["role"]: column["name"] for column in orders.info["columns"] if column["name"] in levels}
    if orders.info["read_as"]["layout"] != "lines" or "transaction" not in roles:
        return None
    if "item" in roles and parameters.get("item_column") is None:
        detail = f"The items seem to be in the index, as {roles['item']!r}, and an index is never mined unasked"
        raise Error._because("ambiguous_data", detail, "Call `reset_index()`, or name it as `item_column`.")
    return orders


def _load(
    load: Callable[..., _native.Data], source: Source, parameters: Mapping[str, object], levels: Collection[str] = ()
) -> "Dataset":
    """Of a pandas index it reads the `levels`, and any that a parameter names."""
    pairs = spell(parameters)
    with opened(source, {*levels, *(text for _, text in pairs)}) as data, progress("reading") as on_progress:
        return Dataset(load(data, pairs, on_progress))


class Dataset:
    """Transactions in memory, made by `read`. They never change, and any number of threads may ask at once.

    Each question takes the parameters of the service's route of that name, and raises `basketry.Error`.
    """

    __module__ = "basketry"

    def __init__(self, data: _native.Data) -> None:
        self._data = data

    @cached_property
    def info(self) -> dict[str, Any]:
        """Its size, time, value and levels, how it was read (`read_as`, `columns`, `notes`), and a `preview`."""
        with progress("describing") as on_progress:
            return dict(json.loads(self._data.describe(on_progress)))

    @documented("with_products")
    def with_products(self, source: Source, **parameters: "Unpack[keywords.WithProducts]") -> "Dataset":
        """The same transactions with a table that has a row for each product. Its columns become levels.

        `source` is anything that `read` takes, and may have its key in a named index. It replaces any earlier table.
        """
        source = tabular(source)
        return _load(self._data.with_products, source, parameters, _pandas.index_names(source))

    @documented("items")
    def items(self, **parameters: "Unpack[keywords.Items]") -> Table:
        """Each item with its count, the most frequent first."""
        return self._table("items", parameters)

    @documented("transactions")
    def transactions(self, **parameters: "Unpack[keywords.Transactions]") -> Table:
        """The transactions as they were read, in order of first appearance."""
        return self._table("transactions", parameters)

    @documented("itemsets")
    def itemsets(self, **parameters: "Unpack[keywords.Itemsets]") -> Table:
        """Frequent, closed or maximal itemsets, or generators. With no threshold, the best by `sort`."""
        return self._table("itemsets", parameters)

    @documented("rules")
    def rules(self, **parameters: "Unpack[keywords.Rules]") -> Table:
        """Association rules. With no threshold, a short and varied list: see `Table.defaults`."""
        return self._table("rules", parameters)

    @documented("insights")
    def insights(self, **parameters: "Unpack[keywords.Insights]") -> Table:
        """A short, varied list of rules that are unlikely to be chance, the strongest first."""
        return self._table("insights", parameters)

    @documented("related")
    def related(self, **parameters: "Unpack[keywords.Related]") -> Table:
        """For every item, what it is most often bought with."""
        return self._table("related", parameters)

    @documented("compare")
    def compare(self, **parameters: "Unpack[keywords.Compare]") -> Table:
        """The rules or itemsets that differ between the transactions `a` and `b`, the surest first."""
        return self._table("compare", parameters)

    @documented("recommendations")
    def recommendations(self, **parameters: "Unpack[keywords.Recommendations]") -> Table:
        """What else the owner of a cart may want, each with the rule behind it."""
        return self._table("recommendations", parameters)

    @documented("counts")
    def counts(self, **parameters: "Unpack[keywords.Counts]") -> dict[str, Any]:
        """How many results there are, which may be far more than would fit in memory."""
        return self._json("counts", parameters)

    @documented("lengths")
    def lengths(self, **parameters: "Unpack[keywords.Lengths]") -> dict[str, Any]:
        """How many transactions hold each number of items."""
        return self._json("lengths", parameters)

    @documented("totals")
    def totals(self, **parameters: "Unpack[keywords.Totals]") -> dict[str, Any]:
        """How many transactions there are and what they are worth, in all and in each segment."""
        return self._json("totals", parameters)

    @documented("evaluate")
    def evaluate(self, **parameters: "Unpack[keywords.Evaluate]") -> dict[str, Any]:
        """Every measure of one rule, which need not be frequent."""
        return self._json("evaluate", parameters)

    @documented("backtest")
    def backtest(self, **parameters: "Unpack[keywords.Backtest]") -> dict[str, Any]:
        """How often the recommendations find an item hidden from orders that they did not learn from."""
        return self._json("backtest", parameters)

    def _table(self, question: str, parameters: Mapping[str, object]) -> Table:
        return Table(cast(_native.Rows, self._ask(question, parameters)))

    def _json(self, question: str, parameters: Mapping[str, object]) -> dict[str, Any]:
        return dict(json.loads(cast(str, self._ask(question, parameters))))

    def _ask(self, question: str, parameters: Mapping[str, object]) -> _native.Rows | str:
        with progress(question) as on_progress:
            return self._data.ask(question, spell(parameters), on_progress)

    def __repr__(self) -> str:
        return _display.as_text([], self._remarks())

    def _repr_html_(self) -> str:
        return _display.as_html(
            [{"id": row["id"], "items": row["items"]} for row in self.info["preview"][:5]], self._remarks()
        )

    def _remarks(self) -> list[str]:
        info = self.info
        size = f"{info['transactions']:,} transactions of {info['items']:,} items"
        size += f", from {info['time']['from']} to {info['time']['to']}" if info["time"] else ""
        size += f", worth {info['value']:,.2f}" if info["value"] is not None else ""
        return [f"{size}.", *(note["message"] for note in info["notes"])]
