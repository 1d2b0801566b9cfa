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

import pyarrow

from . import _pandas
from ._error import Error

if TYPE_CHECKING:
    from ._native import ArrowStream

Source: TypeAlias = "str | os.PathLike[str] | bytes | BinaryIO | ArrowStream | Iterable[Any]"


def tabular(source: Any) -> Any:
    """A lone column as a table, and a lazy table as its rows."""
    if "polars" in sys.modules and isinstance(source, sys.modules["polars"].LazyFrame):
        return source.collect()
    if isinstance(source, pyarrow.Array | pyarrow.ChunkedArray):
        return pyarrow.table({"items": source})
    return source.to_frame() if hasattr(source, "to_frame") else source


@contextmanager
def opened(source: Any, levels: Collection[str]) -> Iterator["list[Path] | ArrowStream"]:
    """Of a pandas index, only these `levels` are read."""
    if _pandas.is_frame(source):
        source = _pandas.to_arrow(source, levels)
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
        file.write(json.dumps(_plain(source), default=_plain).encode())
    else:
        hint = "Give a path, bytes, a list of lists, or a table of pandas, polars, pyarrow or DuckDB."
        raise Error._because("unreadable_data", f"A {type(source).__name__} is not data that can be read", hint)


def _plain(value: Any) -> object:
    """What JSON has no form for. An item such as a date or a Decimal is its text."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return {str(key): each for key, each in value.items()}
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, Iterable):
        return list(value)
    return None if _pandas.is_missing(value) else str(value)
