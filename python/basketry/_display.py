"""The first rows of a result, as text for a terminal and as HTML for a notebook."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

from ._text import printable

SHOWN_ROWS = 10
LONGEST_CELL = 70


def cell(value: Any) -> str:
    if isinstance(value, list):
        text = ", ".join(value)
    elif isinstance(value, dict):  # The rule behind a recommendation
        text = f"{cell(value['antecedent'])} (lift {cell(value['lift'])})"
    elif isinstance(value, float):
        text = f"{value:.1e}" if 0 < abs(value) < 1e-3 else f"{value:.{2 if abs(value) >= 100 else 4}f}"
    else:
        text = "-" if value is None else str(value)
    return printable(text if len(text) <= LONGEST_CELL else text[: LONGEST_CELL - 1] + "…")


def as_text(rows: Sequence[dict[str, Any]], remarks: Iterable[str]) -> str:
    columns = []
    for name in rows[0] if rows else []:
        cells = [name, *(cell(row[name]) for row in rows)]
        align = str.rjust if _is_number(rows, name) else str.ljust
        columns.append([align(text, max(map(len, cells))) for text in cells])
    lines = ["  ".join(line).rstrip() for line in zip(*columns, strict=True)]
    return "\n".join([*lines, *map(printable, remarks)])


def as_html(rows: Sequence[dict[str, Any]], remarks: Iterable[str]) -> str:
    sides = {name: "right" if _is_number(rows, name) else "left" for name in (rows[0] if rows else [])}

    def line(tag: str, texts: Iterable[str]) -> str:
        cells = zip(sides.values(), map(_escaped, texts), strict=True)
        return "<tr>" + "".join(f'<{tag} style="text-align: {side}">{text}</{tag}>' for side, text in cells) + "</tr>"

    body = "".join(line("td", map(cell, row.values())) for row in rows)
    table = f"<table><thead>{line('th', sides)}</thead><tbody>{body}</tbody></table>" if rows else ""
    below = "".join(f"<p>{_escaped(remark)}</p>" for remark in remarks)
    # Without these classes, a notebook would set the text between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{below}</div>'


def _is_number(rows: Sequence[dict[str, Any]], name: str) -> bool:
    return any(isinstance(row[name], int | float) for row in rows)


def _escaped(text: str) -> str:
    return html.escape(printable(text))
