"""The settings of a table: where it is, how it is written, and its shape."""

import codecs
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    Tag,
    field_validator,
    model_validator,
)

from appraisal.base.errors import quoted
from appraisal.config.kinds import (
    Amount,
    Name,
    Names,
    Percentage,
    PeriodName,
    Section,
    matching,
    one_or_more,
)

Combining = Literal["mean", "sum", "last"]
Cell = Annotated[Name, matching(r"(?i)\$?[a-z]{1,3}\$?[1-9]\d{0,6}", "Name one cell, like F2")]

GOALS = "Goals"


class Pivot(Section):
    name: Name
    value: Name


class Goals(Section):
    into: Name = GOALS
    title: Name
    actual: Name
    target: Name
    weight: Name | None = None
    direction: Name | None = None
    start: Name | None = None
    cap: Percentage | None = None

    @property
    def columns(self) -> list[str]:
        named = (self.title, self.actual, self.target, self.weight, self.direction, self.start)
        return [name for name in named if name]


class Raters(Section):
    by: Name | None = None
    role: Name | None = None
    shares: dict[Name, Amount] = {}
    least: Annotated[int, Field(ge=2)] = 3  # a mean of one would be that rater's answer

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.shares and not self.role:
            raise ValueError("`shares` need `role`: the column that says what each rater is")
        return self


class Source(Section):
    path: Annotated[str, Field(min_length=1)]
    sheet: str | None = None
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    hidden_rows: Literal["include", "skip"] | None = None
    short_rows: Literal["pad"] | None = None
    skip_rows: Names = []
    keep_rows: Names = []
    id: Name | None = None
    period: Name | None = None
    final: bool = False
    match: Literal["id", "email"] | None = None
    where: dict[Name, Names] = {}
    combine: Combining | dict[Name, Combining] | None = None
    pivot: Pivot | None = None
    form: Annotated[dict[Name, Cell], Field(min_length=1)] | None = None
    goals: Goals | None = None
    raters: Raters | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_raters(cls, given: Any) -> Any:
        """All of its settings are optional, so the word alone says the table's shape."""
        is_bare = isinstance(given, dict) and given.get("raters", {}) in (None, "true", True)
        return given | {"raters": {}} if is_bare else given

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if sum(map(bool, (self.pivot, self.form, self.goals, self.raters))) > 1:
            raise ValueError("give only one of `pivot`, `form`, `goals` and `raters`")
        if self.combine and self.raters:
            raise ValueError("raters' answers are always averaged. Remove `combine`")
        return self

    @property
    def is_long(self) -> bool:
        """Whether a person may have several rows."""
        return bool(self.combine or self.pivot or self.goals or self.raters)

    @property
    def part(self) -> str:
        """Which part of its file it is."""
        return repr([self.sheet, sorted(self.where.items())])

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            "".encode(codecs.lookup(name).name)
        except LookupError:
            raise ValueError(f"{quoted(name)} is unknown. Try utf-8, gbk or cp1252") from None
        return name


File = Annotated[
    Source,
    BeforeValidator(
        lambda v: {"path": v} if isinstance(v, str) else v, json_schema_input_type=str | Source
    ),
]
Tables = Annotated[list[File], Field(min_length=1), one_or_more(File)]


class Sealed(Section):
    """An earlier period, as the archive has it."""

    release: PeriodName


def _kind_of_history(given: Any) -> str:
    sealed = isinstance(given, Sealed) or (isinstance(given, dict) and "release" in given)
    return "sealed" if sealed else "tables"


Past = Annotated[
    Annotated[Sealed, Tag("sealed")] | Annotated[Tables, Tag("tables")],
    Discriminator(_kind_of_history),
]
