"""The least change that gains enough, where each attribute offers a few moves.

Gains add up, so a person's few attributes with most to give are found first, and every
combination of their moves is then tried.
"""

import numpy as np

from appraisal.maths.table import Floats, Ints

MOST_MOVED = 3
NO_MOVE = -1
_BATCH = 2_000  # people


def least_moves(gains: Floats, costs: Floats, needs: Floats, budget: float) -> Ints:
    """Attributes × people: the move to make. Those who cannot gain what they need make none.

    `gains` and `costs` are attributes × moves × people. A move that is not open costs infinity.
    """
    chosen = np.full(gains.shape[::2], NO_MOVE)
    gains = np.where(np.isfinite(costs), gains, 0)
    most = gains.max(axis=1)
    few = np.argsort(-most.round(9), axis=0, kind="stable")[:MOST_MOVED]
    hopeful = np.flatnonzero((needs > 0) & (np.take_along_axis(most, few, 0).sum(axis=0) >= needs))
    for people in (hopeful[i : i + _BATCH] for i in range(0, len(hopeful), _BATCH)):
        attributes = few[:, people]
        gain, cost = (_sums(each[attributes, :, people]) for each in (gains, costs))
        cost = np.where((gain >= needs[people, None]) & (cost <= budget), cost, np.inf)
        best, found = cost.round(9).argmin(axis=1), np.isfinite(cost.min(axis=1))
        moves = np.array(np.unravel_index(best, (gains.shape[1] + 1,) * len(few))) - 1
        chosen[attributes, people] = np.where(found, moves, NO_MOVE)
    return chosen


def _sums(parts: Floats) -> Floats:
    """People × combinations, from attributes × people × moves. Staying put comes first."""
    total = np.zeros((parts.shape[1], 1))
    for each in np.pad(parts, ((0, 0), (0, 0), (1, 0))):
        total = (total[:, :, None] + each[:, None, :]).reshape(len(total), -1)
    return total
