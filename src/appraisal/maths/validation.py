"""How well a tree does on rows that it has not seen."""

from dataclasses import dataclass

import numpy as np

from appraisal.maths.id3 import Learner
from appraisal.maths.table import Flags, Ints, Table


@dataclass(frozen=True)
class Accuracy:
    tree: float
    commonest: float  # of always guessing the commonest class
    standard_error: float

    @property
    def beats_guessing(self) -> bool:
        return self.tree - self.commonest > 2 * self.standard_error


def stratified(decisions: Ints, folds: int, seed: int = 0) -> list[Flags]:
    """The rows of each fold."""
    order = np.random.default_rng(seed).permutation(len(decisions))
    fold = np.empty(len(order), np.int64)
    fold[order[np.argsort(decisions[order], kind="stable")]] = np.arange(len(order)) % folds
    return [fold == k for k in range(min(folds, len(order)))]


def cross_validate(table: Table, learn: Learner, folds: int = 10, seed: int = 0) -> Accuracy:
    """Stratified k-fold accuracy, with the standard error of its lead over guessing."""
    guessed = table.decisions == np.bincount(table.decisions).argmax()
    if table.rows < 2:
        return Accuracy(1.0, 1.0, 0.0)
    right = np.zeros(table.rows)
    for held_out in stratified(table.decisions, folds, seed):
        tree = learn(table.take(~held_out))
        right[held_out] = tree.predict(table.codes[:, held_out]) == table.decisions[held_out]
    error = np.std(right - guessed, ddof=1) / np.sqrt(table.rows)
    return Accuracy(float(right.mean()), float(guessed.mean()), float(error))
