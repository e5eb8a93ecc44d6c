"""A line of feedback.jsonl: the aims that a letter gives, for other programs to read."""

from collections.abc import Sequence
from typing import Any, Protocol

from pydantic_core import from_json

from appraisal.base.text import plain
from appraisal.records.model import Model, Scale


class Aimed(Protocol):
    """The part of an assessment that a line is made from."""

    @property
    def id(self) -> str: ...
    @property
    def family(self) -> str: ...
    @property
    def grade(self) -> int: ...
    @property
    def reaches(self) -> int | None: ...
    @property
    def values(self) -> Sequence[Any]: ...
    @property
    def steps(self) -> Sequence[tuple[int, float]]: ...


def line_of(person: Aimed, grades: list[str], model: Model) -> dict[str, Any]:
    scales = model[person.family].scales
    return {
        "id": person.id,
        "grade": grades[person.grade],
        "reaches": None if person.reaches is None else grades[person.reaches],
        "steps": [
            {
                "indicator": scales[a].indicator,
                "from": _as_written(scales[a], person.values[a]),
                "to": _as_written(scales[a], aim),
            }
            for a, aim in person.steps
        ],
    }


def _as_written(scale: Scale, value: float) -> float | str:
    if scale.kind == "levels":
        return plain(scale.names[int(value)])
    return int(value) if value == int(value) else value


def by_id(lines: bytes) -> dict[str, bytes]:
    return {from_json(line)["id"]: line for line in lines.splitlines(keepends=True)}
