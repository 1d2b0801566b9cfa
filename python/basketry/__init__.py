"""Market-basket analysis: exact frequent itemsets and association rules.

>>> import basketry
>>> orders = basketry.read([["tea", "jam"], ["tea", "jam"], ["rye"]])
>>> [rule["confidence"] for rule in orders.rules(min_count=2)]
[1.0, 1.0]

`read` also takes files and data frames. `basketry.spark` mines a Spark DataFrame.
"""

from ._dataset import Dataset, read
from ._error import Error
from ._native import VERSION
from ._table import Table

__version__ = VERSION
__all__ = ["Dataset", "Error", "Table", "read"]
