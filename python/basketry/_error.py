"""The one exception."""

import json
from typing import Any, Self

from ._text import printable


class Error(Exception):
    """A failure, as the service would report it.

    Attributes:
        code: What went wrong, such as `"invalid_parameter"` or `"too_many_results"`.
        detail: Its cause.
        hint: What to do instead, or None.
        extra: Any other fields, such as `suggested_min_count` or `readings`.
    """

    __module__ = "basketry"

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.extra: dict[str, Any] = json.loads(problem)
        self.code: str = self.extra.pop("code")
        self.detail: str = self.extra.pop("detail")
        self.hint: str | None = self.extra.pop("hint")

    @classmethod
    def _because(cls, code: str, detail: str, hint: str | None = None) -> Self:
        return cls(json.dumps({"code": code, "detail": detail, "hint": hint}))

    def __str__(self) -> str:
        lines = [self.detail, *([f"hint: {self.hint}"] if self.hint else [])]
        lines += [f"reading: {reading}" for reading in self.extra.get("readings", [])]
        return "\n".join(map(printable, lines))
