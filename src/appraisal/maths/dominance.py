"""Dominance-based rough sets: "at least / at most" rules.

Levels are attributes × rows, higher is better, and MISSING meets no condition.
"""

import math
from collections.abc import Mapping, Sequence
from functools import reduce

import numpy as np

from appraisal.maths.bits import Bits, count, pack
from appraisal.maths.patterns import Condition, Pattern, Relation
from appraisal.maths.table import Flags, Floats, Ints

LEAST_SUPPORT = 5
LEAST_CONFIDENCE = 0.6
_MOST_RULES = 8  # for each conclusion
_BEAM = 12
_BATCH_WORDS = 1 << 16


def meets(conditions: Sequence[Condition], levels: Ints) -> Flags:
    met = np.ones(levels.shape[1], np.bool_)
    for each in conditions:
        met &= (levels[each.indicator] >= each.low) & (levels[each.indicator] <= each.high)
    return met


def ordered_rules(
    levels: Ints, sizes: Mapping[int, int], grades: Ints, classes: int, one_sided: bool = False
) -> list[Pattern]:
    """A few short rules for each conclusion, each too strong to be chance.

    `sizes` gives the attributes to use, with how many levels each has.
    "At least" conclusions use only "at least" conditions, and likewise "at most". A middle grade
    also gets "exactly" rules, which use both. `one_sided` leaves those out, and keeps to rules that
    are short and broad enough to hold on new rows as well.
    """
    upward = [Condition(a, low, size - 1) for a, size in sizes.items() for low in range(1, size)]
    downward = [Condition(a, 0, high) for a, size in sizes.items() for high in range(size - 1)]
    goals: list[tuple[Relation, int, Flags, list[Condition]]] = []
    goals += [("at least", g, grades >= g, upward) for g in range(classes - 1, 0, -1)]
    goals += [("at most", g, grades <= g, downward) for g in range(classes - 1)]
    if not one_sided:
        goals += [("exactly", g, grades == g, upward + downward) for g in range(1, classes - 1)]
    longest, fewest = (2, 15) if one_sided else (3, LEAST_SUPPORT)
    return [
        Pattern(conditions, relation, decision, rows, support)
        for relation, decision, wanted, pool in goals
        if pool and 0 < wanted.sum() < len(wanted)
        for conditions, rows, support in _cover(levels, pool, wanted, longest, fewest)
    ]


def _cover(
    levels: Ints, pool: list[Condition], wanted: Flags, longest: int, fewest: int
) -> list[tuple[list[Condition], int, int]]:
    """Beam-search the conjunctions, then take those that account for most new rows in turn."""
    meeting, target = np.array([pack(meets([each], levels)) for each in pool]), pack(wanted)
    base, unexplained = float(wanted.mean()), target
    rules = []
    for _ in range(_MOST_RULES):
        best, best_merit = None, 0.0
        beam: Ints = np.zeros((1, 0), np.int64)
        for length in range(1, longest + 1):
            if not len(options := _extended(beam, len(pool))):
                break
            rows, support, new = _counts(meeting, options, target, unexplained)
            surprise = _surprise(support, rows, base)
            # By Chernoff's bound, no conjunction this long is so surprising by chance (p < 0.05).
            needed = math.log(math.comb(len(pool), length) / 0.05)
            merit = surprise * new / support.clip(min=1)
            sound = (surprise > needed) & (support >= LEAST_CONFIDENCE * rows) & (rows >= fewest)
            net = np.where(sound & (new >= LEAST_SUPPORT), merit / length**0.25, 0)
            if net[i := int(net.round(9).argmax())] > best_merit:
                best, best_merit = (options[i], int(rows[i]), int(support[i])), net[i]
            beam = options[np.argsort(-merit.round(9), kind="stable")[:_BEAM]]
        if best is None:
            break
        rules.append((_merge([pool[c] for c in best[0]]), best[1], best[2]))
        unexplained = unexplained & ~np.bitwise_and.reduce(meeting[best[0]])
    return rules


def _extended(beam: Ints, pool: int) -> Ints:
    """Each set of conditions that is one of the beam's and one more, in lexical order."""
    grown = np.column_stack([beam.repeat(pool, axis=0), np.tile(np.arange(pool), len(beam))])
    grown = np.sort(grown[(grown[:, :-1] != grown[:, -1:]).all(axis=1)], axis=1)
    keys = grown @ pool ** np.arange(grown.shape[1])[::-1]
    distinct: Ints = grown[np.unique(keys, return_index=True)[1]]
    return distinct


def _counts(meeting: Bits, options: Ints, target: Bits, unexplained: Bits) -> Ints:
    """For each option, the rows that meet it, and how many of those are in each of two sets."""
    counts = np.empty((3, len(options)), np.int64)
    for start in range(0, len(options), step := max(1, _BATCH_WORDS // len(target))):
        covers = reduce(np.bitwise_and, meeting[options[start : start + step].T])
        counts[:, start : start + step] = (
            count(covers),
            count(covers & target),
            count(covers & unexplained),
        )
    return counts


def _surprise(support: Ints, rows: Ints, base: float) -> Floats:
    """rows × KL(confidence ‖ base) in nats, and 0 where confidence is not above the base rate."""
    share = (support / rows.clip(min=1)).clip(base, 1 - 1e-12)
    divergence = share * np.log(share / base) + (1 - share) * np.log((1 - share) / (1 - base))
    surprise: Floats = rows * divergence
    return surprise


def _merge(conditions: list[Condition]) -> list[Condition]:
    merged: dict[int, Condition] = {}
    for new in sorted(conditions, key=lambda each: each.indicator):
        old = merged.get(new.indicator, new)
        merged[new.indicator] = Condition(
            new.indicator, max(old.low, new.low), min(old.high, new.high)
        )
    return list(merged.values())
