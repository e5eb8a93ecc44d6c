"""Graded people of one family, with what every part of their assessments starts from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from appraisal.assess import scoring
from appraisal.assess.points import ByLevels
from appraisal.config.settings import Config
from appraisal.maths import ordinal
from appraisal.maths.patterns import Likelihood
from appraisal.maths.table import Flags, Floats, Ints
from appraisal.records.model import FamilyModel, Guide, Scale

UNLIKELY = 0.1  # a grade with less likelihood than this is not borne out by the results


@dataclass(frozen=True)
class Group:
    """Arrays are indicators × people."""

    config: Config
    model: FamilyModel
    guide: Guide
    points: ByLevels
    people: pd.DataFrame
    values: pd.DataFrame
    earlier: pd.DataFrame  # last period's values, for whoever has any

    @property
    def scales(self) -> list[Scale]:
        return self.model.scales

    @property
    def top(self) -> int:
        return len(self.config.grades) - 1

    @cached_property
    def grades(self) -> Ints:
        return self.people["grade"].to_numpy()

    @cached_property
    def levels(self) -> Ints:
        return scoring.levels_of(self.scales, self.values)

    @cached_property
    def signed(self) -> Floats:
        return scoring.signed(self.scales, self.values)

    @cached_property
    def falls(self) -> Floats:
        """Since last period, or NaN."""
        before = self.earlier.reindex(self.values.index, columns=self.values.columns)
        return scoring.signed(self.scales, before) - self.signed

    @cached_property
    def parts(self) -> Floats:
        return self.points.parts(self.values)

    @cached_property
    def actionable(self) -> Flags:
        """And known."""
        flags: Flags = ~np.isnan(self.signed) & [[scale.actionable] for scale in self.scales]
        return flags

    @cached_property
    def by_weight(self) -> Ints:
        """The indicators, from the greatest fused weight down."""
        return np.argsort(-np.array(self.model.weighting.fused), kind="stable")

    @property
    def has_points(self) -> bool:
        """Whether the score is known to follow from these values."""
        return self.config.by_marks or not self.config.has_own_score

    @cached_property
    def capped(self) -> Flags:
        flags: Flags = (self.people.reindex(columns=["cap"], fill_value="")["cap"] != "").to_numpy()
        return flags

    def given_by(self, source: str) -> Flags:
        """And with no cap on it, which no change of results would lift."""
        given: Flags = (self.people["grade_source"] == source).to_numpy() & ~self.capped
        return given

    @cached_property
    def merits(self) -> Floats:
        if not self.guide.likelihood:
            return np.zeros(len(self.people))
        return ordinal.merits(self.guide.likelihood, self.signed)

    @cached_property
    def has_results(self) -> Flags:
        return has_results(self.model, self.signed)

    @cached_property
    def plausible(self) -> Flags:
        """Whether there are results enough, and they do not belie the grade."""
        known, likelihood = self.has_results, self.guide.likelihood
        return known & ~belied(likelihood, self.merits, self.grades) if likelihood else known


def has_results(model: FamilyModel, signed: Floats) -> Flags:
    """For at least half of the weight."""
    known: Flags = np.array(model.weighting.fused) @ ~np.isnan(signed) >= 0.5 - 1e-9
    return known


def belied(likelihood: Likelihood, merits: Floats, grades: Ints) -> Flags:
    unlikely: Flags = ordinal.chances(likelihood, merits, grades) < UNLIKELY
    unlikely &= ordinal.median_grades(likelihood, merits) != grades
    return unlikely
