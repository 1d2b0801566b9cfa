"""Writes the types of the keyword arguments, from the engine's declarations: `python python/tests/keywords.py`."""

from pathlib import Path

from basketry._parameters import DECLARED

PATH = Path(__file__).parents[1] / "basketry/_keywords.pyi"
HEAD = """\
# Written by tests/keywords.py, from the engine's declarations.
# fmt: off

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Literal, TypeAlias, TypedDict

_Text: TypeAlias = str | int
_Texts: TypeAlias = _Text | Iterable[_Text] | Mapping[str, object]
_Number: TypeAlias = float | Decimal | str
"""


def annotation(param):
    if param["holds"] == "choice":
        choice = "Literal[" + ", ".join(f'"{name}"' for name in param["choices"]) + "]"
        return f"{choice} | Iterable[{choice}]" if param["repeats"] else choice
    single = {"text": "_Text", "integer": "int", "number": "_Number", "boolean": "bool"}
    return "_Texts" if param["repeats"] else single[param["holds"]]


def stub():
    lines = [HEAD]
    for function, params in DECLARED.items():
        lines.append(f"class {function.title().replace('_', '')}(TypedDict, total=False):")
        lines += [f"    {param['name']}: {annotation(param)} | None" for param in params]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PATH.write_text(stub())
