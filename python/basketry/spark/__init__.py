"""Itemsets and rules of a Spark DataFrame, exactly as one machine would give them.

Spark schedules, shuffles and recovers, and Basketry's engine mines each shard. The package must be installed on the
executors too. Only the DataFrame API is used, so it works through Spark Connect.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from pyspark.sql import DataFrame

from .._parameters import documented, spell
from ._baskets import baskets
from ._stages import mine

if TYPE_CHECKING:
    from .. import _keywords as keywords

__all__ = ["itemsets", "rules"]

USUAL_MEMORY = "1GiB"


@documented("spark_itemsets")
def itemsets(
    df: DataFrame,
    *,
    items: str | None = None,
    transaction: str | Sequence[str] | None = None,
    item: str | None = None,
    shards: int | None = None,
    memory_limit: int | str = USUAL_MEMORY,
    **parameters: "Unpack[keywords.SparkItemsets]",
) -> DataFrame:
    """The frequent, closed or maximal itemsets of `df`, in no order, with their `count` and `support`.

    The call reads `df` once, to count its items. Each action on the result reads it again and mines it, so cache a
    result that is used more than once.

    Args:
        df: It must give the same rows each time that it is read. Items are text or integers.
        items: The array column that holds each transaction.
        transaction: For order lines, the column or columns that identify a transaction.
        item: For order lines, the column of items.
        shards: How many tasks mine. By default, about one for each core of the cluster.
        memory_limit: What each task may use outside Java's heap, in bytes or like `512MiB`. A shard that needs more
            is divided on the executor's disk.
    """
    return mine(baskets(df, items, transaction, item), False, spell(parameters), shards, str(memory_limit))


@documented("spark_rules")
def rules(
    df: DataFrame,
    *,
    items: str | None = None,
    transaction: str | Sequence[str] | None = None,
    item: str | None = None,
    shards: int | None = None,
    memory_limit: int | str = USUAL_MEMORY,
    **parameters: "Unpack[keywords.SparkRules]",
) -> DataFrame:
    """The association rules of `df`, in no order, with their counts and the five usual measures.

    It is called as `itemsets` is.
    """
    return mine(baskets(df, items, transaction, item), True, spell(parameters), shards, str(memory_limit))
