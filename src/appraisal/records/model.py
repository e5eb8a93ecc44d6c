"""Everything that is fitted. It is stored as JSON, and `assess` applies it to people.

Indicators are referred to by their place in `scales`, grades by their place in the config's
`grades`, and levels count from 0, the worst.
"""

from dataclasses import dataclass, field
from typing import Literal

from appraisal.maths.patterns import Likelihood, Pattern, Rule

SMALLEST_GROUP = 5  # no statistic is given on fewer people


@dataclass(frozen=True)
class Scale:
    """How an indicator's values become levels."""

    indicator: str
    kind: Literal["numbers", "levels", "categories"]
    better: Literal["higher", "lower", "none"]
    names: list[str]  # of stated levels or of categories
    cuts: list[float]  # rising; each starts a band
    kept: list[float]  # the value of each band, where few values were kept as the levels
    relative: bool  # the bands come from colleagues' values
    banded_on: int  # how many values there were to band
    earlier: bool  # and those were the history's
    percent: bool
    scored: bool
    actionable: bool
    median: float | None  # the family's median level
    unit: str = ""  # the sheet's currency, or its form of a duration
    attainment: bool = False  # it is judged against 100 %; where lower is better, a cut ends a band
    # Values, rising, with the share of the weight that each earns. With none, points go by level.
    knots: list[tuple[float, float]] = field(default_factory=list)

    @property
    def sign(self) -> int:
        """What a value is multiplied by, so that higher is better."""
        return -1 if self.better == "lower" else 1

    @property
    def size(self) -> int:
        return len(self.cuts) + 1 if self.kind == "numbers" else len(self.names)


@dataclass(frozen=True)
class Banding:
    scales: list[Scale]
    rated: int  # the rows that were learned from
    from_history: bool
    leaks: list[str]  # indicators that all but determine the grade


@dataclass(frozen=True)
class Nodes:
    """The arrays of a `maths.tree.Tree`. A value of `Scale.size` stands for "missing"."""

    attribute: list[int]
    counts: list[list[int]]
    edges: list[tuple[int, int, int]]


@dataclass(frozen=True)
class TreeFit(Nodes):
    entropy: float
    gains: list[float]
    accuracy: float
    commonest: float
    standard_error: float
    trusted: bool
    reasons: list[Pattern]  # the paths that letters may cite, best first


@dataclass(frozen=True)
class RoughFit:
    gamma: float
    roughness: float
    core: list[int]
    reducts: list[list[int]]
    reducts_complete: bool
    reduct: list[int]
    significance: list[float]  # within the reduct
    significance_overall: list[float]
    rules: list[Rule]
    rules_complete: bool
    ordered_rules: list[Pattern]
    reasons: list[Pattern]  # the rules that letters may cite, best first
    discernibility: dict[str, list[int]] | None  # these two only for small tables
    value_cores: dict[str, list[int]] | None


@dataclass(frozen=True)
class Weighting:
    subjective: list[float]
    objective: list[float]
    fused: list[float]
    dependency: list[float]
    pairwise: list[float]
    intervals: list[tuple[float, float]]  # of `pairwise`
    p_value: float | None
    distrust: str | None  # why management's weights stand alone, if they do
    thresholds: list[float]  # the score at which each grade after the first starts


@dataclass(frozen=True)
class Norms:
    """What is usual on an indicator. Values are multiplied by its sign, so higher is better."""

    median: float | None  # in the period
    typical: list[float | None]  # for each grade, the round median of those who were given it
    spread: float  # the size of a demanding step; 0 if none can be named
    grain: float  # aims are multiples of this
    best: float  # and never pass this


@dataclass(frozen=True)
class Guide:
    """What chooses a letter's facts and sizes its advice. It never sets a grade."""

    norms: list[Norms]
    likelihood: Likelihood | None  # of values times their signs; None unless it beats guessing
    smoothed_tree: Nodes | None  # None where the plain tree is used
    rules: list[Pattern]  # "at least" and "at most", surest first
    paths: list[Pattern]  # of the tree that is used


@dataclass(frozen=True)
class FamilyModel:
    banding: Banding
    tree: TreeFit | None  # these two are None where nobody was rated
    rough: RoughFit | None
    weighting: Weighting
    guide: Guide | None = None  # a model of format 1 has none

    @property
    def used_tree(self) -> Nodes | None:
        return (self.guide and self.guide.smoothed_tree) or self.tree

    @property
    def scales(self) -> list[Scale]:
        return self.banding.scales


Model = dict[str, FamilyModel]
