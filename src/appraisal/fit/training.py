"""The rated rows that a family's model is learned from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from appraisal.assess import marks
from appraisal.assess.scoring import (
    grades_from_scores,
    levels_of,
    parts_of,
    score_tenths,
    tree_codes,
)
from appraisal.config.settings import Config, Scheme
from appraisal.maths.dominance import LEAST_CONFIDENCE, meets, ordered_rules
from appraisal.maths.patterns import Condition, Pattern
from appraisal.maths.table import Floats, Ints, Table, stack
from appraisal.maths.weights import normalise
from appraisal.records.model import SMALLEST_GROUP, Banding, Scale
from appraisal.records.roster import NO_GRADE, Roster


def rated_rows(roster: Roster, family: str) -> tuple[pd.DataFrame, Ints]:
    """The family's history where it has any, and else its own rated people."""
    cohort = roster.cohorts[family]
    if cohort.history_grades:
        return cohort.history, np.array(cohort.history_grades)
    ratings = roster.people["rating"].to_numpy()[cohort.values.index]
    return cohort.values[ratings != NO_GRADE], ratings[ratings != NO_GRADE]


def graded_rows(
    config: Config, roster: Roster, family: str, scales: list[Scale]
) -> tuple[pd.DataFrame, Ints]:
    """Where nobody is rated, the analysis explains the grades that the stated scheme gives."""
    values, grades = rated_rows(roster, family)
    if len(grades) or not (thresholds := marks.stated_thresholds(config, family)):
        return values, grades
    values = roster.cohorts[family].values
    if config.has_own_score:
        grades = marks.grades_of(thresholds, marks.own_scores(config, roster)[values.index])
    else:
        weights = normalise(marks.shares(config, family) * [scale.scored for scale in scales])
        grades = grades_from_scores(thresholds, score_tenths(weights, parts_of(scales, values)))
    return values[grades != NO_GRADE], grades[grades != NO_GRADE]


@dataclass(frozen=True)
class Training:
    family: str
    scheme: Scheme
    grade_names: list[str]
    scales: list[Scale]
    levels: Ints  # indicators × rows
    grades: Ints
    row_names: list[str]
    values: pd.DataFrame
    own_scores: Floats | None  # the organisation's, where it has them; NaN for what is not known
    is_rated: bool  # and not only graded by the scheme

    @classmethod
    def of(cls, config: Config, roster: Roster, family: str, banding: Banding) -> Training:
        values, grades = graded_rows(config, roster, family, banding.scales)
        own_ids = roster.people["id"].to_numpy(object)
        names = (values.index + 1).astype(str) if banding.from_history else own_ids[values.index]
        levels = levels_of(banding.scales, values)
        scheme = config.scheme(family)
        scores = None
        if config.has_own_score and not banding.from_history:
            scores = marks.own_scores(config, roster)[values.index]
        elif config.by_marks:
            parts = marks.fractions(config, family, values, set(roster.cohorts[family].steps))
            scores = marks.totals(config, marks.shares(config, family), parts)
        elif config.has_own_score:
            scores = np.full(len(values), np.nan)
        return cls(
            family, scheme, config.grades, banding.scales, levels, grades, names.tolist(), values,
            scores, is_rated=len(rated_rows(roster, family)[1]) > 0,
        )  # fmt: skip

    @cached_property
    def table(self) -> Table:
        sizes = tuple(scale.size + 1 for scale in self.scales)
        codes = stack(list(tree_codes(self.scales, self.levels)), sizes, len(self.grades))
        return Table(codes, sizes, self.grades, len(self.grade_names))

    @property
    def scored(self) -> list[int]:
        return [a for a, scale in enumerate(self.scales) if scale.scored]

    @property
    def ranks(self) -> list[int]:
        """How many of each indicator's levels are in order."""
        return [0 if scale.better == "none" else scale.size for scale in self.scales]

    def dominance_rules(self, one_sided: bool = False) -> list[Pattern]:
        """On the scored indicators."""
        sizes = {a: self.scales[a].size for a in self.scored}
        return ordered_rules(self.levels, sizes, self.grades, self.table.classes, one_sided)

    def reasons(self, claims: Iterable[tuple[Sequence[Condition], int]]) -> list[Pattern]:
        """The claims that a letter may make, counted afresh as they are worded, surest first."""
        least = SMALLEST_GROUP if self.scheme.analysis.guards else 1
        base = np.bincount(self.grades, minlength=len(self.grade_names)) / len(self.grades)
        found = []
        for conditions, grade in claims:
            if not conditions or not all(self.scales[c.indicator].scored for c in conditions):
                continue
            group = self.grades[meets(conditions, self.levels)]
            rows, support = len(group), int((group == grade).sum())
            if rows >= least and base[grade] < support / rows >= LEAST_CONFIDENCE:
                found.append(Pattern(list(conditions), "exactly", grade, rows, support))
        return surest_first(found)


def surest_first(patterns: list[Pattern]) -> list[Pattern]:
    """Counts imagined on both sides put 36 of 41 ahead of 5 of 5."""
    return sorted(patterns, key=lambda each: -(each.support + 5) / (each.rows + 10))
