"""Whatever holds the data, as one of the two things that the engine reads: files, or an Arrow stream."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

from ._error import Error

if TYPE_CHECKING:
    import pandas
    import pyarrow

    from ._native import ArrowStream

Source: TypeAlias = "str | os.PathLike[str] | bytes | BinaryIO | ArrowStream | Iterable[Any]"


@contextmanager
def opened(source: Any, named: Collection[str]) -> Iterator["list[Path] | ArrowStream"]:
    """`named` holds the values of the reading parameters, and so the names of the columns that they give roles."""
    if hasattr(source, "to_frame"):  # A series of pandas or polars
        source = source.to_frame()
    if "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame):
        source = _from_pandas(source, named)
    if hasattr(source, "__arrow_c_stream__"):
        yield source
    elif paths := _paths(source):
        yield paths
    else:
        with tempfile.TemporaryDirectory(prefix="basketry-") as folder:
            path = Path(folder, "data")
            with path.open("wb") as file:
                _write(source, file)
            yield [path]


def _paths(source: Any) -> list[Path]:
    several = source if isinstance(source, list | tuple) else [source]
    are_paths = all(isinstance(each, str | os.PathLike) for each in several)
    return [Path(os.path.expanduser(each)) for each in several] if are_paths else []


def _write(source: Any, file: BinaryIO) -> None:
    if isinstance(source, bytes | bytearray | memoryview):
        file.write(source)
    elif hasattr(source, "read"):
        if not isinstance(source.read(0), bytes):
            raise Error._because("unreadable_data", "The file is open as text", 'Give its path, or open it with "rb".')
        shutil.copyfileobj(source, file)
    elif isinstance(source, Iterable):
        file.write(json.dumps(source, default=_plain).encode())
    else:
        hint = "Give a path, bytes, a list of lists, or a table of pandas, polars, pyarrow or DuckDB."
        raise Error._because("unreadable_data", f"A {type(source).__name__} is not data that can be read", hint)


def _plain(value: Any) -> object:
    """What JSON has no form for. An item such as a date or a Decimal is its text."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if "pandas" in sys.modules and (value is sys.modules["pandas"].NA or value is sys.modules["pandas"].NaT):
        return None
    return list(value) if isinstance(value, Iterable) else str(value)


def _from_pandas(frame: "pandas.DataFrame", named: Collection[str]) -> "pyarrow.Table":
    """pandas' own conversion makes columns of the index, and fails on sparse columns and on mixed ones."""
    import pyarrow

    levels = [name for name in frame.index.names if name in named and name not in frame.columns]
    columns = [*((name, frame.index.get_level_values(name)) for name in levels), *frame.items()]
    return pyarrow.table([_array(cells) for _, cells in columns], names=[str(name) for name, _ in columns])


def _array(cells: "pandas.Series | pandas.Index") -> "pyarrow.Array | pyarrow.ChunkedArray":
    import pyarrow

    try:
        return pyarrow.array(cells.sparse.to_dense() if hasattr(cells, "sparse") else cells, from_pandas=True)
    except (pyarrow.ArrowInvalid, pyarrow.ArrowTypeError, OverflowError):
        # A spreadsheet's codes are often numbers in some rows and text in others.
        return pyarrow.array(cells.astype(object).map(_as_text, na_action="ignore"), from_pandas=True)


def _as_text(cell: object) -> object:
    if isinstance(cell, Iterable) and not isinstance(cell, str | bytes):
        return [None if item is None or item != item else _as_text(item) for item in cell]
    return str(cell)
