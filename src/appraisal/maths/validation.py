"""How well a tree does on rows that it has not seen."""

from dataclasses import dataclass

import numpy as np

from appraisal.maths.id3 import Learner
from appraisal.maths.table import Table


@dataclass(frozen=True)
class Accuracy:
    tree: float
    commonest: float  # of always guessing the commonest class
    standard_error: float

    @property
    def beats_guessing(self) -> bool:
        return self.tree - self.commonest > 2 * self.standard_error


def cross_validate(table: Table, learn: Learner, folds: int = 10, seed: int = 0) -> Accuracy:
    """Stratified k-fold accuracy, with the standard error of its lead over guessing."""
    guessed = table.decisions == np.bincount(table.decisions).argmax()
    if table.rows < 2:
        return Accuracy(1.0, 1.0, 0.0)
    order = np.random.default_rng(seed).permutation(table.rows)
    fold = np.empty(table.rows, np.int64)
    fold[order[np.argsort(table.decisions[order], kind="stable")]] = np.arange(table.rows) % folds
    right = np.zeros(table.rows)
    for held_out in (fold == k for k in range(min(folds, table.rows))):
        tree = learn(table.take(~held_out))
        right[held_out] = tree.predict(table.codes[:, held_out]) == table.decisions[held_out]
    error = np.std(right - guessed, ddof=1) / np.sqrt(table.rows)
    return Accuracy(float(right.mean()), float(guessed.mean()), float(error))
