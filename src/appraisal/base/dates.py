"""Dates as people write them."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

_DAYS = (
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y",
    "%d-%m-%Y", "%m-%d-%Y", "%d %b %Y", "%d %B %Y", "%B %d, %Y", "%b %d, %Y", "%d-%b-%Y",
)  # fmt: skip
_SHORT_YEARS = ("%d.%m.%y", "%d/%m/%y", "%m/%d/%y", "%d-%b-%y", "%d-%m-%y", "%m-%d-%y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


class Dates(NamedTuple):
    """Those on a letter."""

    issued: date | None = None
    appeal_by: date | None = None


def days(text: str) -> set[datetime]:
    """Each day that it may mean, such as two for 03/04/2027."""
    return set(_readings(text, _DAYS, ("",)).values())


def moments(text: str) -> dict[str, datetime]:
    """What a cell means under each form of day that fits it. It may have a time of day."""
    return _readings(re.sub(r"(?<=\d)T(?=\d)", " ", text), _DAYS + _SHORT_YEARS, _TIMES)


def in_one_form[T](readings: list[dict[str, T]]) -> list[dict[str, T]]:
    """25/01/2027 shows how 02/03/2027 in the same column is meant."""
    sure = {form for each in readings if len(each) == 1 for form in each}
    return [{form: each[form] for form in each.keys() & sure} or each for each in readings]


def _readings(text: str, forms: tuple[str, ...], times: tuple[str, ...]) -> dict[str, datetime]:
    found = {}
    for form in forms:
        for time in times[1:] if ":" in text else times[:1]:
            with suppress(ValueError):
                found[form] = datetime.strptime(text, form + time)
    return found
