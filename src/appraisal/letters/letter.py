"""A worded letter, as a template gets it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass
class Row:
    label: str
    value: str
    level: str = ""
    bar: int | None = None  # these two are percentages of the scale
    median: int | None = None
    standing: str = ""
    weight: str = ""
    points: str = ""
    result: str = ""  # the value, with its full marks where no column gives those
    detail: str = ""  # what an attainment is of
    earlier: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[object]:
        """A template may unpack the first eight."""
        return iter(list(vars(self).values())[:8])


class GoalRow(NamedTuple):
    title: str
    actual: str
    target: str
    weight: str
    attainment: str
    earlier: list[str]


class Comment(NamedTuple):
    heading: str
    paragraphs: list[str]


@dataclass(frozen=True)
class Letter:
    """What a template knows as `letter`. docs/style.md describes each field."""

    id: str
    name: str
    department: str
    manager: str
    reference: str
    unit: str
    grade: str
    grade_length: str
    meaning: str
    summary: list[str]
    rows: list[Row]
    periods: list[str]
    has_bars: bool
    has_medians: bool
    score: str
    note: str
    why: list[str]
    strengths: str
    room: str
    outlook: str
    steps: list[str]
    caveat: str
    comment: list[str]
    software: str
    has_points: bool
    level_heading: str
    score_heading: str
    goals: list[GoalRow]
    goal_periods: list[str]
    comments: list[Comment]
    rater: str
    fields: dict[str, str]
