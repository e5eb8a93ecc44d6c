"""Personal goals, each with its own weight and target, as one attainment for each person."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from appraisal.base import limits
from appraisal.base.errors import Remarks
from appraisal.base.quantities import PERCENT, comparable
from appraisal.base.text import fold
from appraisal.config.tables import Goals
from appraisal.ingest.gathering import Gathered, Parse, origin_of, ratio
from appraisal.ingest.tables.column import Column, is_blank
from appraisal.ingest.tables.grid import Objects
from appraisal.ingest.tables.numbers import Numbers, amounts
from appraisal.ingest.values import report_errors, too_long
from appraisal.maths.table import Flags, Floats

# A limit is matched whole, since "no less than" holds a word of the other direction.
_CEILING = re.compile(
    "(no|not)(more|higher|greater)than|not(above|over|toexceed)|upperlimit|ceiling|atmost|[<≤↓]=?"
    "|不(高[于於]|超[过過])|上限"
)
_FLOOR = re.compile(
    "(no|not)(less|lower|fewer)than|not(below|under)|lowerlimit|floor|atleast|[>≥↑]=?"
    "|不[低少][于於]|下限"
)
_NEGATED = re.compile(r"(?i)\b(no|not|never|nicht|pas)\b|n['’]t|不|limit")
_FALLING = re.compile(
    "decreas|reduc|lower|down|fall|less|fewer|minimi[sz]|below|senk|niedrig|baiss|diminu|bajar"
    "|降|[减減]|越[低少小]越好|[负負逆反]向"
)
_RISING = re.compile(
    "increas|rais|higher|^up|rise|more|grow|maximi[sz]|above|steig|erhöh|höher|hauss|augment"
    "|aument|提[高升]|增|上升|越[高多大]越好|正向"
)


def falls(text: str) -> bool | None:
    """Whether a goal's direction says that it should fall; None if that is not clear."""
    said = fold(text)
    if is_blank(text) or _FLOOR.fullmatch(said) or _CEILING.fullmatch(said):
        return bool(_CEILING.fullmatch(said))
    down, up = bool(_FALLING.search(said)), bool(_RISING.search(said))
    return None if down == up or _NEGATED.search(text) else down


@dataclass(frozen=True)
class Attained(Numbers):
    goals: pd.DataFrame | None = None  # as `Cohort.goals`, with each `row` a place in `values`


@dataclass(frozen=True)
class GoalRows(Gathered):
    """Its own `column` is that of the actuals."""

    settings: Goals
    others: dict[str, Column]  # by role

    def of_rows(self, rows: Flags) -> Self:
        others = {role: column.take(rows) for role, column in self.others.items()}
        return replace(super().of_rows(rows), others=others)

    def without(self, words: set[str]) -> Self:
        """A goal whose target is not rated has no result either."""
        target = self.others["target"]
        dropped = target.among(words)
        own = super().without(words)
        others = self.others | {"target": target.blanked(dropped)}
        return replace(own, column=own.column.blanked(dropped), others=others)

    def origin(self) -> dict[str, Any]:
        columns = [self.others["title"], self.column, *list(self.others.values())[1:]]
        return {"owners": self.owners.tolist(), "each": list(map(origin_of, columns))}

    def read(self, parse: Parse, remarks: Remarks, blank: str | None) -> Attained:
        titles, weights = self._titles(remarks), self._weights(remarks)
        (actual, unit), (target, target_unit) = (
            amounts(each, remarks) for each in (self.column, self.others["target"])
        )
        self._check_units(self.others["target"], unit, target_unit, actual * target != 0, remarks)
        attained = self._attainments(actual, target, unit, remarks)
        known = ~np.isnan(attained)
        whole, counted = self.total(weights), self.total(weights * known)
        if blank == "0":
            enough = counted > 0
        elif blank == "reweight":
            enough = 2 * counted >= whole - 1e-9
        else:
            enough = counted >= whole - 1e-9
        sums = self.total(weights * np.nan_to_num(attained))
        values = np.where(enough, ratio(sums, whole if blank == "0" else counted), np.nan)
        goals = {
            "row": self.owners, "title": titles, "weight": 100 * ratio(weights, whole[self.owners]),
            "actual": actual, "target": target, "unit": np.where(unit == "", target_unit, unit),
            "attainment": attained,
        }  # fmt: skip
        return Attained(values, PERCENT, 0, pd.DataFrame(goals))

    def _titles(self, remarks: Remarks) -> Objects:
        column = self.others["title"]
        titles = column.tidied()
        column.report(remarks, titles == "", "a goal with no title", "Fill it in.")
        report_errors(column, titles, titles != "", remarks)
        too_long(column, titles, limits.NAME_LENGTH, remarks)
        many = (np.bincount(self.owners) > limits.GOALS)[self.owners]
        column.report(remarks, many, f"over {limits.GOALS} goals for one person", "Check the ids.")
        figures = {"actual": self.column.cells, "target": self.others["target"].cells}
        twice = pd.DataFrame({"owner": self.owners, "title": titles} | figures).duplicated()
        remedy = "Delete one, or choose the period's rows with `where`."
        column.report(remarks, twice.to_numpy() & ~many, "one person's goal twice", remedy)
        return titles

    def _weights(self, remarks: Remarks) -> Floats:
        """Equal, for someone who has none."""
        if not (column := self.others.get("weight")):
            return np.ones(len(self.owners))
        weights, units = amounts(column, remarks)
        # Beside 50%, 0.3 is 30 %.
        is_percent = (self.total(units == PERCENT) > 0)[self.owners]
        weights = np.where(is_percent & (units == "") & (weights <= 1), 100 * weights, weights)
        has_any = (self.total(~np.isnan(weights)) > 0)[self.owners]
        remedy = "Give each of a person's goals a weight, or none of them."
        column.report(remarks, has_any & ~column.filled, "no weight", remedy)
        column.report(remarks, weights < 0, "a weight below 0", "Correct it.")
        return np.where(has_any, np.nan_to_num(weights).clip(min=0), 1.0)

    def _attainments(
        self, actual: Floats, target: Floats, unit: Objects, remarks: Remarks
    ) -> Floats:
        falling, start = np.zeros(len(actual), np.bool_), np.full(len(actual), np.nan)
        if column := self.others.get("direction"):
            said = column.map(falls)
            unknown = np.array([each is None for each in said], np.bool_)
            column.report(remarks, unknown, "not a direction", "Write Increase or Decrease.")
            falling = said.astype(np.bool_)
        if column := self.others.get("start"):
            start, start_unit = amounts(column, remarks)
            self._check_units(column, unit, start_unit, actual * start != 0, remarks)
            if said_by := self.others.get("direction"):
                against = said_by.filled & np.where(falling, target > start, target < start)
                fault = "not the way from its start to its target"
                said_by.report(remarks, against, fault, "Correct one of the three.")
        with np.errstate(all="ignore"):
            plain = np.where(
                falling, np.where(actual == target, 1, target / actual), actual / target
            )
            attained = 100 * np.where(np.isnan(start), plain, (actual - start) / (target - start))
        unusable = np.where(
            np.isnan(start), (target < 0) | ((target == 0) & ~falling), target == start
        ) | (np.isnan(target) & ~self.others["target"].filled & ~np.isnan(actual))
        remedy = "Give a target above 0, or a `start` that differs from it."
        self.others["target"].report(remarks, unusable, "not a usable target", remedy)
        attained = np.where(falling & np.isnan(start) & (actual < 0), np.inf, attained)
        attained = np.minimum(attained, self.settings.cap or np.inf)
        endless = np.isinf(attained) & ~unusable
        remedy = "Give the goal a `start`, or set `cap` under `goals`, like 150%."
        self.column.report(remarks, endless, "the target cannot be divided by this", remedy)
        return np.where(unusable | endless, np.nan, attained.round(9))

    def _check_units(
        self, column: Column, ours: Objects, theirs: Objects, sized: Flags, remarks: Remarks
    ) -> None:
        differs = (ours != theirs) & sized & self.column.filled & column.filled
        differs[differs] = [
            not comparable(*each) for each in zip(ours[differs], theirs[differs], strict=True)
        ]
        column.report(remarks, differs, "not in the unit of its actual", "Write the two alike.")
