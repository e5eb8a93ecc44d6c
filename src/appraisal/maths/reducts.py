"""All reducts, without building the discernibility matrix.

A reduct is a minimal set of attributes that hits every entry of the matrix. Start from a sample of
entries, and take their minimal hitting sets as candidates. Only a pair of rows that agrees on a
candidate can refute it, so grouping the rows on a key that many candidates contain finds every such
pair for all of them at once. Add those entries, and repeat. When all candidates stand, they are the
reducts: each hits the whole matrix and none of its subsets does, and any reduct contains one.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from appraisal.maths.bits import Bits, pack, unpack
from appraisal.maths.hitting_sets import LATTICE_VERTICES, Budget, EdgeList, Lattice, OutOfBudget
from appraisal.maths.roughset import positive_region
from appraisal.maths.table import Flags, Ints, Table

BUDGET = 3_500_000_000
_KEYS_PER_ROUND = 24
_GREEDY_REDUCTS = 8


@dataclass(frozen=True)
class Reducts:
    """`members` is reducts × attributes, shortest first and then in column order."""

    core: tuple[int, ...]
    members: Flags
    complete: bool

    def best(self, preferred: Flags) -> tuple[int, ...]:
        """The shortest reduct; of several, the first with the most preferred attributes."""
        sizes = self.members.sum(axis=1)
        shortest = self.members[sizes == sizes[0]]
        return tuple(np.flatnonzero(shortest[(shortest & preferred).sum(axis=1).argmax()]).tolist())


def find_reducts(table: Table, budget: int = BUDGET) -> Reducts:
    """The minimal sets of attributes that keep the positive region.

    Where `budget` runs out, the result holds some true reducts and is marked incomplete.
    """
    table = _consistent(table)
    varying = [a for a in table.attributes if np.ptp(table.codes[a])] if table.rows else []
    core = [a for a in varying if not _suffices(table, (b for b in varying if b != a))]
    optional = [a for a in varying if a not in core]
    complete = True
    if _suffices(table, core):
        chosen = np.zeros((1, len(optional)), np.bool_)
    else:
        try:
            chosen = unpack(_Prover(table, core, optional, Budget(budget)).run(), len(optional))
        except OutOfBudget:
            chosen, complete = np.unique(list(_greedy(table, core, optional)), axis=0), False
    members = np.zeros((len(chosen), len(table.sizes)), np.bool_)
    members[:, core], members[:, optional] = True, chosen
    order = np.lexsort([*np.packbits(~members, axis=1).T[::-1], members.sum(axis=1)])
    return Reducts(tuple(core), members[order], complete)


def _consistent(table: Table) -> Table:
    """One row for each distinct condition, sorted by decision, with conflicts as one more class.

    Keeping the original's positive region is the same as keeping this table free of conflicts.
    """
    certain = positive_region(table, table.attributes)
    decisions = np.where(certain, table.decisions, table.classes)
    rows = np.unique(table.blocks(table.attributes), return_index=True)[1]
    rows = rows[np.argsort(decisions[rows], kind="stable")]
    return Table(table.codes, table.sizes, decisions, table.classes + 1).take(rows)


def _suffices(table: Table, attributes: Iterable[int]) -> bool:
    bits = table.classes.bit_length()
    tagged = _sorted_with(table.keys(attributes), table.decisions, bits)
    changes = tagged[1:] ^ tagged[:-1]
    return not ((changes > 0) & (changes < 1 << bits)).any()


def _sorted_with(keys: Ints, tags: Ints, bits: int) -> Ints:
    """Sorting with each row's tag in the low bits is several times faster than argsort."""
    if keys.max(initial=0) >> (63 - bits):
        keys = np.unique(keys, return_inverse=True)[1]
    return np.sort(keys << bits | tags)


@dataclass(frozen=True)
class _Clashes:
    """The pairs of rows that agree on a key and differ in decision, without listing them.

    `rows` is sorted by key and then by decision, so position i clashes with the `partners[i]`
    positions from `first[i]` on.
    """

    rows: Ints
    first: Ints
    partners: Ints

    @classmethod
    def on(cls, table: Table, key: Iterable[int]) -> _Clashes:
        positions, row_bits = np.arange(table.rows), table.rows.bit_length()
        tagged = _sorted_with(table.keys(key), positions, row_bits)
        rows = tagged & ((1 << row_bits) - 1)
        new_key = np.diff(tagged >> row_bits, prepend=-1) != 0
        new_decision = np.diff(table.decisions[rows], prepend=-1) != 0
        first = np.maximum.accumulate(positions * new_key)
        return cls(rows, first, np.maximum.accumulate(positions * (new_key | new_decision)) - first)

    @property
    def total(self) -> int:
        return int(self.partners.sum())

    def every_pair(self) -> tuple[Ints, Ints]:
        offsets = np.repeat(self.first - self.partners.cumsum() + self.partners, self.partners)
        return np.repeat(self.rows, self.partners), self.rows[offsets + np.arange(len(offsets))]

    def some_pairs(self, random: np.random.Generator, number: int) -> tuple[Ints, Ints]:
        picks = random.choice(np.flatnonzero(self.partners), number)
        return self.rows[picks], self.rows[
            self.first[picks] + random.integers(self.partners[picks])
        ]


class _Prover:
    """The loop of the module's docstring. Sets are over `optional`; the core is in every key."""

    def __init__(self, table: Table, core: list[int], optional: list[int], budget: Budget) -> None:
        self.table, self.core, self.optional, self.budget = table, core, optional, budget
        self.random = np.random.default_rng(0)
        self.most_pairs = max(4 * table.rows, 30_000)
        codes = table.codes[optional]
        # Two rows differ on an attribute where any binary digit of its code differs.
        self.digits = [pack((codes >> bit & 1).T) for bit in range(int(codes.max()).bit_length())]
        self.agreement = [np.square(np.bincount(column) / table.rows).sum() for column in codes]
        self.entries = (Lattice if len(optional) <= LATTICE_VERTICES else EdgeList)(len(optional))
        self.settled: list[Bits] = []
        self.core_pairs = self.clashes([]).total

    def run(self) -> Bits:
        self.learn([], self.clashes([]))
        while True:
            candidates = unproven = self.entries.hitting_sets(self.budget)
            for key in self.settled:
                unproven = self.lacking(unproven, key)
            if not len(unproven):
                return candidates
            # Early candidates are mostly wrong, so they get few keys before being renewed.
            for _ in range(min(_KEYS_PER_ROUND, 2 + len(self.settled))):
                if len(unproven):
                    unproven = self.lacking(unproven, self.learn(*self.shared_key(unproven)))

    def lacking(self, sets: Bits, key: Bits) -> Bits:
        self.budget.spend(sets.size)
        return sets.compress((key & ~sets).any(axis=1), axis=0)

    def clashes(self, key: Sequence[int]) -> _Clashes:
        self.budget.spend(self.table.rows * (20 + len(self.core) + len(key)))
        return _Clashes.on(self.table, [*self.core, *(self.optional[a] for a in key)])

    def shared_key(self, unproven: Bits) -> tuple[list[int], _Clashes]:
        """Grow a key from the candidates' commonest attributes until few pairs clash on it."""
        holders = unpack(unproven[:: 1 + len(unproven) // 500], len(self.optional)).copy()
        key: list[int] = []
        expected = float(self.core_pairs)
        while holders.any():
            popularity = holders.sum(axis=0)
            a = int(popularity.argmax())
            # An attribute that every holder has narrows the groups at no loss.
            if expected <= self.most_pairs and popularity[a] < len(holders):
                clashes = self.clashes(key)
                if clashes.total <= self.most_pairs:
                    return key, clashes
                expected = clashes.total
            key.append(a)
            expected *= self.agreement[a]
            holders = holders[holders[:, a]]
            holders[:, a] = False
        return key, self.clashes(key)

    def learn(self, key: list[int], clashes: _Clashes) -> Bits:
        """Add the entries of the pairs that clash on `key`, or a sample if they are too many."""
        members = pack(np.isin(np.arange(len(self.optional)), key))
        if clashes.total <= self.most_pairs:
            left, right = clashes.every_pair()
            self.settled.append(members)
        else:
            left, right = clashes.some_pairs(self.random, self.most_pairs // 4)
        entries = np.zeros((len(left), len(members)), np.uint64)
        self.budget.spend(2 * entries.size * len(self.digits))
        for digit in self.digits:
            entries |= digit.take(left, axis=0) ^ digit.take(right, axis=0)
        self.entries.add(entries)
        return members


def _greedy(table: Table, core: list[int], optional: list[int]) -> Iterator[Flags]:
    """Some short reducts: from each of the best starts, add what separates most, then trim."""

    def left_by(attributes: list[int], rows: Table) -> int:
        return _Clashes.on(rows, attributes).total

    starts = sorted(optional, key=lambda a: left_by([*core, a], table))
    # The choice of attributes needs only a sample. The tests for sufficiency use every row.
    for start in starts[:_GREEDY_REDUCTS]:
        chosen, rest = [start], table
        while (rest := rest.take(~positive_region(rest, core + chosen))).rows:
            blocks = rest.blocks(core + chosen)
            sample = rest.take(np.sort(np.argsort(blocks, kind="stable")[:2000]))
            unused = (a for a in optional if a not in chosen)
            chosen.append(min(unused, key=lambda a: left_by([*core, *chosen, a], sample)))
        for a in chosen[::-1]:
            if _suffices(table, core + [b for b in chosen if b != a]):
                chosen.remove(a)
        yield np.isin(optional, chosen)
