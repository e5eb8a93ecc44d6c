from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special

from appraisal.maths import ordinal
from appraisal.maths.moves import NO_MOVE, least_moves
from appraisal.maths.pruning import pruned_tree
from appraisal.maths.smoothing import punished, smoothed_tree
from appraisal.maths.table import Table


def simulated(slopes, rows=600, seed=0):
    chance = np.random.default_rng(seed)
    design = chance.normal(size=(rows, len(slopes)))
    return design, np.digitize(design @ slopes + chance.logistic(size=rows), [-1, 0.5, 2])


@pytest.mark.parametrize("rising", [False, True])
def test_the_fit_is_the_optimum_that_a_general_solver_finds(rising):
    design, grades = simulated([1.5, -0.7, 0.3])

    def loss(point):
        edges = np.r_[-np.inf, point[3:], np.inf]
        above = special.expit((design @ point[:3])[:, None] - edges)
        own = -np.diff(above)[np.arange(len(grades)), grades]
        return -np.log(own.clip(min=1e-12)).sum() + point[:3] @ point[:3]

    bounds = [(0 if rising else None, None)] * 3 + [(None, None)] * 3
    best = optimize.minimize(loss, [0, 0, 0, -1, 0, 1], bounds=bounds, tol=1e-12).x
    found = ordinal.fit_logit(design, grades, 2 * np.eye(3), rising)
    assert np.concatenate(found) == pytest.approx(best, abs=1e-3)


def test_curves_never_fall_and_likelihoods_are_the_real_rates():
    design, grades = simulated([1.5, -0.7], rows=6000)
    fitted = ordinal.fit_likelihood(design.T, [np.linspace(-2.5, 2.5, 6)] * 2, grades + 1, 6)
    assert all((np.diff(curve.merits) >= 0).all() for curve in fitted.curves)
    merits = ordinal.merits(fitted, design.T)
    for grade, half in product(range(6), (merits < 0, merits >= 0)):
        chances = ordinal.chances(fitted, merits[half], np.full(half.sum(), grade))
        assert chances.mean() == pytest.approx((grades[half] + 1 == grade).mean(), abs=0.03)


@given(st.integers(0, 999), st.integers(1, 3))
def test_moves_are_the_cheapest_that_gain_enough(seed, attributes):
    chance = np.random.default_rng(seed)
    gains, costs = chance.random((2, attributes, 3, 6)).cumsum(axis=2)
    costs[chance.random(costs.shape) < 0.2] = np.inf
    needs = chance.uniform(-0.5, 3, 6)
    for n, moves in enumerate(least_moves(gains, costs, needs, 2.5).T):

        def total(of, moves, n=n):
            return sum(of[a, move, n] for a, move in enumerate(moves) if move != NO_MOVE)

        every = product([NO_MOVE, 0, 1, 2], repeat=attributes)
        enough = [m for m in every if total(gains, m) >= needs[n] and total(costs, m) <= 2.5]
        best = min(enough, key=lambda m: total(costs, m), default=(NO_MOVE,) * attributes)
        assert tuple(moves) == best


def test_the_plain_tree_punishes_improvement_and_the_smoothed_one_does_not():
    chance = np.random.default_rng(3)
    codes, ranks = chance.integers(4, size=(3, 300)), [4, 4, 4]
    grades = np.digitize(codes.sum(axis=0) + chance.normal(0, 1.5, 300), [3.5, 5.5])
    table = Table(codes, (5, 5, 5), grades, 3)
    trees = (
        pruned_tree(table, ranks, 2),
        smoothed_tree(table, ranks, lambda codes: np.digitize(codes.sum(axis=0), [3.5, 5.5])),
    )
    found = [punished(tree, codes, ranks) for tree in trees]
    for tree, flags in zip(trees, found, strict=True):
        for row, flag in zip(codes.T, flags, strict=True):
            better = np.array(list(product(*(range(level, 4) for level in row)))).T
            assert flag == (tree.predict(better) < tree.predict(row[:, None])).any()
    assert found[0].any() and not found[1].any()
