"""Periods' names: whether two name the same stretch of time, and which ends first."""

import calendar
import re
import unicodedata
from typing import NamedTuple

_CHINESE = {"一": "1", "二": "2", "三": "3", "四": "4", "上": "1", "下": "2"}
_MONTHS = {
    name[:length].lower(): number
    for number, name in enumerate(calendar.month_name)
    for length in (3, None)
    if number
}
_YEAR = r"(?:fy )?((?:19|20)\d\d)(?: 年度?)?|fy (\d\d)"
# The forms of a part of a year, by its length in months.
_PARTS = {
    3: r"q ([1-4])|([1-4]) q|quarter ([1-4])|(?:第 )?([1-4]) 季度?",
    6: r"h ([12])|([12]) h|([12]) 半年",
    1: rf"({'|'.join(_MONTHS)})|(?:m )?(0?[1-9]|1[0-2])(?: 月份?)?",
}


class Span(NamedTuple):
    """In months. Spans sort by their end, and a year after its last quarter."""

    end: int
    length: int

    @property
    def name(self) -> str:
        """Such as 2026Q4, which needs no translating."""
        year, month = divmod(self.end - 1, 12)
        part = month // self.length + 1
        return f"{year}" + {1: f"-{part:02}", 3: f"Q{part}", 6: f"H{part}", 12: ""}[self.length]


def words(name: str) -> str:
    """What is left of a name when case and punctuation are ignored."""
    text = unicodedata.normalize("NFKC", name).casefold()
    text = re.sub("[一二三四上下](?=季|半年)", lambda found: f" {_CHINESE[found[0]]}", text)
    text = re.sub(r"(?<!\d)((?:19|20)\d\d)(\d\d)(?!\d)", r"\1 \2", text)
    return " ".join(re.findall(r"\d+|[a-z]+|年度?|季度?|月份?|半年|第|[^\W\d_]", text))


def span(name: str, among_words: bool = False) -> Span | None:
    """Such as 2026Q4, Q4-2026, 2026 H2, Oct 2026, 2026年第四季度 or 2026.

    A file's name has other words around it. A year there may stand for any part of itself.
    """
    spelt, other = words(name), r"(?:[^\d\s]+ )*?" * among_words
    for length, part in _PARTS.items():
        for year_first in (True, False):
            first, second = (_YEAR, part) if year_first else (part, _YEAR)
            if found := re.fullmatch(f"{other}(?:{first}) (?:{second}) {other}", spelt + " "):
                year, number = [each for each in found.groups() if each][:: 1 if year_first else -1]
                return Span(_months(year) + length * int(_MONTHS.get(number, number)), length)
    found = re.fullmatch(_YEAR, spelt)
    return Span(_months(found[1] or found[2]) + 12, 12) if found else None


def _months(year: str) -> int:
    return 12 * (int(year) + 2000 * (len(year) == 2))


def same_period(one: str, other: str) -> bool:
    return words(one) == words(other) or (span(one) is not None and span(one) == span(other))
