"""The rules that are learned. They are stored in models as they are, so they need no NumPy."""

from dataclasses import dataclass
from typing import Literal

Relation = Literal["at least", "at most", "exactly"]


@dataclass(frozen=True)
class Condition:
    """The indicator's level is from `low` to `high`."""

    indicator: int
    low: int
    high: int


@dataclass(frozen=True)
class Pattern:
    """Of the `rows` that met the conditions, `support` had `relation` the grade."""

    conditions: list[Condition]
    relation: Relation
    grade: int
    rows: int
    support: int


@dataclass(frozen=True, slots=True)
class Rule:
    """A certain rule. `support` counts the rows that meet it, and `coverage` is their share of
    those with its grade, which in a table of any other kind is its decision."""

    conditions: tuple[tuple[int, int], ...]  # (attribute, value)
    grade: int
    support: int
    coverage: float


@dataclass(frozen=True)
class Curve:
    """What an attribute adds to someone's merit, in logits: straight lines between these points."""

    values: list[float]
    merits: list[float]


@dataclass(frozen=True)
class Likelihood:
    curves: list[Curve]
    starts: list[float]  # the merit at which each grade after the first is as likely as not
