"""Cut points for a numeric attribute. A cut starts the band above it: bands are [cut, next cut)."""

import math
from decimal import ROUND_FLOOR, Decimal
from itertools import pairwise

import numpy as np

from appraisal.maths.id3 import information
from appraisal.maths.table import Floats, Ints

_K_MEANS_POINTS = 1000


def band(values: Floats, cuts: tuple[float, ...] | list[float]) -> Ints:
    return np.searchsorted(np.array(cuts, np.float64), values, side="right")


def readable(low: float, high: float) -> float:
    """The number with fewest digits in (low, high]. Any such cut bands the data alike."""
    if low < 0 <= high:
        return 0.0
    top = Decimal(repr(float(high)))
    exponent = math.floor(math.log10(max(abs(low), abs(high))))
    while (cut := float(top.quantize(Decimal(1).scaleb(exponent), ROUND_FLOOR))) <= low:
        exponent -= 1
    return cut


def equal_frequency(values: Floats, bands: int) -> list[float]:
    """Up to `bands` bands of about equal size. A value of over a fifth of the rows stands alone."""
    distinct, counts = np.unique(values, return_counts=True)
    starts: set[int] = set()  # positions in `distinct` where a band begins
    for heavy in np.argsort(-counts, kind="stable")[: np.sum(counts * 5 > len(values))].tolist():
        around = starts | ({heavy, heavy + 1} - {0, len(distinct)})
        starts = around if len(around) < bands else starts
    edges = [0, *sorted(starts), len(distinct)]
    stretches = [counts[begin:end] for begin, end in pairwise(edges)]
    shares = [1] * len(stretches)
    for _ in range(bands - len(stretches)):
        if divisible := [i for i, each in enumerate(stretches) if shares[i] < len(each)]:
            shares[max(divisible, key=lambda i: stretches[i].sum() / shares[i])] += 1
    cuts = {readable(distinct[start - 1], distinct[start]) for start in starts}
    for begin, stretch, share in zip(edges, stretches, shares, strict=False):
        below = stretch.cumsum()[:-1]
        for k in range(1, share):
            # A cut may move a twentieth of a band to land on a rounder number.
            miss = np.abs(below - stretch.sum() * k / share)
            near = np.flatnonzero(miss <= max(miss.min(), stretch.sum() / share / 20))
            cuts.add(readable(distinct[begin + near[0]], distinct[begin + near[-1] + 1]))
    return sorted(cuts)


def equal_width(values: Floats, bands: int) -> list[float]:
    edges = np.linspace(values.min(), values.max(), bands + 1)[1:-1]
    return sorted({float(f"{edge:.12g}") for edge in edges if edge > values.min()})


def k_means(values: Floats, bands: int) -> list[float]:
    """The bands of least squared error, by dynamic programming over the sorted values.

    Exact up to 1,000 distinct values. Past that, cuts are sought among 1,000 evenly spaced
    ranks and 1,000 evenly spaced values.
    """
    distinct, counts = np.unique(values, return_counts=True)
    edges = np.arange(len(distinct) + 1)
    if len(distinct) > _K_MEANS_POINTS:
        by_rank = np.linspace(0, len(distinct), _K_MEANS_POINTS).astype(np.int64)
        grid = np.linspace(distinct[0], distinct[-1], _K_MEANS_POINTS)
        edges = np.union1d(by_rank, np.searchsorted(distinct, grid))
    rows = np.r_[0, counts.cumsum()][edges]
    sums = np.r_[0, (counts * (distinct - values.mean())).cumsum()][edges]
    # Least error within bands is greatest Σ sum² ÷ rows, for the band from edge i to edge j.
    size = rows[None] - rows[:, None]
    worth = np.where(size > 0, (sums[None] - sums[:, None]) ** 2 / size.clip(min=1), -np.inf)
    best, previous = worth[0], []
    for _ in range(min(bands, len(distinct)) - 1):
        totals = best[:, None] + worth
        previous.append(totals.argmax(axis=0))
        best = totals.max(axis=0)
    end, cuts = len(edges) - 1, []
    for choice in reversed(previous):
        end = choice[end]
        cuts.append(readable(distinct[edges[end] - 1], distinct[edges[end]]))
    return cuts[::-1]


def mdl(values: Floats, decisions: Ints) -> list[float]:
    """Fayyad and Irani's cuts, at midpoints: split while the gain pays for describing the cut."""
    distinct, position = np.unique(values, return_inverse=True)
    classes = int(decisions.max()) + 1
    counts = np.bincount(position * classes + decisions, minlength=len(distinct) * classes)
    running = np.vstack([np.zeros(classes), counts.reshape(-1, classes).cumsum(axis=0)])
    cuts, stretches = [], [(0, len(distinct))]
    while stretches:
        begin, end = stretches.pop()
        if end - begin < 2:
            continue
        whole, left = running[end] - running[begin], running[begin + 1 : end] - running[begin]
        best = int((information(left) + information(whole - left)).round(9).argmin())
        if _pays(np.array([whole, left[best], whole - left[best]])):
            middle = begin + best + 1
            cuts.append(float(f"{(distinct[middle - 1] + distinct[middle]) / 2:.15g}"))
            stretches += [(begin, middle), (middle, end)]
    return sorted(cuts)


def _pays(counts: Floats) -> bool:
    """`counts` holds the classes of a stretch, and then of its two parts."""
    bits, rows, kinds = information(counts), counts.sum(axis=1), np.count_nonzero(counts, axis=1)
    described = kinds * bits / rows
    delta = math.log2(3 ** int(kinds[0]) - 2) - (described[0] - described[1:].sum())
    return bool(bits[0] - bits[1:].sum() > max(math.log2(rows[0] - 1) + delta, 1e-9))
