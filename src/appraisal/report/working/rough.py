"""From the information table to the reducts, the rules and the significance of each indicator."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from string import ascii_lowercase

import numpy as np
import pandas as pd

from appraisal.fit.rough import analysed_rows
from appraisal.fit.training import Training
from appraisal.maths import roughset
from appraisal.maths.bits import unpack
from appraisal.maths.hitting_sets import Budget, OutOfBudget, search
from appraisal.maths.table import Flags, Ints
from appraisal.records.model import RoughFit
from appraisal.report.words import Words

MOST_ROWS, MOST_LISTED = 30, 40
_MATRIX_ROWS = 16
_BUDGET = 100_000_000

Sets = list[list[int]]


@dataclass(frozen=True)
class Product:
    """The terms so far, after multiplying by one more clause and absorbing."""

    clause: list[int]
    terms: Sets


class RoughSteps:
    def __init__(self, training: Training, fit: RoughFit, words: Words) -> None:
        self.training, self.fit, self.words = training, fit, words
        self.table, kept = analysed_rows(training)
        self.names = np.array(training.row_names, object)[kept].tolist()
        count = len(training.scales)
        self.symbols = (
            [f"c{n + 1}" for n in range(count)] if count > 26 else ascii_lowercase[:count]
        )

    def value(self, a: int, code: int) -> str:
        return self.words.values(self.training.scales[a], [int(code)])

    def _named(self, names: list[str], rows: Ints | Flags) -> str:
        return self.words.some(np.array(names, object)[rows].tolist(), 12)

    @cached_property
    def conflicts(self) -> list[list[tuple[int, str]]]:
        """The largest sets of rows with equal levels and unequal grades: each grade's rows."""
        table, names = self.training.table, self.training.row_names
        blocks = pd.Series(table.blocks(table.attributes))
        mixed = blocks[~roughset.positive_region(table, table.attributes)]
        return [
            [
                (grade, self._named(names, rows & (table.decisions == grade)))
                for grade in np.unique(table.decisions[rows]).tolist()
            ]
            for block in mixed.value_counts(sort=False).nlargest(MOST_ROWS).index
            for rows in [(blocks == block).to_numpy()]
        ]

    @property
    def matrix_rows(self) -> int:
        return min(self.table.rows, _MATRIX_ROWS if len(self.symbols) <= 12 else _MATRIX_ROWS // 3)

    @cached_property
    def matrix(self) -> dict[tuple[int, int], list[int]]:
        """Its corner, with the first rows."""
        return roughset.discernibility_matrix(self.table, self.matrix_rows)

    @property
    def remaining(self) -> Sets:
        """The distinct entries of that corner which hold nothing of the core."""
        entries = {tuple(each) for each in self.matrix.values() if not {*each} & {*self.fit.core}}
        return _ordered(list(map(list, entries)))

    @cached_property
    def clauses(self) -> Sets | None:
        """The whole matrix's least entries, outside the core; or None, if they are not known.

        Those are the least sets that meet every reduct, so no pair of rows need be listed.
        """
        reducts = np.zeros((len(self.fit.reducts), len(self.symbols)), np.bool_)
        for n, each in enumerate(self.fit.reducts):
            reducts[n, each] = True
        reducts[:, self.fit.core] = False
        with suppress(OutOfBudget):
            if self.fit.reducts_complete:
                found = search(reducts, Budget(_BUDGET)) if reducts.any() else ()
                sets = (row for batch, _ in found for row in unpack(batch, len(self.symbols)))
                return _ordered([np.flatnonzero(each).tolist() for each in sets])
        return None

    @property
    def products(self) -> list[Product]:
        """As far as they stay short enough to read."""
        found, terms = list[Product](), [frozenset[int]()]
        for clause in (self.clauses or [])[:MOST_LISTED]:
            grown = {term | {a} for term in terms for a in clause}
            terms = [term for term in grown if not any(other < term for other in grown)]
            if len(terms) > MOST_LISTED:
                break
            found.append(Product(clause, _ordered(list(map(sorted, terms)))))
        return found

    @property
    def value_cores(self) -> Flags:
        return roughset.value_cores(self.table, self.fit.reduct)[:MOST_ROWS]

    @property
    def rules(self) -> list[tuple[list[tuple[int, int]], int, str]]:
        """Each one's conditions, its grade and its rows."""
        found = []
        for rule in self.fit.rules[:MOST_LISTED]:
            met = np.ones(self.table.rows, np.bool_)
            for a, value in rule.conditions:
                met &= self.table.codes[a] == value
            found.append((list(rule.conditions), rule.grade, self._named(self.names, met)))
        return found

    @property
    def certain(self) -> dict[int | None, int]:
        """The size of the positive region of the reduct, and of it without each indicator."""
        reduct = self.fit.reduct
        without = zip(reversed(reduct), combinations(reduct, max(len(reduct) - 1, 0)), strict=False)
        subsets: dict[int | None, tuple[int, ...]] = {None: tuple(reduct), **dict(without)}
        return {k: int(roughset.positive_region(self.table, v).sum()) for k, v in subsets.items()}


def _ordered(sets: Sets) -> Sets:
    return sorted(sets, key=lambda each: (len(each), each))
