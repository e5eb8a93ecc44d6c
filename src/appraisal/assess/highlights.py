"""Which of a person's results a letter speaks of, and the rule that it may cite.

Whether a result is strong rests on the result alone. The rules and the tree then choose among the
strong ones and among the rest, so no model can have a weak result praised.
"""

from typing import Any

import numpy as np

from appraisal.assess import scoring
from appraisal.assess.group import Group
from appraisal.maths.dominance import LEAST_CONFIDENCE, meets
from appraisal.maths.ordinal import logistic
from appraisal.maths.patterns import Pattern
from appraisal.maths.table import Flags, Floats, Ints

_MOST_STRENGTHS, _MOST_ROOM = 3, 2
_PASS_MARK = 0.6  # of full marks
_HIGH_MARK = 0.9
_SLIGHT = 0.25  # of a standard deviation
_NONE = -1


class Highlights:
    def __init__(self, group: Group) -> None:
        self.group, guide, rough = group, group.guide, group.model.rough
        self.in_reduct = np.isin(range(len(group.scales)), rough.reduct if rough else [])
        patterns = [*guide.rules, *guide.paths, *(rough.reasons if rough else [])]
        self.patterns = sorted(patterns, key=self._outside_reduct)
        self.upward, self.downward, self.exact = map(
            self._first, ("at least", "at most", "exactly")
        )
        self.strong = self._strong()

    def _outside_reduct(self, pattern: Pattern) -> bool:
        return not all(self.in_reduct[each.indicator] for each in pattern.conditions)

    def _first(self, relation: str) -> Ints:
        """For each person, the first pattern that is true of them and concludes their grade."""
        group = self.group
        found, wanted = np.full(len(group.grades), _NONE), group.plausible & ~group.capped
        for n, pattern in enumerate(self.patterns):
            if pattern.relation == relation:
                fits = wanted & (group.grades == pattern.grade)
                fits &= meets(pattern.conditions, group.levels)
                found[fits], wanted[fits] = n, False
        return found

    def _strong(self) -> Flags:
        """On target; or high on its scale, and no worse than the median unless it fell to that."""
        group = self.group
        strong, heights = (
            np.zeros(group.levels.shape, np.bool_),
            group.levels / scoring.tops(group.scales),
        )
        for a, (scale, norms) in enumerate(zip(group.scales, group.guide.norms, strict=True)):
            values, height = group.signed[a], heights[a]
            median = -np.inf if norms.median is None else norms.median
            if scale.attainment:
                strong[a] = values >= 100 * scale.sign
            elif group.config.by_marks:
                least = _HIGH_MARK if norms.median is None else _PASS_MARK
                strong[a] = ((values >= median) & (group.parts[a] >= least)) | (group.parts[a] >= 1)
            elif scale.relative and norms.median is not None:
                strong[a] = (values >= median) & (height > 0)
            else:
                is_above = (values > median) & (norms.median is not None)
                strong[a] = (height == 1) | ((values >= median) & (height + is_above / 99 > 0.5))
            if not scale.attainment:
                is_middling = values <= median + _SLIGHT * norms.spread
                strong[a] &= ~(is_middling & (group.falls[a] > 2 * _SLIGHT * norms.spread))
        return strong & group.actionable

    def _cited(self, sided: Ints, is_upward: bool) -> Flags:
        """The indicators that a person's rule rests on, or failing that their path."""
        scales = self.group.scales
        table = np.zeros((len(self.patterns) + 1, len(scales)), np.bool_)
        for n, pattern in enumerate(self.patterns):
            for each in pattern.conditions:
                top = scales[each.indicator].size - 1
                table[n, each.indicator] = each.low > 0 if is_upward else each.high < top
        cited: Flags = table[np.where(sided == _NONE, self.exact, sided)].T
        return cited

    def _chosen(self, eligible: Flags, cited: Flags, merit: Floats, most: int) -> list[list[int]]:
        """Those that are cited come first, then the reduct's. They are listed by weight."""
        rank = 4 * cited + 2 * self.in_reduct[:, None] + np.nan_to_num(merit).clip(0, 1).round(9)
        order = np.argsort(np.where(eligible, -rank, np.inf), axis=0, kind="stable")
        return listed(eligible & (order.argsort(axis=0) < most), self.group.by_weight)

    def columns(self) -> dict[str, list[Any]]:
        group, weights = self.group, self.group.points.weights[:, None]
        typical = self._typical_of_next_grade()
        slight = [[max(n.grain / 2, _SLIGHT * n.spread)] for n in group.guide.norms]
        behind = typical - group.signed > slight
        behind &= [[not scale.attainment] for scale in group.scales]
        room = self._has_room(behind)
        strengths = self._chosen(
            self.strong, self._cited(self.upward, True), weights * group.parts, _MOST_STRENGTHS
        )
        shortfalls = self._chosen(
            room, self._cited(self.downward, False), weights * (1 - group.parts), _MOST_ROOM
        )
        signs = [[scale.sign] for scale in group.scales]
        shown = np.where(behind, (typical * signs + 0.0).astype(object), np.array(None)).T.tolist()
        return {
            **self._claims(),
            "strengths": strengths,
            "room": [
                [(a, row[a]) for a in own] for own, row in zip(shortfalls, shown, strict=True)
            ],
        }

    def _typical_of_next_grade(self) -> Floats:
        table = np.array([[*norms.typical, None] for norms in self.group.guide.norms], np.float64)
        return table[:, self.group.grades + 1]

    def _has_room(self, behind: Flags) -> Flags:
        """A good result that is merely under the median is no shortfall, unless the next grade's
        are better. At the top grade, only a plainly weak one is."""
        group = self.group
        attainments = np.array([[scale.attainment] for scale in group.scales])
        low = group.parts < (_PASS_MARK if group.config.by_marks else 0.5)
        unknown = np.isnan(self._typical_of_next_grade()) & (group.grades < group.top)
        room: Flags = group.actionable & ~self.strong & (attainments | low | behind | unknown)
        return room

    def _claims(self) -> dict[str, list[Any]]:
        """A rule's rate is an average, so someone at its edge is told their own likelihood."""
        group, likelihood = self.group, self.group.guide.likelihood
        sided = np.where(group.grades > 0, self.upward, self.downward)
        rates = np.array([*(each.support / each.rows for each in self.patterns), 0])[sided]
        if likelihood:
            logits = group.merits - np.array(likelihood.starts)[(group.grades - 1).clip(min=0)]
            rates = np.minimum(rates, logistic(np.where(group.grades > 0, logits, -logits)))
        holds = rates >= LEAST_CONFIDENCE
        cited = np.where(holds, sided, self.exact)
        cited[~group.given_by("manager")] = _NONE
        in_ten = np.where(holds & (cited != _NONE), (10 * rates + 1e-9).astype(int).clip(max=9), 0)
        patterns = [*self.patterns, None]
        return {
            "reason": [patterns[n] for n in cited.tolist()],
            "in_ten": [each or None for each in in_ten.tolist()],
        }


def listed(flags: Flags, order: Ints) -> list[list[int]]:
    """For each person, the indicators that are flagged, in this order."""
    found: list[list[int]] = [[] for _ in range(flags.shape[1])]
    for a in order.tolist():
        for person in np.flatnonzero(flags[a]).tolist():
            found[person].append(a)
    return found
