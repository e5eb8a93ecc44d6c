from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from project import SHARED, needs_shared
from scipy.optimize import nnls
from scipy.stats import kendalltau

from appraisal.maths.table import MISSING
from appraisal.maths.weights import pairwise, pairwise_intervals, permutation_test


def rated(rows, seed):
    chance = np.random.default_rng(seed)
    levels = chance.integers(5, size=(4, rows))
    return levels, np.digitize(2 * levels[0] + levels[1] + chance.normal(size=rows), [4, 8])


@pytest.mark.parametrize("seed", range(10))
def test_pairwise_weights_are_the_regression_over_every_listed_pair(seed):
    levels, grades = rated(30, seed)
    levels[2, :4] = MISSING
    pairs = list(combinations(range(30), 2))
    signs = [
        [np.sign(c[i] - c[j]) * (MISSING not in (c[i], c[j])) for c in levels] for i, j in pairs
    ]
    expected = nnls(np.array(signs, float), [np.sign(grades[i] - grades[j]) for i, j in pairs])[0]
    assert pairwise(levels, grades) == pytest.approx(expected / expected.sum(), abs=1e-6)


def test_intervals_mostly_hold_the_weight_of_the_whole_population():
    truth = pairwise(*rated(100_000, 99))[0]
    intervals = [pairwise_intervals(*rated(150, seed))[0] for seed in range(20)]
    assert sum(low <= truth <= high for low, high in intervals) >= 16
    assert max(high - low for low, high in intervals) < 0.3


def test_the_permutation_test_tells_signal_from_noise():
    levels, grades = rated(80, 0)
    assert permutation_test(levels, grades) < 0.01
    noise = [permutation_test(rated(80, seed)[0], grades) for seed in range(1, 21)]
    assert sum(p < 0.05 for p in noise) <= 3


@needs_shared
@pytest.mark.parametrize(("name", "least"), [("ESL", 0.80), ("LEV", 0.60)])
def test_on_real_ratings_the_weights_rank_unseen_people_and_ignore_noise(name, least):
    data = pd.read_csv(SHARED / "data" / "tables" / f"{name}.csv").to_numpy().T
    *columns, grades = (np.unique(column, return_inverse=True)[1] for column in data)
    taus, noise = [], []
    for chance in map(np.random.default_rng, range(40)):
        levels = np.array([*columns, chance.integers(5, size=len(grades))])
        seen, unseen = np.array_split(chance.permutation(len(grades)), 2)
        weights = pairwise(levels[:, seen], grades[seen])
        scores = weights / levels.max(axis=1) @ levels[:, unseen]
        taus.append(kendalltau(scores, grades[unseen]).statistic)
        noise.append(weights[-1])
    assert np.mean(taus) >= least and np.mean(noise) < 0.03
