"""Everyone who was read, and the values that they are assessed on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic_core import from_json

from appraisal.base.storage import digest
from appraisal.maths.table import Flags

ASSESSED = "assessed"
NOT_RATED = "not rated"
NOT_SCORED = "no score"
EXCLUDED, ABSENT = "excluded: ", "not in "  # before the reason, and the table
NO_GRADE = -1

# The columns of `Roster.people`. Grades are places in the config's `grades`, or NO_GRADE.
TEXTS = (
    "id", "name", "family", "department", "manager", "email", "comment", "language", "status",
    "override_who", "override_when", "override_why",
)  # fmt: skip
GRADES = ("rating", "override", "override_was", "previous")
# As `Decision.was`, for overrides that count even with the first grade: format 1's, and appeals.
ALWAYS, ON_APPEAL = -2, -3
# Where the config names them, there are also `manager_id`, `rater`, `potential`, `entity`, `cap`
# (the column of the cap that applies), `official` and its `decimals`, and a column for each of:
COMMENT, ADJUSTMENT = "comment:", "adjustment:"  # and `merging.FIELD`
OVERRIDE = ("override", "override_who", "override_when", "override_why", "override_was")
_OF_THE_COHORT = ("percent", "cuts", "units", "multiplied", "steps")


@dataclass(frozen=True)
class Recent:
    """A cohort's results in an earlier period, with a row for each who was in it."""

    period: str
    values: pd.DataFrame  # with the indicators that still mean the same
    goals: pd.DataFrame  # `row`, `title` and `attainment`


@dataclass(frozen=True)
class Cohort:
    """One job family. Frames have a column for each indicator; see `ingest.indicators.Measured`."""

    values: pd.DataFrame  # of those to be assessed, indexed like `Roster.people`
    history: pd.DataFrame  # of rated people in earlier periods
    history_grades: list[int]
    percent: list[str]  # the indicators that are percentages
    cuts: dict[str, list[float]]  # the config's, in the values' own units
    units: dict[str, str]  # of the indicators that the sheet shows as money or as durations
    multiplied: list[str]  # the indicators whose cells say 万 or k, and were read in full
    steps: dict[str, list[float]]  # the levels' numbers, of the indicators that are means of those
    counts: dict[str, list[int]]  # how many raters each value is the mean of
    goals: dict[str, pd.DataFrame]  # by indicator: each goal's `row` in the roster, and a `Goal`
    targets: dict[str, pd.DataFrame]  # by indicator: each `row`, and a `Target`
    recent: list[Recent]  # oldest first

    def tables(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """All that it holds of single people, by their rows in the roster."""
        yield "values", self.values
        yield from (
            (f"raters {k}", pd.DataFrame({k: n}, self.values.index)) for k, n in self.counts.items()
        )
        yield from ((f"goals {k}", _by_owner(each)) for k, each in self.goals.items())
        yield from ((f"targets {k}", _by_owner(each)) for k, each in self.targets.items())
        for n, each in enumerate(self.recent):
            yield f"{n} {each.period}", each.values
            yield f"goals {n}", _by_owner(each.goals)

    def of_rows(self, kept: Flags) -> Cohort:
        """`kept` has a flag for each of its people."""
        counts = {name: np.array(each)[kept].tolist() for name, each in self.counts.items()}
        return replace(self, values=self.values[kept], counts=counts)


class Decision(NamedTuple):
    grade: int
    who: str
    when: str
    why: str
    was: int = NO_GRADE  # the grade that had been given when it was made, if that is known


def is_overridden(people: pd.DataFrame, original: pd.Series[int]) -> pd.Series[bool]:
    """A decision for the grade that was given only confirms it, and lapses if that changes."""
    grade, was = people["override"], people["override_was"]
    return (grade != NO_GRADE) & (grade != was) & ((grade != original) | (was <= ALWAYS))


@dataclass(frozen=True)
class Roster:
    people: pd.DataFrame
    cohorts: dict[str, Cohort]
    notices: list[str]
    superseded: dict[str, list[Decision]]  # by id, those before the override, oldest first
    settled: dict[str, list[Decision]]  # by finding, such as "fairness: Gender"

    @property
    def decisions(self) -> dict[str, list[Decision]]:
        """By id or by finding, oldest first."""
        rows = self.people.loc[self.people["override"] != NO_GRADE, ["id", *OVERRIDE]]
        return {
            who: [*self.superseded.get(who, []), Decision(*last)]
            for who, *last in rows.itertuples(index=False)
        } | self.settled

    def unchanged_since(self, other: Roster) -> Flags:
        """For each person, whether all that is held of them is the same there."""
        then = pd.Series(other._hashes(), other.people["id"].to_numpy())
        return then.reindex(self.people["id"], fill_value=0).to_numpy() == self._hashes()

    def _hashes(self) -> NDArray[np.uint64]:
        tables = [("people", self.people)]
        for family, cohort in self.cohorts.items():
            shared = [v for k, v in vars(cohort).items() if k in _OF_THE_COHORT]
            tables += ((f"{family} {shared} {name}", each) for name, each in cohort.tables())
        hashes = np.zeros(len(self.people), np.uint64)
        for name, table in tables:
            key = digest(f"{name} {sorted(table.columns)}".encode())
            rows = pd.util.hash_pandas_object(table.sort_index(axis=1), index=False).to_numpy()
            np.add.at(
                hashes, table.index.to_numpy(int), pd.util.hash_array(rows ^ int(key[:16], 16))
            )
        return hashes

    def to_json(self) -> dict[str, Any]:
        cohorts = {
            name: vars(cohort) | {
                "rows": cohort.values.index.tolist(),
                "values": to_columns(cohort.values),
                "history": to_columns(cohort.history),
                "goals": {name: to_columns(each) for name, each in cohort.goals.items()},
                "targets": {name: to_columns(each) for name, each in cohort.targets.items()},
                "recent": [
                    {"period": each.period, "rows": each.values.index.tolist(),
                     "values": to_columns(each.values), "goals": to_columns(each.goals)}
                    for each in cohort.recent
                ],
            }
            for name, cohort in self.cohorts.items()
        }  # fmt: skip
        return vars(self) | {"people": to_columns(self.people), "cohorts": cohorts}

    @classmethod
    def parse(cls, data: bytes) -> Roster:
        stored = from_json(data)
        cohorts = {
            name: Cohort(
                _by_row(each),
                _measures(each["history"]),
                each["history_grades"],
                each["percent"],
                each["cuts"],
                each.get("units", {}),
                each.get("multiplied", []),
                each.get("steps", {}),
                each.get("counts", {}),
                {k: pd.DataFrame(v, dtype=object) for k, v in each.get("goals", {}).items()},
                {k: pd.DataFrame(v, dtype=object) for k, v in each.get("targets", {}).items()},
                [
                    Recent(one["period"], _by_row(one), pd.DataFrame(one["goals"], dtype=object))
                    for one in each.get("recent", [])
                ],
            )
            for name, each in stored["cohorts"].items()
        }
        stored["people"].setdefault("override_was", [ALWAYS] * len(stored["people"]["id"]))
        whole = {name: np.int64 for name in stored["people"] if name in (*GRADES, "decimals")}
        amounts = (k for k in stored["people"] if k == "official" or k.startswith(ADJUSTMENT))
        kinds: dict[str, Any] = whole | dict.fromkeys(amounts, np.float64)
        people = pd.DataFrame(stored["people"], dtype=object).astype(kinds)
        superseded, settled = (
            {who: [Decision(*each) for each in made] for who, made in stored.get(k, {}).items()}
            for k in ("superseded", "settled")
        )
        return cls(people, cohorts, stored["notices"], superseded, settled)


def to_columns(frame: pd.DataFrame) -> dict[str, list[Any]]:
    return {str(name): column.tolist() for name, column in frame.items()}


def _by_owner(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_index("row").astype(object)


def _by_row(stored: dict[str, Any]) -> pd.DataFrame:
    return _measures(stored["values"], pd.Index(stored["rows"], dtype=np.int64))


def _measures(columns: dict[str, list[Any]], rows: pd.Index | None = None) -> pd.DataFrame:
    return pd.DataFrame(
        {
            name: np.array(values, object if values and isinstance(values[0], str) else np.float64)
            for name, values in columns.items()
        },
        rows,
    )
