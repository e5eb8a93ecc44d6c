"""The four-fifths check: how often each group gets the top grade. Only counts come out."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.stats import fisher_exact

from appraisal.base.quantities import read_quantity
from appraisal.maths.discretise import band, equal_frequency
from appraisal.maths.table import Flags
from appraisal.records.model import SMALLEST_GROUP

FOUR_FIFTHS = 0.8
_MOST_NUMBERS = 10  # a trait with more values than this, such as age, is banded


@dataclass(frozen=True)
class Group:
    name: str
    people: int
    top: int
    ratio: float  # of its rate to the best group's
    p_value: float | None  # None for the best group

    @property
    def rate(self) -> float:
        return self.top / self.people

    @property
    def shown(self) -> str:
        """The ratio, never rounded up to a pass."""
        return f"{min(self.ratio, 0.79) if self.ratio < FOUR_FIFTHS else self.ratio:.2f}"


@dataclass(frozen=True)
class Trait:
    name: str
    groups: list[Group]  # best rate first
    suppressed: bool  # some groups are too small to show

    @property
    def worst(self) -> Group | None:
        """The group to look at first: a significant shortfall, or else the lowest rate."""
        return min(self.groups[1:], key=lambda g: ((g.p_value or 0) >= 0.05, g.ratio), default=None)


def check_trait(name: str, values: list[str], top: Flags) -> Trait:
    counts = pd.Series(top).groupby(_groups(values)).agg(["size", "sum"]).drop("", errors="ignore")
    shown = counts[counts["size"] >= SMALLEST_GROUP]
    rows = sorted(shown.itertuples(name=None), key=lambda row: -row[2] / row[1])
    groups: list[Group] = []
    for label, people, favoured in rows:
        ratio, p_value = 1.0, None
        if groups:
            best = groups[0]
            ratio = favoured * best.people / (people * best.top) if best.top else 1.0
            table = [[favoured, people - favoured], [best.top, best.people - best.top]]
            # The best group is known only afterwards, so any pair might have been the one tested.
            p_value = min(
                1.0, float(fisher_exact(np.array(table)).pvalue) * math.comb(len(rows), 2)
            )
        groups.append(Group(label, int(people), int(favoured), ratio, p_value))
    return Trait(name, groups, len(shown) < len(counts))


def _groups(values: list[str]) -> "pd.Series[str]":
    """Numbers in up to four bands, and dates by their year likewise."""
    texts = pd.Series(values, dtype=object)
    stated = set(values) - {""}
    numbers = {each: read_quantity(each[:4] if each[4:5] == "-" else each).point for each in stated}
    known = texts.map(numbers).dropna()
    if known.nunique() <= _MOST_NUMBERS or len(known) < 0.9 * (texts != "").sum():
        return texts
    amounts = np.asarray(known, np.float64)
    cuts = equal_frequency(amounts, 4)
    between = [f"{low:g} to under {high:g}" for low, high in pairwise(cuts)]
    names = np.array([f"under {cuts[0]:g}", *between, f"{cuts[-1]:g} and over"], object)
    texts[known.index] = names[band(amounts, cuts)]
    return texts
