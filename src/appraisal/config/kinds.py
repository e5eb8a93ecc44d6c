"""The kinds of value that settings have."""

import math
import re
from collections import Counter
from datetime import date
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from appraisal.base import dates, limits
from appraisal.base.errors import quoted
from appraisal.base.languages import language_named
from appraisal.base.quantities import Quantity, read_quantity
from appraisal.base.text import fold, tidy

PERIOD = r"\w([\w .-]{0,58}\w)?"


def _language(name: str) -> str:
    """One that is not built in may yet be among the project's own."""
    return language_named(name) or tidy(name).replace("_", "-")


def _distinct(names: list[str]) -> list[str]:
    counts = Counter(map(fold, names))
    if twice := [name for name in names if counts[fold(name)] > 1]:
        raise ValueError(f"{quoted(twice[-1])} is listed twice. Remove one")
    return names


def one_or_more(kind: Any) -> BeforeValidator:
    return BeforeValidator(
        lambda value: value if isinstance(value, list) else [value],
        json_schema_input_type=kind | list[kind],
    )


def _without_percent(value: Any) -> Any:
    return value.removesuffix("%") if isinstance(value, str) else value


def _percentage(value: Any) -> Any:
    """120%, 120 and 1.2 are the same."""
    read = number_in(value) if isinstance(value, str) else None
    if read is None:
        return value
    return read.point if read.unit or read.point > 10 else round(100 * read.point, 9)


def _day(value: Any) -> Any:
    """A date in any usual spelling that can mean only one day."""
    days = dates.days(str(value))
    if len(days) != 1:
        fault = "may mean two days" if days else "is not a date"
        raise ValueError(f"{quoted(value)} {fault}. Write it like 2027-01-31")
    return days.pop().date()


def number_in(text: str) -> Quantity | None:
    """In the config a point marks decimals, and a comma is never part of a number."""
    read = read_quantity(text)
    return read if math.isfinite(read.point) and not re.search("[,，]", text) else None


def a_number(text: str) -> str:
    if number_in(text) is None:
        raise ValueError(f"{quoted(text)} is not a number. Write it like 1200.5, 85% or 0:03:30")
    return text


def matching(pattern: str, remedy: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"{quoted(text)} cannot be used. {remedy}")
        return text

    return AfterValidator(check)


Name = Annotated[str, AfterValidator(tidy), Field(min_length=1)]
Lines = Annotated[str, AfterValidator(lambda text: "\n".join(map(tidy, text.splitlines())))]
Names = Annotated[list[Name], one_or_more(Name)]
Language = Annotated[str, AfterValidator(_language)]
Wording = Name | Annotated[dict[Language, Name], Field(min_length=1)]
Order = Annotated[
    list[Name], Field(min_length=2, max_length=limits.LEVELS), AfterValidator(_distinct)
]
Amount = Annotated[
    float,
    Field(ge=0, le=1e12),
    BeforeValidator(_without_percent, json_schema_input_type=float | str),
]
Percentage = Annotated[
    float, Field(gt=0, le=1e6), BeforeValidator(_percentage, json_schema_input_type=float | str)
]
Day = Annotated[date, BeforeValidator(_day, json_schema_input_type=str)]
PeriodName = Annotated[
    Name, matching(PERIOD, "It names a folder: use letters, digits, spaces, . or -")
]
Score = Annotated[float, Field(ge=0, le=1e12)]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {} if given is None else given
        return {k: v for k, v in given.items() if v is not None or k not in cls.model_fields}
