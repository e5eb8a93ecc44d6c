"""Whether groups are graded alike. Only counts come out, and none that tells one person's trait.

The groups shown add up to everyone, and each has five people, as has each run of grades between
two of the boundaries shown. So nobody falls out by subtraction.
"""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.stats import fisher_exact

from appraisal.base.quantities import read_quantity
from appraisal.maths.conditional import Expected, group_test
from appraisal.maths.discretise import band, equal_frequency
from appraisal.maths.table import Ints
from appraisal.records.model import SMALLEST_GROUP
from appraisal.report.words import Words

FOUR_FIFTHS = 0.8
SIGNIFICANT = 0.05
_MOST_NUMBERS = 10  # a trait with more values than this, such as age, is banded
_MOST_GROUPS = 20
_LEAST_TESTED = 20  # people
_LEAST_SIDE = 10  # of a boundary that is tested by itself


@dataclass(frozen=True)
class Rate:
    """Of reaching a grade or a better one."""

    reached: int
    share: float
    ratio: float  # of the share to the best group's
    p_value: float  # of that gap, whatever the results

    @property
    def shown(self) -> str:
        """The ratio, never rounded up to a pass."""
        return f"{min(self.ratio, 0.79) if self.ratio < FOUR_FIFTHS else self.ratio:.2f}"


@dataclass(frozen=True)
class Group:
    name: str
    people: int
    rates: list[Rate]  # at each of the trait's boundaries


@dataclass(frozen=True)
class Trait:
    name: str
    groups: list[Group]  # none, unless there are two
    boundaries: list[int]  # the grades, from the highest down
    p_value: float | None  # that people with the same results are graded alike, if it was tested
    behind: str  # and the group that fares worst in that test

    @property
    def is_flagged(self) -> bool:
        return self.p_value is not None and self.p_value < SIGNIFICANT

    @property
    def gap(self) -> tuple[Group, int] | None:
        """The clearest shortfall from four fifths, and its boundary's place."""
        found = [
            (rate.p_value, g, b)
            for g, group in enumerate(self.groups)
            for b, rate in enumerate(group.rates)
            if rate.ratio < FOUR_FIFTHS and rate.p_value < SIGNIFICANT
        ]
        return (self.groups[min(found)[1]], min(found)[2]) if found else None


@dataclass(frozen=True)
class Grouping:
    names: list[str]
    places: Ints  # for each row of the roster; -1 for those who are left out

    @classmethod
    def of(cls, values: list[str], rows: Ints, words: Words) -> Grouping:
        _, own = words.gettext, [values[row] for row in rows]
        pooled = pool_small(_banded(own, words), _("Other or not stated"), _MOST_GROUPS, words)
        # Padded, so that the bands go by number: 9 comes before 40.
        padded = {each: re.sub(r"^\d+", lambda n: n[0].zfill(20), each) for each in set(own)}
        keys = pd.Series([padded[each] for each in own])
        names = keys.groupby(pooled).max().sort_values(kind="stable").index
        places = np.full(len(values), -1)
        places[rows] = names.get_indexer(pd.Index(pooled))
        return cls(names.tolist(), places)


def pool_small(texts: pd.Series[str], rest: str, most: int, words: Words) -> pd.Series[str]:
    """Blanks and small groups become the `rest`, which joins the largest if it is small itself."""
    _, sizes = words.gettext, texts[texts != ""].value_counts(sort=False).sort_index()
    shown = sizes[sizes >= SMALLEST_GROUP].nlargest(most).index
    is_rest = ~texts.isin(shown)
    if len(shown) and 0 < is_rest.sum() < SMALLEST_GROUP:
        is_rest, rest = is_rest | (texts == shown[0]), _("{group} and a few others", group=shown[0])
    return texts.mask(is_rest, rest)


def boundaries(counts: Ints) -> list[int]:
    """The grades at which `counts` can be cut, from the top, into runs of five people or more."""
    found, above = list[int](), 0
    for grade in range(len(counts) - 1, 0, -1):
        above += counts[grade]
        if min(above, counts[:grade].sum()) >= SMALLEST_GROUP:
            found, above = [*found, grade], 0
    return found


def check_trait(
    name: str, grouping: Grouping, grades: Ints, classes: int, strata: list[tuple[Ints, Expected]]
) -> Trait:
    if (size := len(grouping.names)) < 2:
        return Trait(name, [], [], None, "")
    counted = grouping.places >= 0
    cells = grouping.places[counted] * classes + grades[counted]
    counts = np.bincount(cells, minlength=size * classes).reshape(size, classes)
    people, shown = counts.sum(axis=1), boundaries(counts.sum(axis=0))
    rates = [_rates(counts[:, grade:].sum(axis=1), people, len(shown)) for grade in shown]
    groups = [
        Group(each, int(people[g]), [column[g] for column in rates])
        for g, each in enumerate(grouping.names)
    ]
    if sum(len(rows) for rows, _ in strata) < _LEAST_TESTED:
        return Trait(name, groups, shown, None, "")
    below = counts.sum(axis=0).cumsum()[:-1]
    p_value, worst = group_test(
        [each.scores(grouping.places[rows], size, classes) for rows, each in strata],
        np.minimum(below, people.sum() - below) >= _LEAST_SIDE,
    )
    return Trait(name, groups, shown, round(p_value, 6), grouping.names[worst])


def _rates(reached: Ints, people: Ints, tried: int) -> list[Rate]:
    """The best group is known only afterwards, so any pair might have been the one tested."""
    shares = reached / people
    best, tests = int(shares.argmax()), tried * math.comb(len(people), 2)
    table = np.column_stack([reached, people - reached])
    return [
        Rate(
            int(reached[g]),
            float(shares[g]),
            float(reached[g] * people[best] / (people[g] * reached[best])),
            round(min(1.0, float(fisher_exact(table[[g, best]]).pvalue) * tests), 6),
        )
        for g in range(len(people))
    ]


def _banded(values: list[str], words: Words) -> pd.Series[str]:
    """Numbers in up to four bands, and dates by their year likewise."""
    _, texts = words.gettext, pd.Series(values, dtype=object)
    stated = set(values) - {""}
    numbers = {each: read_quantity(each[:4] if each[4:5] == "-" else each).point for each in stated}
    known = texts.map(numbers).dropna()
    if known.nunique() <= _MOST_NUMBERS or len(known) < 0.9 * (texts != "").sum():
        return texts
    amounts = np.asarray(known, np.float64)
    cuts = equal_frequency(amounts, 4)
    names = [
        _("under {value}", value=f"{cuts[0]:g}"),
        *(_("{low} to under {high}", low=f"{a:g}", high=f"{b:g}") for a, b in pairwise(cuts)),
        _("{value} and over", value=f"{cuts[-1]:g}"),
    ]
    texts[known.index] = np.array(names, object)[band(amounts, cuts)]
    return texts
