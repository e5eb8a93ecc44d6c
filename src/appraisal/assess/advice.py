"""Each person's aims for next period, as round values on at most three indicators.

They are the least change, in squared standard deviations, that makes the next grade likely or
brings the score to it. Where there is none, no grade is named, and one modest step is given.
"""

import math
from typing import Any

import numpy as np
import pandas as pd

from appraisal.assess import scoring
from appraisal.assess.climbing import by_tree
from appraisal.assess.group import Group
from appraisal.assess.highlights import listed
from appraisal.maths.moves import NO_MOVE, least_moves
from appraisal.maths.ordinal import merits_on
from appraisal.maths.patterns import Likelihood
from appraisal.maths.table import Flags, Floats, Ints
from appraisal.records.model import Norms, Scale
from appraisal.records.roster import NO_GRADE

LIKELY = 0.6
_SIZES = np.array([0.35, 0.5, 0.62, 0.75, 0.87, 1])  # of the moves that are tried
_MODEST = 1  # the place of a modest one among them
_LEAST_MOVE = 0.15  # these three are in standard deviations; a smaller aim would seem petty
_BUDGET = 4  # squared
_NEARLY = 3  # percentage points
_FAR = 3  # where arithmetic sets the grade, it is worth knowing even of a long way


class Advice:
    def __init__(self, group: Group, room: list[list[tuple[int, float | None]]]) -> None:
        self.group, self.room = group, room
        self.aims = np.full(group.signed.shape, np.nan)  # times their signs
        self.reaches: Ints = np.full(len(group.grades), NO_GRADE)
        self.near = self._options(1)

    def columns(self) -> dict[str, list[Any]]:
        group = self.group
        if group.config.grading == "computed" and group.has_points:
            self._by_score(*self.near, _BUDGET)
            self._by_score(*self._options(_FAR), math.inf)
        elif group.guide.likelihood:
            self._by_likelihood(group.guide.likelihood)
        else:
            self._by_tree()
        self._modestly()
        aims = (self.aims * [[scale.sign] for scale in group.scales] + 0.0).T.tolist()
        moved = listed(~np.isnan(self.aims), group.by_weight)
        kinds = [group.grades == group.top, self.reaches != NO_GRADE]
        return {
            "outlook": np.select(kinds, ["keep", "reach"], "gain").tolist(),
            "steps": [[(a, row[a]) for a in own] for own, row in zip(moved, aims, strict=True)],
            "reaches": [None if each == NO_GRADE else each for each in self.reaches.tolist()],
        }

    @property
    def _waiting(self) -> Flags:
        group = self.group
        waiting: Flags = (group.grades < group.top) & ~group.capped & (self.reaches == NO_GRADE)
        return waiting

    def _options(self, spreads: int) -> tuple[Floats, Floats]:
        """Indicators × sizes × people: each aim, and its cost."""
        group = self.group
        found = [
            _aims(scale, norms, np.where(movable, values, np.nan), spreads)
            for scale, norms, values, movable in zip(
                group.scales, group.guide.norms, group.signed, group.actionable, strict=True
            )
        ]
        return np.array([aims for aims, _ in found]), np.array([costs for _, costs in found])

    def _take(self, aims: Floats, moves: Ints) -> Floats:
        taken = np.take_along_axis(aims, moves[:, None], axis=1)[:, 0]
        return np.where(moves == NO_MOVE, np.nan, taken)

    def _accept(self, aims: Floats, reaches: Ints) -> None:
        better = (reaches > self.group.grades) & ~np.isnan(aims).all(axis=0)
        self.aims[:, better], self.reaches[better] = aims[:, better], reaches[better]

    def _by_likelihood(self, likelihood: Likelihood) -> None:
        group, (aims, costs) = self.group, self.near
        gains = np.array([
            merits_on(curve, options) - merits_on(curve, values)
            for curve, options, values in zip(likelihood.curves, aims, group.signed, strict=True)
        ])  # fmt: skip
        starts = np.array([*likelihood.starts, np.inf])[group.grades]
        needs = starts + math.log(LIKELY / (1 - LIKELY)) - group.merits
        moves = least_moves(
            gains, costs, np.where(self._waiting & group.plausible, needs, 0), _BUDGET
        )
        self._accept(self._take(aims, moves), group.grades + 1)

    def _by_score(self, aims: Floats, costs: Floats, budget: float) -> None:
        group, points = self.group, self.group.points
        if not (waiting := self._waiting & group.given_by("computed")).any():
            return
        parts = np.array([self._parts(aims[:, size]) for size in range(len(_SIZES))])
        gains = np.nan_to_num((parts - group.parts) * points.worth(group.parts)).swapaxes(0, 1)
        starts = np.array([*group.model.weighting.thresholds, np.inf])[group.grades]
        needs = starts - points.scores(group.parts, group.people) - 1e-9
        taken = self._take(aims, least_moves(gains, costs, np.where(waiting, needs, 0), budget))
        self._accept(taken, points.grades(self._parts(taken), group.people))

    def _parts(self, aims: Floats) -> Floats:
        group = self.group
        moved = {
            scale.indicator: scale.sign * np.where(np.isnan(aim), now, aim)
            for scale, aim, now in zip(group.scales, aims, group.signed, strict=True)
            if scale.scored
        }
        return group.points.parts(pd.DataFrame({**group.values.reset_index(drop=True), **moved}))

    def _by_tree(self) -> None:
        group, fit, scales = self.group, self.group.model.tree, self.group.scales
        if not fit or not fit.trusted:
            return
        tree, improved = scoring.as_tree(fit), group.levels.copy()
        rows = group.given_by("manager") & (group.people["by_tree"].to_numpy() == group.grades)
        rows &= group.plausible
        improved[:, rows] = by_tree(scales, tree, group.levels[:, rows])
        edges = map(_edges, scales, group.guide.norms, strict=True)
        aims = np.array([each[levels] for each, levels in zip(edges, improved, strict=True)])
        moved = improved != group.levels
        reaches = tree.predict(scoring.tree_codes(scales, improved))
        reaches[(moved & np.isnan(aims)).any(axis=0)] = NO_GRADE
        self._accept(np.where(moved, aims, np.nan), reaches)

    def _modestly(self) -> None:
        """On what matters most: among their shortfalls, if they have any."""
        group, (aims, costs) = self.group, self.near
        is_open = np.isfinite(costs)
        sizes = is_open[:, _MODEST:].argmax(axis=1) + _MODEST
        matters = (
            np.nan_to_num(group.points.weights[:, None] * (1 - group.parts)).clip(0, 1).round(9)
        )
        for person, own in enumerate(self.room):
            for a, _ in own:
                matters[a, person] += 2
        matters[~is_open[:, _MODEST:].any(axis=1)] = -1
        people = np.flatnonzero(self._waiting & (matters.max(axis=0) >= 0))
        best = matters.argmax(axis=0)[people]
        self.aims[best, people] = aims[best, sizes[best, people], people]


def _aims(scale: Scale, norms: Norms, values: Floats, spreads: int) -> tuple[Floats, Floats]:
    if not norms.spread:
        return np.full((len(_SIZES), len(values)), np.nan), np.full(
            (len(_SIZES), len(values)), np.inf
        )
    reach, grain = spreads * norms.spread, norms.grain
    if reach < 3 * grain:  # whole levels, which would else leave too few moves
        reach = grain * math.ceil(reach / grain)
    aims = np.floor((values + reach * _SIZES[:, None]) / grain + 1e-9) * grain
    aims = np.minimum(aims, norms.best).round(10)
    if scale.attainment:  # nobody is told to aim for 99 % of their target
        short = 100 * scale.sign - aims
        aims[(short > 0) & (short <= _NEARLY)] = 100 * scale.sign
    moves = (aims - values) / norms.spread
    return aims, np.where(moves >= _LEAST_MOVE, moves**2, np.inf)


def _edges(scale: Scale, norms: Norms) -> Floats:
    """The least round value of each level, times the sign."""
    if scale.kind != "numbers":
        return np.arange(scale.size + 1, dtype=np.float64)
    if not norms.grain:
        return np.full(scale.size + 1, np.nan)
    cuts = np.sort(scale.sign * np.array(scale.cuts)) / norms.grain
    is_outside = scale.sign < 0 and not scale.attainment  # a cut starts the worse level
    edges = np.floor(cuts + 1e-9) + 1 if is_outside else np.ceil(cuts - 1e-9)
    return np.pad((edges * norms.grain).round(10), 1, constant_values=np.nan)
