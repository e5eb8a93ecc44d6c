"""One person's finished assessment. Letters word it, and compute nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from appraisal.base.storage import adapter
from appraisal.maths.patterns import Pattern

GradeSource = Literal["manager", "computed", "override"]
Outlook = Literal["reach", "gain", "keep"]


class Goal(NamedTuple):
    title: str
    weight: float | None  # these two are percentages
    attainment: float | None
    actual: float | None
    target: float | None
    unit: str


class Earlier(NamedTuple):
    """The same person's results in an earlier period."""

    period: str  # or "", if it has no name
    values: list[float | None]
    goals: dict[str, float]  # the attainment of those that they still have

    @property
    def facts(self) -> tuple[object, ...]:
        return self.values, sorted(self.goals.items())

    @property
    def is_known(self) -> bool:
        return bool(self.goals) or any(each is not None for each in self.values)


class Target(NamedTuple):
    actual: float
    target: float  # for their share of full time
    unit: str


@dataclass(frozen=True)
class Assessment:
    """Lists run parallel to the family's scales. Score, weights and points are in tenths."""

    id: str
    letter: str  # the file's name
    name: str
    family: str
    department: str
    manager: str
    email: str
    language: str
    comment: str
    grade: int
    grade_source: GradeSource
    previous: int | None
    score: int | None
    values: list[float | str | None]
    levels: list[int]
    weights: list[int]
    points: list[int]
    reason: Pattern | None  # the rule or path that the letter cites
    in_ten: int | None  # for how many like them it holds, at least; None if that is not known
    strengths: list[int]
    room: list[tuple[int, float | None]]  # each with what is typical of the next grade
    outlook: Outlook  # steps that reach a grade, a modest step, or the top grade to keep
    steps: list[tuple[int, float]]  # each indicator's aim, as a value
    reaches: int | None  # the grade that the model gives after the steps
    shown_score: str = ""  # the organisation's own, at its own precision
    marks: list[float] = field(default_factory=list)  # the points, where marks are added up
    adjustments: dict[str, float] = field(default_factory=dict)
    cap: str = ""  # the column of the cap that applies
    cap_reason: str = ""  # in their language
    rater: str = ""  # who gave the grade
    raters: dict[str, int] = field(default_factory=dict)  # how many each mean is of
    goals: list[Goal] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)  # by heading, where there are several
    fields: dict[str, str] = field(default_factory=dict)
    entity: str = ""  # whose letterhead and signatory they get
    targets: dict[str, Target] = field(default_factory=dict)
    earlier: list[Earlier] = field(default_factory=list)  # oldest first
    on_appeal: bool = False  # the override is an appeal's
    # The rest are for the manager, and never for the letter.
    original: int | None = None  # the grade before any override
    is_doubted: bool = False  # the results do not bear the grade out
    usual: int | None = None  # and then what they usually get, unless too many are missing


def read_assessments(path: Path, shard: int = 0, shards: int = 1) -> Iterator[Assessment]:
    with path.open("rb") as lines:
        yield from map(adapter(Assessment).validate_json, islice(lines, shard, None, shards))


def assessments_at(path: Path, starts: Iterable[int]) -> list[Assessment]:
    found = []
    with path.open("rb") as lines:
        for start in starts:
            lines.seek(start)
            found.append(adapter(Assessment).validate_json(lines.readline()))
    return found
