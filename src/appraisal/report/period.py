"""A period as HR's outputs see it: the tables and tests that they share."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from appraisal.config.settings import Config
from appraisal.maths.table import Floats
from appraisal.records.earlier import EarlierPeriod
from appraisal.records.model import Guide, Model
from appraisal.records.roster import ASSESSED, NO_GRADE, NOT_RATED, NOT_SCORED, Roster
from appraisal.records.teams import givers
from appraisal.report import managers
from appraisal.report.distribution import counts_by
from appraisal.report.expectation import expectations
from appraisal.report.fairness import Grouping, Trait, check_trait
from appraisal.report.proxies import Proxy, proxies
from appraisal.report.review import review
from appraisal.report.words import Words


@dataclass(frozen=True)
class Report:
    config: Config
    roster: Roster
    model: Model
    guides: Mapping[str, Guide]
    people: pd.DataFrame
    protected: Mapping[str, list[str]]  # nothing but counts of these may reach an output
    earlier: list[EarlierPeriod]

    @cached_property
    def words(self) -> Words:
        return Words(self.config)

    @cached_property
    def graded(self) -> pd.DataFrame:
        return self.people[self.people["grade"] != NO_GRADE]

    @cached_property
    def may_decide(self) -> pd.Series[bool]:
        """Whether the panel may give each person a grade."""
        lacks_grade = self.people["status"].str.startswith((NOT_RATED, NOT_SCORED))
        return (self.people["grade"] != NO_GRADE) | lacks_grade

    @cached_property
    def guideline(self) -> Floats:
        """Each grade's share, or none."""
        shares = np.array([self.config.guideline.get(g, 0) for g in self.config.grades], np.float64)
        return shares / shares.sum() if shares.any() else np.zeros(0)

    @cached_property
    def head_count(self) -> dict[str, int]:
        counts = self.people["status"].value_counts()
        return {ASSESSED: 0} | {str(status): int(count) for status, count in counts.items()}

    def distribution(self, groups: pd.Series[str], column: str = "grade") -> pd.DataFrame:
        grades = self.people[column][self.people[column] != NO_GRADE]
        return counts_by(groups[grades.index], grades, len(self.config.grades))

    @property
    def _values(self) -> dict[str, pd.DataFrame]:
        return {family: cohort.values for family, cohort in self.roster.cohorts.items()}

    @cached_property
    def _ratings(self) -> pd.DataFrame:
        """Where the score sets the grade, a rating is no manager's own."""
        is_wanted = self.config.grading == "manager" and (givers(self.people) != "").any()
        values = self._values if is_wanted else {}
        return managers.against_results(self.model, values, self.people["rating"].to_numpy())

    @cached_property
    def givers(self) -> pd.Series[str]:
        return managers.giver_names(self.people, self._ratings)

    @cached_property
    def leans(self) -> pd.DataFrame:
        last = self.earlier[-1] if self.earlier and len(self._ratings) else None
        then = managers.earlier_ratings(self.roster, self.model, last)
        return managers.leans(self.givers, self._ratings, then)

    @cached_property
    def review(self) -> pd.DataFrame:
        return review(self.config, self.roster, self.model, self.guides, self.people)

    @cached_property
    def _groupings(self) -> dict[str, Grouping]:
        rows = self.graded.index.to_numpy()
        return {k: Grouping.of(each, rows, self.words) for k, each in self.protected.items()}

    @cached_property
    def fairness(self) -> list[Trait]:
        """Of the grades as they now stand. Computed ones are the same for the same results."""
        grades, classes = self.people["grade"].to_numpy(), len(self.config.grades)
        is_tested = self.protected and self.config.grading == "manager"
        strata = list(expectations(self.model, self._values, grades)) if is_tested else []
        return [
            check_trait(k, each, grades, classes, strata) for k, each in self._groupings.items()
        ]

    @cached_property
    def proxies(self) -> list[Proxy]:
        """Each indicator once."""
        found = {
            each.indicator: each
            for trait, grouping in self._groupings.items()
            for each in proxies(self.roster, self.model, trait, grouping.places)
        }
        return list(found.values())
