"""The grades that the meeting should look at, and why.

They are chosen on the grades as first given, so deciding on one never brings up another.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from appraisal.assess.group import belied, has_results
from appraisal.assess.scoring import signed
from appraisal.config.settings import Config
from appraisal.maths import ordinal
from appraisal.maths.table import Floats, Ints
from appraisal.records.model import FamilyModel, Guide, Model
from appraisal.records.roster import NO_GRADE, Roster

# The reasons, most pressing first.
LAPSED, UNSUPPORTED, UNUSUAL, CONFLICT, DISPUTED = REASONS = (
    "lapsed", "unsupported", "unusual", "conflict", "disputed",
)  # fmt: skip
_MOST = 5  # one person in this many
_BORNE_OUT = 0.25  # the likelihood of a low grade that needs no comment
_FEW = 50  # people, among whom one pair that is out of order is worth a look


def review(
    config: Config, roster: Roster, model: Model, guides: Mapping[str, Guide], people: pd.DataFrame
) -> pd.DataFrame:
    """By row of the roster: the `reason`, the `usual` grade, and whether it is `open`."""
    original, rating = people["original"].to_numpy(), people["rating"].to_numpy()
    found = pd.DataFrame({"reason": "", "usual": NO_GRADE, "chance": 1.0}, people.index)
    if config.grading == "computed":
        is_disputed = (np.minimum(original, rating) >= 0) & (original != rating)
        found.loc[is_disputed, "reason"] = DISPUTED
        found["chance"] = -np.abs(original - rating)
    else:
        given = (original == rating) & (original != NO_GRADE)
        for family, cohort in roster.cohorts.items():
            if len(values := cohort.values[given[cohort.values.index]]):
                own = people.loc[values.index]
                found.loc[values.index] = _of_family(
                    config, model[family], guides[family], values, own
                )
    if "cap" in people:
        found.loc[(people["cap"] != "") & (original != rating), "reason"] = ""
    is_decided = people["override"] != NO_GRADE
    is_lapsed = is_decided & (people["override"] != people["grade"])
    found.loc[is_lapsed, "reason"] = LAPSED
    found["rank"] = found["reason"].map({each: n for n, each in enumerate(REASONS)})
    found["open"] = ~is_decided | is_lapsed
    listed = found[found["reason"] != ""]
    most = max(int((original != NO_GRADE).sum()) // _MOST, int(is_lapsed.sum()))
    return listed.sort_values(["rank", "chance"], kind="stable")[:most]


def _of_family(
    config: Config, fitted: FamilyModel, guide: Guide, values: pd.DataFrame, people: pd.DataFrame
) -> pd.DataFrame:
    results, grades = signed(fitted.scales, values), people["rating"].to_numpy()
    is_known = has_results(fitted, results)
    is_unusual, conflicts = np.zeros(len(grades), np.bool_), np.zeros(len(grades))
    usual, chances = np.full(len(grades), NO_GRADE), np.ones(len(grades))
    if guide.likelihood:
        merits = ordinal.merits(guide.likelihood, results)
        usual = np.where(is_known, ordinal.median_grades(guide.likelihood, merits), NO_GRADE)
        chances = ordinal.chances(guide.likelihood, merits, grades).round(9)
        is_unusual = is_known & belied(guide.likelihood, merits, grades)
        is_weak = (usual <= grades) | (chances >= _BORNE_OUT)
    else:
        is_weak = (people["score"] <= people["score"].median()).to_numpy()
        if len(grades) <= _FEW:
            conflicts = _outranked(results[[scale.scored for scale in fitted.scales]], grades)
            chances = 1 / (1 + conflicts)
    is_low = grades < (len(config.grades) - 1) // 2 + (len(config.grades) == 2)
    is_bare = is_low & (people["comment"] == "").to_numpy() & ~(is_known & is_weak)
    kinds = [is_bare, is_unusual, conflicts > 0]
    reasons = np.select(kinds, [UNSUPPORTED, UNUSUAL, CONFLICT], "")
    return pd.DataFrame({"reason": reasons, "usual": usual, "chance": chances}, values.index)


def _outranked(results: Floats, grades: Ints) -> Floats:
    """For each person, how many with no better results have a higher grade."""
    no_better = (results[:, :, None] >= results[:, None, :]).all(axis=0) & (len(results) > 0)
    counts: Floats = (no_better & (grades[:, None] < grades)).sum(axis=1, dtype=np.float64)
    return counts
