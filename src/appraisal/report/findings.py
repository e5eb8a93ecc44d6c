"""The tables that the report and the workbook share, and what in them needs a decision."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from appraisal.base.errors import counted, some
from appraisal.config.settings import Config
from appraisal.records.model import Model
from appraisal.records.roster import ASSESSED, NO_GRADE, Roster
from appraisal.records.tally import Tally
from appraisal.report import calibration
from appraisal.report.fairness import FOUR_FIFTHS, Trait, check_trait
from appraisal.report.results import grade_names, scores

_FIRST_TO_REVIEW = 0.05
_OFF_GUIDELINE = 0.05


class Decision(NamedTuple):
    section: str  # where the report has the evidence
    text: str


@dataclass(frozen=True)
class Report:
    config: Config
    roster: Roster
    model: Model
    people: pd.DataFrame
    fairness: list[Trait]

    @classmethod
    def of(
        cls,
        config: Config,
        roster: Roster,
        model: Model,
        people: pd.DataFrame,
        protected: dict[str, list[str]],
    ) -> Report:
        rows = np.flatnonzero(people["grade"] != NO_GRADE)
        top = (people["grade"] == people["grade"].max()).to_numpy()[rows]
        traits = [check_trait(k, [each[i] for i in rows], top) for k, each in protected.items()]
        return cls(config, roster, model, people, traits)

    @cached_property
    def graded(self) -> pd.DataFrame:
        return self.people[self.people["grade"] != NO_GRADE]

    @property
    def top_grade(self) -> str:
        return self.config.grades[int(self.people["grade"].max())]

    @property
    def tally(self) -> Tally:
        letters = dict(zip(self.graded["id"].tolist(), self.graded["letter"].tolist(), strict=True))
        return Tally(
            len(self.people), letters, [*self.roster.notices, *self._leaks(), *self._belied()]
        )

    @property
    def guideline(self) -> list[float]:
        total = sum(self.config.guideline.values())
        return (
            [self.config.guideline.get(g, 0) / total for g in self.config.grades] if total else []
        )

    @cached_property
    def head_count(self) -> dict[str, int]:
        counts = self.people["status"].value_counts()
        return {ASSESSED: 0} | {str(status): int(count) for status, count in counts.items()}

    def distribution(self, by: str) -> pd.DataFrame:
        """For each value of the column `by`, how many have each grade, worst first."""
        groups = calibration.givers(self.graded) if by == "manager" else self.graded[by]
        counts = self.graded.groupby([groups, "grade"]).size().unstack(fill_value=0)
        return counts.reindex(columns=range(len(self.config.grades)), fill_value=0)

    @cached_property
    def overall(self) -> list[int]:
        counts = np.bincount(self.graded["grade"], minlength=len(self.config.grades))
        return [int(count) for count in counts]

    @cached_property
    def raters(self) -> pd.DataFrame:
        return calibration.raters(self.people)

    @cached_property
    def review(self) -> pd.DataFrame:
        found = calibration.review(self.roster, self.model, self.people)
        return pd.DataFrame(
            {
                "Severity": found["severity"],
                "Id": found["id"],
                "Name": found["name"],
                "Manager": found["manager"],
                "Grade": grade_names(self.config, found["grade"]),
                "Score": scores(found),
                "By score": grade_names(self.config, found["computed"]),
                "By tree": grade_names(self.config, found["by_tree"].where(found["trusted"], -1)),
                "Gap": found["gap"],
                "Graded below": found["below"],
                "Graded above": found["above"],
            }
        )

    @property
    def first_to_review(self) -> int:
        return min(math.ceil(_FIRST_TO_REVIEW * len(self.graded)), len(self.review))

    @property
    def not_assessed(self) -> pd.DataFrame:
        rows = self.people[self.people["grade"] == NO_GRADE]
        return rows[["id", "name", "manager", "status"]].set_axis(
            ["Id", "Name", "Manager", "Why"], axis=1
        )

    @property
    def overrides(self) -> pd.DataFrame:
        rows = self.people[self.people["grade_source"] == "override"]
        return pd.DataFrame(
            {
                "Id": rows["id"],
                "Name": rows["name"],
                "From": grade_names(self.config, rows["original"]),
                "To": grade_names(self.config, rows["grade"]),
                **{role.title(): rows[f"override_{role}"] for role in ("who", "when", "why")},
            }
        )

    def decisions(self) -> Iterator[Decision]:
        yield from (Decision("model", text) for text in self._leaks())
        if left_out := len(self.people) - len(self.graded):
            who = counted(left_out, "person gets", "people get")
            yield Decision("head-count", f"{who} no letter. Check that each reason is right.")
        yield from (Decision("head-count", notice) for notice in self.roster.notices)
        for trait in self.fairness:
            if (group := trait.worst) and group.ratio < FOUR_FIFTHS:
                chance = "may be" if (group.p_value or 0) >= 0.05 else "is unlikely to be"
                yield Decision(
                    "fairness",
                    f"{trait.name}: “{group.name}” gets grade {self.top_grade} at "
                    f"{group.shown} "
                    f"of the rate of “{trait.groups[0].name}”, "
                    f"which is under four fifths. The gap {chance} chance.",
                )
        for verdict in ("lenient", "harsh"):
            if names := self.raters.index[self.raters["verdict"] == verdict].tolist():
                who = counted(len(names), "manager looks", "managers look")
                yield Decision("managers", f"{who} {verdict}: {some(names, 5)}.")
        if self.first_to_review:
            which = counted(self.first_to_review, "grade fits", "grades fit")
            yield Decision("review", f"{which} the indicators least. Review before you approve.")
        for grade, count, wanted in zip(
            self.config.grades, self.overall, self.guideline, strict=False
        ):
            if abs((share := count / max(len(self.graded), 1)) - wanted) > _OFF_GUIDELINE:
                text = f"Grade {grade} goes to {share:.0%}, against a guideline of {wanted:.0%}."
                yield Decision("grades", text)
        if alone := [name for name, each in self.model.items() if each.weighting.distrust]:
            why = self.model[alone[0]].weighting.distrust
            where = f" in {some(alone, 5)}" if len(self.model) > 1 else f": {why}"
            yield Decision("model", f"Management’s weights stand alone{where}.")

    def _belied(self) -> Iterator[str]:
        people = self.graded
        given = (people["grade_source"] == "manager") & (people["grade"] == people["rating"])
        if ids := people["id"][given & people["belied"]].tolist():
            yield (
                f"{counted(len(ids), 'grade is', 'grades are')} unusual for the results: "
                f"{some(ids)}. Such a letter gives the results and invites a conversation, so ask "
                "the manager to be ready to explain."
            )

    def _leaks(self) -> Iterator[str]:
        for name in dict.fromkeys(n for each in self.model.values() for n in each.banding.leaks):
            yield (
                f"“{name}” all but determines the grade, which is a likely leak. If it follows "
                "from the rating, as a pay rise does, remove it from the indicators."
            )
