"""What a family's letters go by: the likelihood of each grade, a smoothed tree, and short rules."""

import numpy as np
import pandas as pd

from appraisal.assess.scoring import signed
from appraisal.fit.norms import fit_norms
from appraisal.fit.training import Training, surest_first
from appraisal.fit.trees import citable_paths, nodes_of
from appraisal.maths import ordinal
from appraisal.maths.patterns import Likelihood
from appraisal.maths.smoothing import smoothed_tree
from appraisal.maths.table import Floats, Ints
from appraisal.maths.tree import Tree
from appraisal.maths.validation import stratified
from appraisal.records.model import Guide, Scale, TreeFit

_LEAST_RATED = 20
_FOLDS = 5
_MOST_ROWS = 10_000  # past this, more rows hardly move the curves
_MOST_WORK = 300_000_000  # rows × ramps²
_MOST_KNOTS = 12


def fit_guide(training: Training, period: pd.DataFrame, plain: TreeFit | None) -> Guide:
    """`period` has the values of those who are assessed. With the guards off, as in the articles,
    letters go by the plain tree alone."""
    norms, settings = fit_norms(training, period), training.scheme.analysis
    paths = plain.reasons if plain else []
    if not (plain and settings.guards and (fitted := _likelihood(training))):
        return Guide(norms, None, None, [], paths)
    likelihood, accuracy = fitted
    rules = training.dominance_rules(one_sided=True)
    if not settings.prune or plain.accuracy - accuracy > 2 * plain.standard_error:
        return Guide(norms, likelihood, None, surest_first(rules), paths)
    tree = _smoothed(training, likelihood)
    paths = citable_paths(tree, training)
    return Guide(norms, likelihood, nodes_of(tree), surest_first(rules), paths)


def _likelihood(training: Training) -> tuple[Likelihood, float] | None:
    """With its accuracy on unseen rows; or None, unless it foresees them better than chance."""
    values, classes = signed(training.scales, training.values), training.table.classes
    if len(training.grades) < _LEAST_RATED or len(set(training.grades.tolist())) < 2:
        return None
    knots = list(map(_knots, training.scales, values, strict=True))
    most = min(_MOST_ROWS, max(_MOST_WORK // max(sum(map(len, knots)), 1) ** 2, 1_000))
    rows = np.sort(np.random.default_rng(0).permutation(values.shape[1])[:most])
    values, grades = values[:, rows], training.grades[rows]
    lead, right = np.zeros((2, len(grades)))
    for out in stratified(grades, _FOLDS):
        fitted = ordinal.fit_likelihood(values[:, ~out], knots, grades[~out], classes)
        merits = ordinal.merits(fitted, values[:, out])
        usual = np.bincount(grades[~out], minlength=classes)[grades[out]] / (~out).sum()
        lead[out] = np.log((ordinal.chances(fitted, merits, grades[out]) + 0.01) / (usual + 0.01))
        right[out] = ordinal.median_grades(fitted, merits) == grades[out]
    if lead.mean() <= 2 * lead.std() / np.sqrt(len(lead)):
        return None
    return ordinal.fit_likelihood(values, knots, grades, classes), float(right.mean())


def _knots(scale: Scale, values: Floats) -> Floats:
    """The cuts, between ends that leave out the odd extreme."""
    known = values[~np.isnan(values)]
    if not len(known):
        return np.zeros(0)
    if scale.kind == "levels" or scale.kept:
        knots = np.unique(known)
    else:
        low, high = np.quantile(known, [0.01, 0.99], method="nearest")
        knots = np.unique(np.r_[low, scale.sign * np.array(scale.cuts), high].clip(low, high))
    return np.unique(knots[np.linspace(0, len(knots) - 1, _MOST_KNOTS).round().astype(int)])


def _smoothed(training: Training, likelihood: Likelihood) -> Tree:
    """A level stands for the mean merit of those who are at it."""
    table, by_level = training.table, []
    values = signed(training.scales, training.values)
    for a, size in enumerate(table.sizes):
        merits = ordinal.merits_on(likelihood.curves[a], values[a])
        counts = np.bincount(table.codes[a], minlength=size)[:-1]
        sums, held = np.bincount(table.codes[a], merits, size), np.flatnonzero(counts)
        means = np.interp(range(size - 1), held, sums[held] / counts[held]) if len(held) else counts
        by_level.append(np.r_[means, 0].round(9))

    def grade(codes: Ints) -> Ints:
        merits = [each[column] for each, column in zip(by_level, codes, strict=True)]
        return ordinal.median_grades(likelihood, np.sum(merits, axis=0))

    # An indicator that is not scored is never split on.
    ranks = [scale.size if scale.scored else 1 for scale in training.scales]
    return smoothed_tree(table, ranks, grade)
