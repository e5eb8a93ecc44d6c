"""The decisions so far, as rows of the table of overrides."""

from collections.abc import Iterator
from typing import NamedTuple

from appraisal.records.roster import ON_APPEAL
from appraisal.report.period import Report


class Row(NamedTuple):
    id: str  # or a finding's key
    name: str
    was: str
    grade: str
    who: str
    when: str
    why: str


def decision_rows(report: Report) -> Iterator[Row]:
    """Each one's oldest first. Read again, they give the same grades and letters."""
    names = dict(zip(report.people["id"], report.people["name"], strict=True))
    grades = dict(enumerate(report.config.grades))
    for key, made in report.roster.decisions.items():
        for grade, who, when, why, was in (each for each in made if each.was != ON_APPEAL):
            yield Row(
                key, names.get(key, key), grades.get(was, ""), grades.get(grade, ""), who, when, why
            )
