"""A pandas frame as Arrow. pandas' own conversion makes columns of the index, and fails on sparse and mixed ones."""

import sys
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, TypeGuard

import pyarrow

if TYPE_CHECKING:
    import pandas


def is_frame(source: object) -> "TypeGuard[pandas.DataFrame]":
    return "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame)


def is_missing(value: object) -> bool:
    return "pandas" in sys.modules and sys.modules["pandas"].isna(value) is True


def index_names(source: object) -> list[str]:
    """The named levels of a frame's index that are not columns too."""
    if not is_frame(source):
        return []
    return [name for name in source.index.names if isinstance(name, str) and name not in source.columns]


def may_group_lines(source: object) -> bool:
    """Whether a frame has a named index whose outer level repeats, as the ids of orders do."""
    return is_frame(source) and bool(index_names(source)) and not source.index.get_level_values(0).is_unique


def to_arrow(frame: "pandas.DataFrame", levels: Collection[str]) -> pyarrow.Table:
    """Of the index, it has only these `levels`."""
    kept = [name for name in index_names(frame) if name in levels]
    cells = [*map(frame.index.get_level_values, kept), *(cells for _, cells in frame.items())]
    return pyarrow.table(list(map(_array, cells)), names=[*kept, *_names(frame.columns)])


def _names(columns: "pandas.Index") -> list[str]:
    if columns.nlevels == 1:
        return list(map(str, columns))
    # A pivot puts the name of its values above every item.
    telling = [level for level in range(columns.nlevels) if len(columns.unique(level)) > 1] or [-1]
    return [" ".join(str(name[level]) for level in telling).strip() for name in columns]


def _array(cells: "pandas.Series | pandas.Index") -> pyarrow.Array | pyarrow.ChunkedArray:
    try:
        array = pyarrow.array(cells.sparse.to_dense() if hasattr(cells, "sparse") else cells, from_pandas=True)
    except (pyarrow.ArrowException, OverflowError):
        # A spreadsheet's codes are often numbers in some rows and text in others.
        return _texts(cells)
    # Arrow has a period as a number, and an interval as two.
    kind = array.type.value_type if pyarrow.types.is_dictionary(array.type) else array.type
    return _texts(cells) if getattr(kind, "extension_name", "").startswith("pandas.") else array


def _texts(cells: "pandas.Series | pandas.Index") -> pyarrow.Array:
    def text(cell: object) -> object:
        if isinstance(cell, Iterable) and not isinstance(cell, str | bytes):
            return [None if is_missing(item) else text(item) for item in cell]
        return str(cell)

    return pyarrow.array(cells.astype(object).map(text, na_action="ignore"), from_pandas=True)
