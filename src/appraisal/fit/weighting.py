"""A family's weights, and the scores at which its grades start."""

import numpy as np

from appraisal.assess.scoring import NO_SCORE, parts_of, score_tenths
from appraisal.fit.training import Training
from appraisal.maths.table import MISSING, Floats
from appraisal.maths.weights import fuse, normalise, pairwise, pairwise_intervals, permutation_test
from appraisal.records.model import SMALLEST_GROUP, RoughFit, Weighting

LEAST_RATED = 50
SIGNIFICANT = 0.05
_DIGITS = 12  # keeps the last bits of a machine's linear algebra out of the model


def fit_weighting(training: Training, rough: RoughFit | None) -> Weighting:
    scheme, scored = training.scheme, training.scored
    is_scored = np.isin(range(len(training.scales)), scored)
    subjective = normalise(np.array(scheme.stated_weights) * is_scored)
    by_dependency, by_pairs = np.zeros((2, len(is_scored)))
    intervals, p_value = np.zeros((len(is_scored), 2)), None
    if rough and scored:
        levels, grades = training.levels[scored], training.grades
        by_dependency = normalise(np.array(rough.significance) * is_scored)
        by_pairs[scored] = pairwise(levels, grades).round(9)
        intervals[scored] = pairwise_intervals(levels, grades).round(6).clip(0, 1)
        p_value = permutation_test(levels, grades)
    objective = normalise(by_pairs) if scheme.weights.objective == "pairwise" else by_dependency
    distrust = _distrust(training, objective, p_value)
    # The ratings say nothing of an indicator that is newer than they are, so it keeps its share.
    kept = subjective * (training.levels == MISSING).all(axis=1) * objective.any()
    objective = kept + objective * (1 - kept.sum())
    fused = subjective if distrust else fuse(objective, subjective, scheme.weights.objective_share)
    fused = fused.round(_DIGITS)
    if scheme.thresholds:
        thresholds = [scheme.thresholds[grade] for grade in training.grade_names[1:]]
    else:
        thresholds = _learn_thresholds(training, fused)
    return Weighting(
        subjective.round(_DIGITS).tolist(),
        objective.round(_DIGITS).tolist(),
        fused.tolist(),
        by_dependency.round(_DIGITS).tolist(),
        normalise(by_pairs).round(_DIGITS).tolist(),
        [(low, high) for low, high in intervals.tolist()],
        p_value,
        distrust,
        thresholds,
    )


def _distrust(training: Training, objective: Floats, p_value: float | None) -> str | None:
    rated = len(training.grades)
    if p_value is None:
        return "there is nothing to learn weights from"
    if not training.is_rated and training.own_scores is None:
        return "the grades were computed from them, so the data's weights would be circular"
    if training.scheme.analysis.guards and rated < LEAST_RATED:
        return f"only {rated} rows are rated, and {LEAST_RATED} are needed"
    if training.scheme.analysis.guards and p_value >= SIGNIFICANT:
        return f"the indicators follow the ratings no better than chance (p = {p_value:.2f})"
    return None if objective.any() else "the data give every indicator a weight of 0"


def _learn_thresholds(training: Training, weights: Floats) -> list[float]:
    """The scores that give each grade, as nearly as ties allow, as many people as managers did."""
    if training.own_scores is None:
        scores, end = score_tenths(weights, parts_of(training.scales, training.values)), 1001
    else:
        tenths = np.floor(10 * training.own_scores.clip(min=0) + 1e-6)
        scores = np.nan_to_num(tenths, nan=NO_SCORE).astype(np.int64)
        end = int(scores.max(initial=0)) + 1
    grades, scores = training.grades[scores != NO_SCORE], np.sort(scores[scores != NO_SCORE])
    if len(scores) < SMALLEST_GROUP or grades.min() == grades.max():
        return []
    options = np.r_[0, np.unique(scores)[1:], end]  # which is out of reach
    below = np.searchsorted(scores, options)
    return [
        float(options[np.abs(below - (grades < grade).sum()).argmin()] / 10)
        for grade in range(1, len(training.grade_names))
    ]
