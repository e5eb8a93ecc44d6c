"""How a family's values become a score: by the articles' levels, or by the organisation's marks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from appraisal.assess import marks, scoring
from appraisal.config.settings import Config
from appraisal.maths.table import Floats, Ints
from appraisal.records.model import FamilyModel


@dataclass(frozen=True)
class ByLevels:
    """`parts` are indicators × people: the share of each weight that is earned, or NaN."""

    model: FamilyModel

    @property
    def weights(self) -> Floats:
        return np.array(self.model.weighting.fused)

    def parts(self, values: pd.DataFrame) -> Floats:
        return scoring.parts_of(self.model.scales, values)

    def scores(self, parts: Floats, people: pd.DataFrame) -> Floats:
        """Before any rounding."""
        scores: Floats = scoring.earned(self.weights, parts).sum(axis=0) / 10
        return scores

    def worth(self, parts: Floats) -> Floats:
        """The points that all of each indicator would earn each person."""
        return 100 * scoring.personal_weights(self.weights, parts)

    def grades(self, parts: Floats, people: pd.DataFrame) -> Ints:
        scores = scoring.score_tenths(self.weights, parts)
        return scoring.grades_from_scores(self.model.weighting.thresholds, scores)

    def columns(self, parts: Floats, people: pd.DataFrame) -> dict[str, list[Any]]:
        """Of the assessments. Each person's add up to their totals."""
        score, shares = people["score"].to_numpy(), scoring.personal_weights(self.weights, parts)
        points = scoring.apportion(scoring.earned(self.weights, parts), score.clip(min=0))
        weights = scoring.apportion(1000 * shares, 1000 * (score >= 0))
        return {"weights": weights.T.tolist(), "points": points.T.tolist()}


@dataclass(frozen=True)
class ByMarks(ByLevels):
    config: Config
    family: str
    averaged: set[str]

    @property
    def weights(self) -> Floats:
        return marks.shares(self.config, self.family)[self._order]

    @property
    def _order(self) -> list[int]:
        """The config may list the indicators otherwise than when the model was approved."""
        names = list(self.config.scheme(self.family).indicators)
        return [names.index(scale.indicator) for scale in self.model.scales]

    def parts(self, values: pd.DataFrame) -> Floats:
        return marks.fractions(self.config, self.family, values, self.averaged)[self._order]

    def scores(self, parts: Floats, people: pd.DataFrame) -> Floats:
        return marks.totals(self.config, self.weights, parts) + marks.adjustments(people)

    def worth(self, parts: Floats) -> Floats:
        return self.config.score_out_of * np.nan_to_num(marks.weights_of(self.weights, parts))

    def grades(self, parts: Floats, people: pd.DataFrame) -> Ints:
        return marks.grades_of(self.model.weighting.thresholds, self.scores(parts, people))

    def columns(self, parts: Floats, people: pd.DataFrame) -> dict[str, list[Any]]:
        shares = np.nan_to_num(marks.weights_of(self.weights, parts))
        points = (self.config.score_out_of * shares * np.nan_to_num(parts)).T
        return {
            "weights": np.rint(1000 * shares).astype(np.int64).T.tolist(),
            "points": np.rint(10 * points).astype(np.int64).tolist(),
            "marks": points.round(9).tolist(),
        }
