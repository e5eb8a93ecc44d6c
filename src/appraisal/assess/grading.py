"""Applies the model to the roster: everyone's score and grade."""

from functools import cache

import numpy as np
import pandas as pd

from appraisal.assess import marks, scoring
from appraisal.assess.filenames import letter_names
from appraisal.base.errors import InputError, quoted
from appraisal.base.quantities import PERCENT, Affix, affix, comparable, unit_words
from appraisal.config.settings import Config, Indicator
from appraisal.maths.table import Floats
from appraisal.records.model import FamilyModel, Model
from appraisal.records.roster import ASSESSED, NO_GRADE, NOT_SCORED, Cohort, Roster, is_overridden

UNSCORED = f"{NOT_SCORED}: over half of the weight is missing"


def grade_people(config: Config, roster: Roster, model: Model) -> pd.DataFrame:
    """The roster's people, with their scores in tenths, their grades, and their letters' names."""
    size = len(roster.people)
    score, computed, by_tree = np.full((3, size), NO_GRADE)
    own = marks.own_scores(config, roster) if config.has_own_score else None
    shown = np.full(size, "", object)
    for family, cohort in roster.cohorts.items():
        fitted, rows = _fitted(config, model, family, cohort), cohort.values.index
        levels = scoring.levels_of(fitted.scales, cohort.values)
        thresholds = fitted.weighting.thresholds
        if own is None:
            parts = scoring.parts_of(fitted.scales, cohort.values)
            score[rows] = scoring.score_tenths(np.array(fitted.weighting.fused), parts)
            computed[rows] = scoring.grades_from_scores(thresholds, score[rows])
        else:
            score[rows] = np.nan_to_num(np.rint(10 * own[rows].clip(min=0)), nan=scoring.NO_SCORE)
            computed[rows] = marks.grades_of(thresholds, own[rows])
            stated = marks.stated_thresholds(config, family)
            shown[rows] = _printed(roster.people.loc[rows], own[rows], stated)
        if tree := fitted.used_tree:
            codes = scoring.tree_codes(fitted.scales, levels)
            by_tree[rows] = scoring.as_tree(tree).predict(codes)
    people = roster.people.assign(score=score, by_tree=by_tree)
    people["computed"] = marks.capped(config, people, computed)
    if own is not None:
        people["shown_score"] = pd.Series(shown, dtype=object)
    eligible = people["status"] == ASSESSED
    original = people["computed" if config.grading == "computed" else "rating"]
    people["original"] = np.where(
        eligible, marks.capped(config, people, original.to_numpy()), NO_GRADE
    )
    overridden = is_overridden(people, people["original"])
    people["grade"] = people["override"].where(overridden, people["original"])
    graded = people["grade"] != NO_GRADE
    people["status"] = people["status"].mask(
        eligible & ~graded, UNSCORED if own is None else NOT_SCORED
    )
    people["grade_source"] = np.select([overridden, graded], ["override", config.grading], "")
    people["letter"] = np.where(graded, np.array(letter_names(people["id"].tolist()), object), "")
    return people


def _printed(people: pd.DataFrame, scores: Floats, thresholds: list[float]) -> list[str]:
    places = [None] * len(people)
    if "official" in people:
        places = people["decimals"].astype(object).where(people["official"].notna(), None).tolist()
    show = cache(lambda score, decimals: marks.printed(score, decimals, thresholds))
    return list(map(show, scores.tolist(), places, strict=True))


def _fitted(config: Config, model: Model, family: str, cohort: Cohort) -> FamilyModel:
    remedy = "Correct the input, or fit the period again with `appraisal run --refit`."
    if family not in model:
        raise InputError(f"The approved model has no family {quoted(family)}. {remedy}")
    indicators = config.scheme(family).indicators
    for scale in model[family].scales:
        _check_label(scale.indicator, indicators[scale.indicator], cohort)
        known = cohort.values[scale.indicator].notna().any()
        then = PERCENT if scale.percent else scale.unit
        now = (
            PERCENT if scale.indicator in cohort.percent else cohort.units.get(scale.indicator, "")
        )
        if known and not comparable(then, now):
            raise InputError(
                f"{quoted(scale.indicator)} has {unit_words(now)} in the input, and "
                f"{unit_words(then)} in the approved model. {remedy}"
            )
    if config.grading == "computed" and not model[family].weighting.thresholds:
        raise InputError(
            f"The family {quoted(family)} has too few ratings, or too few different ones, to "
            "learn its grades from. State `thresholds` in config.yaml."
        )
    return model[family]


def _check_label(name: str, indicator: Indicator, cohort: Cohort) -> None:
    """The config's `unit` is printed with each value, so it must be true of them."""
    labels = indicator.unit.values() if isinstance(indicator.unit, dict) else [indicator.unit or ""]
    unit = cohort.units.get(name, "")
    for label in labels:
        stated = affix(label) or Affix("", 0)
        signs = {unit[-1:], stated.unit[-1:]} & set("$€£₹₩")
        if len(signs) > 1 or (stated.power and name in cohort.multiplied):
            raise InputError(
                f"config.yaml: {quoted(name)} has `unit: {label}`, but its cells are read in "
                f"{unit or 'full'}, so letters would misstate them. Correct or remove `unit`."
            )
