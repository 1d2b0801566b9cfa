"""Results."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

import pyarrow

from . import _display, _native

if TYPE_CHECKING:
    import pandas
    import polars


class Table:
    """A whole result, in Arrow's memory layout.

    pyarrow, polars and DuckDB take it as it is, any number of times and with no copy. Iterating gives each row as
    a dict.

    Attributes:
        summary: What holds for the whole result, such as its `transactions` and `min_count`.
    """

    __module__ = "basketry"

    def __init__(self, rows: _native.Rows) -> None:
        self._rows = rows
        self.summary: dict[str, Any] = json.loads(rows.summary()) or {}

    @property
    def defaults(self) -> dict[str, Any]:
        """The parameters that were filled in for want of a threshold. Passing them too gives the same rows."""
        return dict(self.summary.get("defaults", {}))

    @property
    def notes(self) -> list[str]:
        """What is worth knowing about the result, such as why it is empty."""
        return [note["message"] for note in self.summary.get("notes", [])]

    def to_arrow(self) -> pyarrow.Table:
        return pyarrow.RecordBatchReader.from_stream(self._rows).read_all()

    def to_pandas(self) -> "pandas.DataFrame":
        """Lists of items become tuples, which pandas can compare, group and join by."""
        import numpy
        import pandas

        def cells(place: int, column: pyarrow.ChunkedArray) -> object:
            if pyarrow.types.is_list(column.type):
                return numpy.fromiter(self._rows.tuples(place), object, len(self))
            return column.to_numpy() if pyarrow.types.is_primitive(column.type) else column.to_pandas()

        table = self.to_arrow()
        columns = {name: cells(place, table.column(place)) for place, name in enumerate(table.column_names)}
        return pandas.DataFrame(columns)

    def to_polars(self) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(self._rows)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._rows.__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for batch in self.to_arrow().to_batches(max_chunksize=256):
            yield from batch.to_pylist()

    def __repr__(self) -> str:
        return _display.as_text(list(islice(self, _display.SHOWN_ROWS)), self._remarks())

    def _repr_html_(self) -> str:
        return _display.as_html(list(islice(self, _display.SHOWN_ROWS)), self._remarks())

    def _remarks(self) -> Iterator[str]:
        yield f"{min(len(self), _display.SHOWN_ROWS)} of {len(self):,} rows."
        if self.defaults:
            chosen = ", ".join(f"{name}={value!r}" for name, value in self.defaults.items())
            yield f"With no threshold, these were chosen: {chosen}"
        if unknown := self.summary.get("unknown_items"):
            yield f"Not in the data: {', '.join(unknown)}"
        yield from self.notes
