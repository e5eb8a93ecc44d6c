"""The table of decisions on grades and findings. Of several on one, the latest counts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise

import numpy as np
import pandas as pd

from appraisal.base.dates import in_one_form, moments
from appraisal.base.errors import InputError, Remarks
from appraisal.base.text import fold, tidy
from appraisal.config.settings import Config
from appraisal.config.tables import Source
from appraisal.ingest.directory import Directory
from appraisal.ingest.tables.column import Column, is_blank
from appraisal.ingest.tables.sheet import read_sheet
from appraisal.ingest.values import identifiers, positions
from appraisal.records.roster import ALWAYS, ASSESSED, NO_GRADE, OVERRIDE, Decision

_HEADINGS = {
    "id": ["id", "工号", "工號"],
    "grade": ["grade", "等级", "等級", "调整后等级", "調整後等級"],
    "who": ["who", "决定人", "決定人", "审批人", "審批人", "批准人", "核准人"],
    "when": ["when", "日期", "审批日期", "審批日期"],
    "why": ["why", "原因", "理由"],
    "was": ["was", "原等级", "原等級"],
}
_DECIDED = ("grade", "who", "when", "why")
_SHEETS = ("Decisions", "校准决定", "校準決定")  # of a copy of results.xlsx
_GUARD = re.compile(r"(^|[;\t])'(?=[\s\"]*[=+\-@＝＋－＠])")  # kept a text from being a formula
_FAULTS = {
    "not a date": "The latest counts, so write each like 2027-01-31.",
    "may be read in two orders": "The latest counts, so write each like 2027-01-31.",
    "a tie": "The latest counts, so delete one, or give each a time, like 2027-01-31 14:00.",
}


@dataclass(frozen=True)
class Overrides:
    """Each one's decisions, oldest first."""

    of_people: dict[str, list[Decision]] = field(default_factory=dict)  # by id
    settled: dict[str, list[Decision]] = field(default_factory=dict)  # by finding
    read: list[str] = field(default_factory=list)
    column: Column | None = None  # of the ids
    owners: list[str] = field(default_factory=list)  # whose each of its cells is

    @property
    def superseded(self) -> dict[str, list[Decision]]:
        return {who: each[:-1] for who, each in self.of_people.items() if len(each) > 1}

    def with_appeals(self, appeals: Sequence[tuple[str, Decision]]) -> Overrides:
        """An appeal stands, until a decision that is surely later gives another grade."""
        made = dict(self.of_people)
        for who, appeal in appeals:
            at, own = datetime.fromisoformat(appeal.when), made.get(who, [])
            later = [e for e in own if min(moments(e.when).values(), default=at) > at]
            later = later if any(each.grade != appeal.grade for each in later) else []
            made[who] = [*(each for each in own if each not in later), appeal, *later]
        return replace(self, of_people=made)

    def apply(self, people: pd.DataFrame, directory: Directory, remarks: Remarks) -> None:
        """Fill in the `override` columns of `people`. Their `rating` stays as it was given."""
        if not (self.column or self.of_people):
            return
        assessed = people[people["status"] == ASSESSED]
        row_of = dict(zip(assessed["id"], assessed.index, strict=True))
        unknown = [each not in row_of and each not in self.settled for each in self.owners]
        fault = f"not the {'name' if directory.by_row else 'id'} of anyone who is assessed"
        if self.column:
            wrong = np.array(unknown, np.bool_) & (self.column.map(tidy) != "")
            self.column.report(remarks, wrong, fault, directory.remedy)
        latest = {row_of[who]: each[-1] for who, each in self.of_people.items() if who in row_of}
        for n, name in enumerate(OVERRIDE):
            column = people[name].to_numpy(copy=True)
            column[list(latest)] = [each[n] for each in latest.values()]
            people[name] = pd.Series(column, people.index, column.dtype)


def read_overrides(
    directory: Directory, source: Source, data: bytes, remarks: Remarks, always: bool
) -> Overrides:
    """With `always`, a row that does not say what the grade was never counts as confirming it."""
    config, (columns, summary) = directory.config, _columns(directory, source, data, remarks)
    findings = _findings(config)
    written = identifiers(columns["id"], remarks, once=False)
    owners = [findings.get(fold(each)) or directory.find(_unguarded(each)) for each in written]
    is_finding = np.array([fold(each) in findings for each in written], np.bool_)
    grades, before = np.full((2, len(owners)), NO_GRADE)
    for role, read, doubts in (("grade", grades, remarks), ("was", before, Remarks())):
        if role in columns:
            places = positions(columns[role].take(~is_finding), config.grades, doubts, "grades")
            read[~is_finding] = np.nan_to_num(places, nan=NO_GRADE)
    before[(before == NO_GRADE) & always] = ALWAYS
    for role in _DECIDED:
        blank = columns[role].map(tidy) == ""
        if role == "grade":
            blank = (grades == NO_GRADE) & columns[role].map(is_blank, bool) & ~is_finding
        columns[role].report(remarks, blank, "missing", "Every decision needs this. Fill it in.")
    texts = (columns[role].map(_unguarded) for role in _DECIDED[1:])
    decisions = list(map(Decision, grades.tolist(), *texts, before.tolist(), strict=True))
    rows: dict[str, list[int]] = {}
    for place, who in enumerate(owners):
        if who:
            rows.setdefault(who, []).append(place)
    made = {
        who: [decisions[place] for place in ordered]
        for who, ordered in _by_date(rows, columns["when"], remarks).items()
    }
    settled = {key: made.pop(key) for key in findings.values() if key in made}
    return Overrides(made, settled, [summary], columns["id"], owners)


def _unguarded(text: str) -> str:
    return _GUARD.sub(r"\1", tidy(text))


def _findings(config: Config) -> dict[str, str]:
    """What a row may name in place of a person, by its folded form."""
    keys = [f"fairness: {name}" for name in config.protected]
    keys += [f"proxy: {name}" for scheme in config.schemes() for name in scheme.indicators]
    return {fold(key): key for key in keys}


def _columns(
    directory: Directory, source: Source, data: bytes, remarks: Remarks
) -> tuple[dict[str, Column], str]:
    """By role, without the rows on which nothing was decided; and what was read."""
    config = directory.config
    keys = [*_HEADINGS["id"], source.id or config.columns.id]
    if directory.by_row:
        keys = [*filter(None, [config.columns.name]), "name", "姓名", *keys]
    headings = _HEADINGS | {"id": keys}
    wanted = list(dict.fromkeys(name for names in headings.values() for name in names))
    sheet = read_sheet(data, source, remarks, wanted, keys, usual=_SHEETS)
    columns = {
        role: sheet.columns[name]
        for role, names in headings.items()
        for name in names[::-1]
        if name in sheet.columns
    }
    if lacking := [role for role in ("id", *_DECIDED) if role not in columns]:
        raise InputError(
            f"{sheet.name}: there is no column {', '.join(lacking)}. The table of overrides needs "
            f"id, {', '.join(_DECIDED)}."
        )
    # Only a table that was filled in beforehand has rows for those who are left alone.
    decided = np.any([columns[role].map(tidy) != "" for role in _DECIDED], axis=0)
    kept = decided | ("was" not in columns)
    return {role: column.take(kept) for role, column in columns.items()}, sheet.summary


def _by_date(places: dict[str, list[int]], when: Column, remarks: Remarks) -> dict[str, list[int]]:
    """Each person's rows, oldest first. Only those with several need a `when` that is a date."""
    if all(len(rows) == 1 for rows in places.values()):
        return places
    readings = in_one_form(when.map(lambda text: moments(tidy(text))).tolist())
    faults = {fault: np.zeros(len(readings), np.bool_) for fault in _FAULTS}
    ordered = dict(places)
    for who, rows in ((who, rows) for who, rows in places.items() if len(rows) > 1):
        if unread := [row for row in rows if not readings[row]]:
            faults["not a date"][unread] = True
            continue
        orders = set()
        for form in {form for row in rows for form in readings[row]}:
            fits = all(form in readings[r] or len(set(readings[r].values())) == 1 for r in rows)
            if fits:
                at = {row: readings[row].get(form) or min(readings[row].values()) for row in rows}
                orders.add(order := tuple(sorted(rows, key=at.__getitem__)))
                for first, second in pairwise(order):
                    # One with a time, further down, is taken to follow one with none.
                    timed = ":" in when.shown[second] and (
                        ":" in when.shown[first] or first < second
                    )
                    if at[first] == at[second] or (
                        not timed and at[first].date() == at[second].date()
                    ):
                        faults["a tie"][[first, second]] = True
        if len(orders) == 1:
            ordered[who] = list(orders.pop())
        else:
            faults["may be read in two orders"][rows] = True
    for fault, remedy in _FAULTS.items():
        when.report(remarks, faults[fault], fault, f"One person has several decisions. {remedy}")
    return ordered
