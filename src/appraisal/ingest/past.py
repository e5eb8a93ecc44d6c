"""Earlier periods: the rows that a model learns from, and the grades that people were told."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from appraisal.base.errors import Remarks, quoted, some
from appraisal.base.quantities import PERCENT, read_quantity
from appraisal.base.text import fold, name_key
from appraisal.config.settings import Config, Indicator
from appraisal.config.tables import Source
from appraisal.ingest.indicators import Measured, measure
from appraisal.ingest.period import Period
from appraisal.maths.table import Flags, Ints
from appraisal.records.roster import NO_GRADE, Decision, Roster, is_overridden

TOLD = ["id", "name", "email", "family", "grade"]  # the columns of a frame of last period's grades


@dataclass(frozen=True)
class Past:
    """What the archive, and the config's `history`, hold for one period."""

    history: list[list[Source] | SealedRows] = field(default_factory=list)
    told: pd.DataFrame | list[Source] | None = None  # last period's grades, or a final table
    approved: pd.DataFrame | None = None  # this period's people in its last release
    frozen: bool = False  # and whether it keeps that release's model
    # A model of format 1 keeps that format's rules. Joins are by id, with a row needed in every
    # table; a blank deduction is not 0; and an override with no `was` never confirms a grade.
    by_id_alone: bool = False
    recent: dict[int, str] = field(default_factory=dict)  # places in `history`, with their names
    appeals: list[tuple[str, Decision]] = field(default_factory=list)  # upheld, oldest first


@dataclass(frozen=True)
class TableRows:
    period: Period
    everyone: pd.DataFrame  # with the columns `TOLD`, and who rated them

    def grades(self, family: str) -> Ints:
        return self.period.grades.compress(self._rated(family))

    def _rated(self, family: str) -> np.ndarray:
        rated: np.ndarray = (self.period.families == family) & (self.period.grades != NO_GRADE)
        return rated

    def people(self, family: str) -> pd.DataFrame:
        return self.everyone.loc[np.flatnonzero(self.period.families == family)]

    def measure(
        self, family: str, name: str, indicator: Indicator, remarks: Remarks, rated: bool = True
    ) -> Measured | None:
        """None for an indicator that is newer than the table."""
        table, columns = self.period.table, indicator.columns(name)
        if not all(map(table.has, columns)):
            return None
        rows = self._rated(family) if rated else self.period.families == family
        return measure(name, indicator, table, rows, remarks, indicator.blank or "reweight")


@dataclass(frozen=True)
class SealedRows:
    """A release's people, with their grades as calibration left them."""

    config: Config
    roster: Roster

    def people(self, family: str) -> pd.DataFrame:
        cohort = self.roster.cohorts.get(family)
        return self.roster.people.loc[cohort.values.index if cohort else []]

    def _grades(self, family: str) -> Ints:
        people = self.people(family)
        overridden = is_overridden(people, people["rating"]) & (people["rating"] != NO_GRADE)
        return people["override"].where(overridden, people["rating"]).to_numpy(np.int64)

    def grades(self, family: str) -> Ints:
        grades = self._grades(family)
        return grades.compress(grades != NO_GRADE)

    def measure(
        self, family: str, name: str, indicator: Indicator, remarks: Remarks, rated: bool = True
    ) -> Measured | None:
        """None for an indicator that is new, or that measures something else now."""
        then, cohort = self.config.scheme(family).indicators.get(name), self.roster.cohorts[family]
        if not then or _kind(then) != _kind(indicator):
            return None
        values = cohort.values[name].to_numpy()
        if rated:
            values = values[self._grades(family) != NO_GRADE]
        elif (then.out_of, then.better) != (indicator.out_of, indicator.better):
            return None
        elif (goals := cohort.goals.get(name)) is not None:
            places = cohort.values.index.get_indexer(pd.Index(goals["row"]))
            return Measured(values, PERCENT, goals=goals.assign(row=places)[places >= 0])
        if name in cohort.steps:
            return Measured(values, steps=cohort.steps[name])
        if then.levels or indicator.levels:
            return _relevelled(values, then.levels, indicator.levels)
        unit = PERCENT if name in cohort.percent else cohort.units.get(name, "")
        return Measured(values, unit)


def _kind(indicator: Indicator) -> tuple[bool, bool]:
    return indicator.categorical, bool(indicator.target)


def _relevelled(
    values: np.ndarray, then: list[str] | None, now: list[str] | None
) -> Measured | None:
    """A release holds each level by its place, and the list of levels may have changed."""

    def meaning(level: str) -> float | str:
        number = read_quantity(level).point
        return fold(level) if np.isnan(number) else number

    old = pd.Series(values, dtype=object)
    if then:
        old = old.map(dict(enumerate(map(meaning, then))))
    new = (
        old.map({meaning(level): place for place, level in enumerate(now)})
        if now
        else pd.to_numeric(old, errors="coerce")
    )
    return Measured(new.to_numpy(np.float64)) if new.count() == old.count() else None


def previous_grades(people: pd.DataFrame, told: pd.DataFrame, remarks: Remarks) -> Ints:
    """Last period's grade, for those who are the same person and in the same family."""
    then = told.drop_duplicates("id").set_index("id").reindex(people["id"])
    known = (then["family"].to_numpy(object) == people["family"].to_numpy(object)) & (
        then["grade"].to_numpy() >= 0
    )
    others = known & other_people(people, then)
    if others.any():
        remarks.notices.append(
            "These ids had another name last period, so their letters do not show its grade: "
            f"{some(list(map(quoted, people['id'][others])))}."
        )
    return np.where(known & ~others, then["grade"].fillna(NO_GRADE), NO_GRADE).astype(np.int64)


def other_people(now: pd.DataFrame, then: pd.DataFrame) -> Flags:
    """Whether each id was someone else's then."""
    named = then[["name", "email"]].fillna("")
    return np.fromiter(_differing(now, named), np.bool_, len(now))


def _differing(now: pd.DataFrame, then: pd.DataFrame) -> Iterator[bool]:
    """By name; or, where either period has none, by address."""
    columns = (frame[name].tolist() for name in ("name", "email") for frame in (now, then))
    for name, old_name, email, old_email in zip(*columns, strict=True):
        if name and old_name:
            yield name != old_name and name_key(name) != name_key(old_name)
        else:
            yield bool(email and old_email) and email.lower() != old_email.lower()
