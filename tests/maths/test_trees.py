from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import pytest
import twins
from hypothesis import given
from project import SHARED, needs_shared
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

import appraisal
from appraisal.maths.id3 import gains, id3, windowing
from appraisal.maths.pruning import pruned_tree
from appraisal.maths.table import Table, encode
from appraisal.maths.tree import LEAF
from appraisal.maths.validation import cross_validate


def ranked(data):
    codes = np.array([np.unique(column, return_inverse=True)[1] for column in data.T])
    sizes = tuple(codes.max(axis=1) + 1)
    return Table(codes[:-1], sizes[:-1], codes[-1], sizes[-1])


@given(twins.tables(most_rows=25, most_columns=3))
def test_the_tree_grades_seen_and_unseen_rows_as_the_recursive_algorithm_does(rows):
    cases = [(*case, 0) for case in product(range(5), repeat=len(rows[0]) - 1)]
    predicted = appraisal.id3(twins.frame(rows), "d").predict(twins.frame(cases))
    assert predicted.tolist() == [twins.id3_decision(rows, case) for case in cases]


@given(twins.tables())
def test_gains_follow_their_definition(rows):
    table, _ = encode(twins.frame(rows), "d")
    assert gains(table) == pytest.approx([twins.gain(rows, a) for a in table.attributes], abs=1e-9)


def test_windowing_learns_from_a_part_and_ends_right_on_every_row():
    data = np.random.default_rng(0).integers(3, size=(600, 6))
    data[:, -1] = np.maximum(data[:, 0], data[:, 1] * (data[:, 2] > 0))
    table = ranked(data)
    tree = windowing(table, id3)
    assert (tree.predict(table.codes) == table.decisions).all()
    assert tree.counts[0].sum() < 300


@pytest.mark.parametrize("ordered", [True, False])
def test_a_many_valued_column_captures_plain_id3_but_not_the_default_tree(ordered):
    chance = np.random.default_rng(0)
    signal = chance.integers(2, size=150)
    grade = np.where(chance.random(150) < 0.75, signal, 1 - signal)
    table = ranked(np.column_stack([chance.integers(50, size=150), signal, grade]))
    tree = pruned_tree(table, [table.sizes[0] * ordered, 2], least_leaf=5)
    assert (id3(table).attribute[0], tree.attribute[0]) == (0, 1)
    assert tree.counts[tree.attribute == LEAF].sum(axis=1).min() >= 5


def test_noise_does_not_beat_guessing():
    table = ranked(np.random.default_rng(0).integers(3, size=(500, 6)))
    assert not cross_validate(table, id3).beats_guessing


@needs_shared
@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize("name", ["ESL", "LEV"])
def test_on_real_ratings_the_tree_is_as_accurate_as_scikit_learns_with_half_the_leaves(name):
    data = pd.read_csv(SHARED / "data" / "tables" / f"{name}.csv").to_numpy()
    table = ranked(data)
    learn = partial(pruned_tree, ranks=table.sizes, least_leaf=5)
    ours = np.mean([cross_validate(table, learn, seed=seed).tree for seed in range(5)])
    folds = [StratifiedKFold(10, shuffle=True, random_state=seed) for seed in range(5)]
    peer = DecisionTreeClassifier(criterion="entropy", random_state=0)
    theirs = np.mean([cross_val_score(peer, data[:, :-1], data[:, -1], cv=f) for f in folds])
    assert ours >= theirs - 0.02
    assert learn(table).leaves <= 0.55 * id3(table).leaves
