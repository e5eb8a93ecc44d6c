"""Whose ratings are higher or lower than others give for the same results, or ignore results.

All of it is about the grades as they were first given, so calibration never moves a verdict.
"""

import numpy as np
import pandas as pd
from scipy import stats

from appraisal.maths.table import Flags, Floats, Ints
from appraisal.records import teams
from appraisal.records.earlier import EarlierPeriod
from appraisal.records.model import SMALLEST_GROUP, Model
from appraisal.records.roster import Roster
from appraisal.report.expectation import expectations

LENIENT, HARSH, ERRATIC = "lenient", "harsh", "erratic"
_LEAST_LEAN = 0.25  # of a grade; in a large team a trifle would be significant
_FLAT = 0.4  # of the usual rise in grades with results
_NAMESAKES = 0.001


def giver_names(people: pd.DataFrame, ratings: pd.DataFrame) -> pd.Series[str]:
    """Without ids, one name that rates two departments quite differently is taken for two."""
    raters = teams.other_raters(people)
    names = raters.where(raters != "", teams.manager_names(people))
    if "manager_id" in people:
        return names
    by = [names[ratings.index], people["department"][ratings.index]]
    parts = ratings.groupby(by).agg(n=("gap", "size"), gap=("gap", "sum"), v=("variance", "sum"))
    parts = parts[(parts["n"] >= SMALLEST_GROUP) & (parts["v"] > 0)]
    lean, sureness = parts["gap"] / parts["n"], parts["n"] ** 2 / parts["v"]
    mean = (lean * sureness).groupby(level=0).sum() / sureness.groupby(level=0).sum()
    spread = (sureness * lean.sub(mean, level=0) ** 2).groupby(level=0).agg(["sum", "size"])
    apart = spread.index[stats.chi2.sf(spread["sum"], spread["size"] - 1) < _NAMESAKES]
    is_split = names.isin(apart) & (names != "") & (people["department"] != "")
    return names.mask(is_split, names + " (" + people["department"] + ")")


def against_results(model: Model, values: dict[str, pd.DataFrame], ratings: Ints) -> pd.DataFrame:
    """By row of the roster: the grade that is `expected`, its `variance`, and the `gap` to it."""
    found = np.full((3, len(ratings)), np.nan)
    for rows, each in expectations(model, values, ratings):
        means, variances = each.moments
        found[:, rows] = means, variances, ratings[rows] - means
    return pd.DataFrame(found.T, columns=["expected", "variance", "gap"]).dropna()


def earlier_ratings(roster: Roster, model: Model, last: EarlierPeriod | None) -> pd.DataFrame:
    """Last period's, of those who still have the same rater."""
    values = {
        family: each.values
        for family, cohort in roster.cohorts.items()
        for each in cohort.recent[-1:]
        if last and each.period in ("", last.name) and len(each.values.columns)
    }
    found = against_results(model, values, np.array(last.ratings if last else [], np.int64))
    then = np.array(last.givers if last else [], object)[found.index]
    is_same: Flags = teams.givers(roster.people).to_numpy(object)[found.index] == then
    return found[is_same]


def leans(names: pd.Series[str], now: pd.DataFrame, then: pd.DataFrame) -> pd.DataFrame:
    """By name, for those who rated five people or more."""
    both = now.join(then.add_suffix("_then")).fillna(0).assign(name=names, has_then=False)
    both.loc[both.index.isin(then.index), "has_then"] = True
    both = both[
        (both["name"] != "") & (both.groupby("name")["gap"].transform("size") >= SMALLEST_GROUP)
    ]
    by_name = both.groupby("name")
    # Merit that no indicator measures lasts, so two ratings of one person are not two witnesses.
    paired = both[both["has_then"]]
    own = paired[["gap", "gap_then"]] - paired.groupby("name")[["gap", "gap_then"]].transform(
        "mean"
    )
    lasting = np.nan_to_num(own.corr().to_numpy()[0, 1]).clip(min=0)
    shared = 2 * lasting * np.sqrt(both["variance"] * both["variance_then"])
    rise = both["expected"] - by_name["expected"].transform("mean")
    sums = pd.DataFrame({
        "people": 1, "ratings": 1 + both["has_then"],
        "gap_now": both["gap"], "gap": both["gap"] + both["gap_then"],
        "variance": both["variance"] + both["variance_then"] + shared,
        "tilt": rise * both["gap"], "tilt_variance": rise**2 * both["variance"], "range": rise**2,
    }).groupby(both["name"]).sum()  # fmt: skip
    lean, error = sums["gap"] / sums["ratings"], np.sqrt(sums["variance"].clip(lower=1e-9))
    # Grades come whole, so half of one is given the benefit of the doubt.
    is_sure = _discovered(2 * stats.norm.sf((sums["gap"].abs() - 0.5).clip(lower=0) / error), 0.04)
    is_now = (sums["gap_now"] / sums["people"] * np.sign(lean)) >= _LEAST_LEAN / 2
    tilt = sums["tilt"] + 0.5 * np.sqrt(sums["range"] / sums["people"])
    is_flat = _discovered(stats.norm.cdf(tilt / np.sqrt(sums["tilt_variance"] + 1e-9)), 0.01)
    is_flat &= (1 + sums["tilt"] / sums["range"] < _FLAT).to_numpy()
    marked = [is_sure & is_now & (sign * lean >= _LEAST_LEAN) for sign in (1, -1)]
    return pd.DataFrame({
        "lean": lean.round(2) + 0.0,
        "margin": (1.96 * error / sums["ratings"]).round(2),
        "pooled": sums["ratings"] > sums["people"],
        "verdict": np.select([*marked, is_flat], [LENIENT, HARSH, ERRATIC], ""),
    })  # fmt: skip


def _discovered(chances: Floats, false_share: float) -> Flags:
    found: Flags = (
        stats.false_discovery_control(chances) if len(chances) else chances
    ) < false_share
    return found
