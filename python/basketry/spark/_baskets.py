"""Either layout of a DataFrame as one column of lists."""

from collections.abc import Sequence

from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame, functions
from pyspark.sql.types import ArrayType, IntegralType, StringType

from .._error import Error


def baskets(df: DataFrame, items: str | None, transaction: str | Sequence[str] | None, item: str | None) -> DataFrame:
    """A row for each transaction, with the one column `items`."""
    if items is not None and transaction is None and item is None:
        return _checked(df.select(_column(df, items, "items").alias("items")), f"`items` names {items!r}, which is")
    if items is not None or not transaction or item is None:
        hint = "`items` names an array column. For order lines, name the `transaction` and the `item`."
        raise Error._because("invalid_parameter", "Give either `items`, or both `transaction` and `item`", hint)
    names = [transaction] if isinstance(transaction, str) else transaction
    ids = {f"id{place}": _column(df, name, "transaction") for place, name in enumerate(names)}
    lines = df.select(*(column.alias(name) for name, column in ids.items()), _column(df, item, "item").alias("item"))
    # dropna would also drop an id that is NaN, which is right: pandas writes it for a missing one.
    grouped = lines.dropna().groupBy(*ids).agg(functions.collect_list("item").alias("items"))
    return _checked(grouped.select("items"), f"`item` names {item!r}, which gives")


def _column(df: DataFrame, name: str, parameter: str) -> Column:
    """A dot in a name is part of it, unless no column has that name and it leads into a struct."""
    column = functions.col("`" + name.replace("`", "``") + "`" if name in df.columns else name)
    try:
        _ = df.select(column).schema
    except AnalysisException as error:
        detail = f"`{parameter}` names {name!r}, which is not one column of the data"
        raise Error._because("invalid_parameter", detail, f"It has: {', '.join(df.columns[:30])}.") from error
    return column


def _checked(lists: DataFrame, subject: str) -> DataFrame:
    kind = lists.schema["items"].dataType
    if isinstance(kind, ArrayType) and isinstance(kind.elementType, StringType | IntegralType):
        return lists
    detail = f"{subject} {kind.simpleString()}, and not an array of text or of integers"
    raise Error._because("invalid_parameter", detail, "Cast the items to text, or `split` a text that lists several.")
