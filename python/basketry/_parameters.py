"""Keyword arguments. The engine declares and checks them, so here they are only spelled out and documented."""

import inspect
import json
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from . import _native

Function = TypeVar("Function", bound=Callable[..., Any])

DECLARED: dict[str, list[dict[str, Any]]] = json.loads(_native.parameters())


def spell(parameters: Mapping[str, object]) -> list[tuple[str, str]]:
    """As a query string would have them. None is a parameter that is not given."""
    return [(name, text) for name, value in parameters.items() for text in _texts(value)]


def _texts(value: object) -> Iterator[str]:
    if hasattr(value, "tolist") and getattr(value, "dtype", None) == "bool":
        value = value.tolist()
    if isinstance(value, bool):
        yield str(value).lower()
    elif isinstance(value, Mapping):
        yield from (f"{name}={text}" for name, values in value.items() for text in _texts(values))
    elif isinstance(value, Iterable) and not isinstance(value, str | bytes):
        yield from (text for each in value for text in _texts(each))
    elif value is not None:
        # A float is the decimal that Python prints for it: 0.07, and not the binary fraction beside that.
        yield str(value)


def documented(name: str) -> Callable[[Function], Function]:
    """Lists the parameters declared for `name` in a function's help, and offers them for completion."""

    def document(function: Function) -> Function:
        declared, signature = DECLARED[name], inspect.signature(function)
        own = [param for param in signature.parameters.values() if param.kind != param.VAR_KEYWORD]
        more = [inspect.Parameter(param["name"], inspect.Parameter.KEYWORD_ONLY, default=None) for param in declared]
        vars(function)["__signature__"] = signature.replace(parameters=own + more)
        sections = [inspect.getdoc(function) or "", "", "Keyword arguments:", *map(_help, declared)]
        function.__doc__ = "\n".join(sections)
        return function

    return document


def _help(param: dict[str, Any]) -> str:
    choices = f" One of: {', '.join(param['choices'])}." if param["choices"] else ""
    text = f"{param['name']}: {param['about']}{choices}{' It takes a list.' if param['repeats'] else ''}"
    return textwrap.fill(text, 100, initial_indent=" " * 4, subsequent_indent=" " * 8)
