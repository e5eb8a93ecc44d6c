"""What grades each family's results lead one to expect, going by one period's own grades."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from appraisal.assess.scoring import parts_of, personal_weights, signed
from appraisal.maths.conditional import Expected
from appraisal.maths.table import Ints
from appraisal.records.model import SMALLEST_GROUP, FamilyModel, Model
from appraisal.records.roster import NO_GRADE

_ROWS_A_TERM = 8


def expectations(
    model: Model, values: dict[str, pd.DataFrame], grades: Ints
) -> Iterator[tuple[Ints, Expected]]:
    """For each family whose `grades` differ: its rows in the roster, and what is expected."""
    for family, own in values.items():
        own = own[grades[own.index] != NO_GRADE]
        theirs = grades[own.index]
        if len(own) >= SMALLEST_GROUP and np.ptp(theirs):
            yield own.index.to_numpy(), _expected(model[family], own, theirs)


def _expected(fitted: FamilyModel, values: pd.DataFrame, grades: Ints) -> Expected:
    """With too few people to weigh each indicator anew, the scheme's weights stand in."""
    values = values.reindex(columns=[scale.indicator for scale in fitted.scales])
    if len(values) >= _ROWS_A_TERM * sum(scale.scored for scale in fitted.scales):
        return Expected.of(signed(fitted.scales, values), grades)
    parts = parts_of(fitted.scales, values)
    weights = personal_weights(np.array(fitted.weighting.fused), parts)
    scores = np.where(weights.any(axis=0), np.nansum(weights * parts, axis=0), np.nan)
    return Expected.of(scores[None], grades)
