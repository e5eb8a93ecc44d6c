"""What each letter needs beyond the grade: points, a reason, strengths, room and aims."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from appraisal.assess.advice import Advice
from appraisal.assess.group import Group
from appraisal.assess.highlights import Highlights
from appraisal.assess.particulars import particulars
from appraisal.assess.points import ByLevels, ByMarks
from appraisal.config.settings import Config
from appraisal.maths.ordinal import median_grades
from appraisal.records.assessment import Assessment
from appraisal.records.model import Guide, Model
from appraisal.records.roster import NO_GRADE, ON_APPEAL, Roster

_BATCH_CELLS = 250_000  # people × indicators
_COPIED = (
    "id", "letter", "name", "family", "department", "manager", "email", "language", "comment",
    "grade", "grade_source",
)  # fmt: skip
_OPTIONAL = ("previous", "score", "original")


def assessments(
    config: Config, roster: Roster, model: Model, guides: Mapping[str, Guide], people: pd.DataFrame
) -> Iterator[Assessment]:
    """One for each person whom `grade_people` graded, family by family."""
    for family, cohort in roster.cohorts.items():
        fitted = model[family]
        points = (
            ByMarks(fitted, config, family, set(cohort.steps))
            if config.by_marks
            else ByLevels(fitted)
        )
        graded = cohort.values[people.loc[cohort.values.index, "grade"] != NO_GRADE]
        earlier = cohort.recent[-1].values if cohort.recent else pd.DataFrame()
        for start in range(0, len(graded), size := _BATCH_CELLS // len(fitted.scales)):
            values = graded.iloc[start : start + size]
            own = people.loc[values.index]
            columns = _columns(Group(config, fitted, guides[family], points, own, values, earlier))
            columns |= particulars(config, own, cohort, fitted.scales)
            for row in zip(*columns.values(), strict=True):
                yield Assessment(**dict(zip(columns, row, strict=True)))


def _columns(group: Group) -> dict[str, list[Any]]:
    people, own = group.people, group.values[[s.indicator for s in group.scales]].astype(object)
    nothing, highlights = [[0] * len(group.scales)] * len(own), Highlights(group).columns()
    return {
        **{name: people[name].tolist() for name in _COPIED},
        **{k: [None if n < 0 else n for n in people[k].tolist()] for k in _OPTIONAL},
        "on_appeal": (people["override_was"] == ON_APPEAL).tolist(),
        **_doubts(group),
        "values": own.where(own.notna(), None).to_numpy().tolist(),
        "levels": group.levels.T.tolist(),
        **(
            group.points.columns(group.parts, people)
            if group.has_points
            else {"weights": nothing, "points": nothing}
        ),
        **highlights,
        **Advice(group, highlights["room"]).columns(),
    }


def _doubts(group: Group) -> dict[str, list[Any]]:
    """A grade that arithmetic or a cap has set needs no bearing out."""
    is_judged = (group.people["grade_source"] != "computed").to_numpy() & ~group.capped
    is_doubted, usual = is_judged & ~group.plausible, np.full(len(is_judged), None)
    if likelihood := group.guide.likelihood:
        is_belied = is_doubted & group.has_results
        usual[is_belied] = median_grades(likelihood, group.merits[is_belied]).tolist()
    return {"is_doubted": is_doubted.tolist(), "usual": usual.tolist()}
