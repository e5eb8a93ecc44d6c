"""Reads and checks all of a period's files, and keeps only the columns that the config names."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from appraisal import limits
from appraisal.config import EVERYONE, ROW_NUMBER, Config, Source, period_of
from appraisal.config_checks import scheme_faults
from appraisal.errors import Findings, quoted, some
from appraisal.ingest.indicators import Measured, check_bandable, measure, stated_cuts
from appraisal.ingest.join import Joined, join
from appraisal.ingest.overrides import apply_overrides
from appraisal.ingest.sheet import Column, Objects
from appraisal.ingest.values import is_blank, labels, numbers, positions, too_long
from appraisal.languages import CHOICES, language_named
from appraisal.maths.discretise import band
from appraisal.maths.table import Flags, Ints
from appraisal.roster import ASSESSED, GRADES, NO_GRADE, NOT_RATED, TEXTS, Cohort, Roster
from appraisal.text import fold, paragraphs, tidy

_NOT_EXCLUDED = {"no", "n", "false", "0", "否"}
_SPREADSHEET_ERRORS = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"]


@dataclass(frozen=True)
class Ingested:
    roster: Roster
    protected: dict[str, list[str]]  # for the fairness check alone
    origins: dict[str, Column]  # where each rating and indicator was read

    def cells(self) -> dict[str, dict[str, Any]]:
        """The source cells, in the order of the roster, for tracing a grade back."""
        return {
            name: {
                "file": column.file,
                "column": column.letter,
                "rows": column.rows.tolist(),
                "cells": column.cells.tolist(),
            }
            for name, column in self.origins.items()
        }


@dataclass(frozen=True)
class _Period:
    table: Joined
    grades: Ints
    families: Objects


def ingest(
    config: Config, files: Mapping[str, bytes], approved: Mapping[str, int] | None = None
) -> Ingested:
    """`approved` holds last period's final grades by id, where that period has a release."""
    findings = Findings()
    schemes = [config.scheme(name) for name in ["", *config.families]]
    measured = [
        c for s in schemes for name, each in s.indicators.items() for c in each.columns(name)
    ]
    roles = {role: name for role, name in config.columns if name and role != "id"}
    learned = [*measured, *(roles[role] for role in ("rating", "family") if role in roles)]
    current, history = [], []
    with findings.collecting():
        wanted = [*measured, *roles.values(), *config.protected]
        current.append(_read_period(config, config.input, files, wanted, findings, True))
    for tables in config.history:
        with findings.collecting():
            history.append(_read_period(config, tables, files, learned, findings, False))
    if not current:
        findings.stop_on_problems()
    table = current[0].table
    people = _people(config, current[0], findings)
    if history and config.columns.id != ROW_NUMBER:
        people["previous"] = _previous(config, people, history[-1], approved, findings)
    if config.overrides:
        with findings.collecting():
            apply_overrides(
                people, config, config.overrides, files[config.overrides.path], findings
            )
    assessed = (people["status"] == ASSESSED).to_numpy()
    families = people["family"].to_numpy(object)
    cohorts = {
        name: _cohort(config, name, table, assessed & (families == name), history, findings)
        for name in _family_names(config, families[assessed], findings)
    }
    protected = {
        name: labels(column).tolist()
        for name in config.protected
        if (column := table.require(name, findings))
    }
    if not assessed.any() and not findings.problems:
        why = some([f"{n:,} {status}" for status, n in people["status"].value_counts().items()])
        findings.problems.append(f"Nobody can be assessed: {why}. Check the ratings and the ids.")
    findings.stop_on_problems()
    origins = {name: table.columns[name] for name in learned if name in table.columns}
    roster = Roster(people, cohorts, list(dict.fromkeys(findings.notices)))
    return Ingested(roster, protected, origins)


def _read_period(
    config: Config,
    sources: list[Source],
    files: Mapping[str, bytes],
    wanted: list[str],
    findings: Findings,
    current: bool,
) -> _Period:
    noted = len(findings.notices)
    table = join(sources, files, config.columns.id, list(dict.fromkeys(wanted)), findings)
    if not current:
        del findings.notices[noted:]  # nobody's letter is withheld for a gap in history
    grades = np.full(len(table.ids), np.nan)
    name = config.columns.rating
    optional = current and config.grading == "computed" and name not in table.columns
    if name and not optional and (column := table.require(name, findings)):
        considered = _exclusions(config, table) == "" if current else np.isnan(grades)
        grades[considered] = _ratings(config, column.take(considered), findings)
    families = np.full(len(table.ids), EVERYONE, object)
    if config.columns.family and (column := table.require(config.columns.family, findings)):
        listed = {fold(each): each for each in config.families}
        spelt = labels(column)
        named = {each: listed.get(fold(each), each) for each in set(spelt)}
        families = np.array([named[each] for each in spelt], object)
    return _Period(table, np.nan_to_num(grades, nan=NO_GRADE).astype(np.int64), families)


def _ratings(config: Config, column: Column, findings: Findings) -> Any:
    if config.rating_cuts is None:
        return positions(column, config.grades, findings, "grades")
    read = numbers(column, findings)
    fractions = read.percent and max(config.rating_cuts) <= 3
    values = (read.values / 100).round(12) if fractions else read.values
    cuts = sorted(config.rating_cuts)
    bands = band(values, cuts)
    return np.where(
        np.isnan(values), np.nan, bands if cuts == config.rating_cuts else len(cuts) - bands
    )


def _exclusions(config: Config, table: Joined) -> Objects:
    """Why each person is excluded, or ""."""

    def reason(text: str) -> str:
        return "" if is_blank(text) or fold(text) in _NOT_EXCLUDED else tidy(text)

    reasons = np.full(len(table.ids), "", object)
    if column := table.columns.get(config.columns.exclude or ""):
        reasons = column.map(reason)
    for i in np.flatnonzero(pd.Index(table.ids, dtype=object).isin(list(config.exclude))):
        reasons[i] = config.exclude[table.ids[i]]
    return reasons


def _people(config: Config, period: _Period, findings: Findings) -> pd.DataFrame:
    table, size = period.table, len(period.grades)
    texts = {name: np.full(size, "", object) for name in TEXTS}
    texts |= {"id": table.ids, "family": period.families, "status": _statuses(config, period)}
    texts["language"][:] = config.language
    assessed = texts["status"] == ASSESSED
    for role, name in config.columns:
        if role in ("id", "rating") or not name or not (column := table.require(name, findings)):
            continue
        if role == "family":
            column.report(findings, assessed & (period.families == ""), "no family", "Fill it in.")
        elif role == "language":
            chosen = column.map(
                lambda t: config.language if is_blank(t) else language_named(t) or ""
            )
            column.report(findings, assessed & (chosen == ""), "not a language", f"Use {CHOICES}.")
            texts[role] = chosen
        elif role == "comment":
            texts[role] = column.map(lambda t: "" if is_blank(t) else "\n".join(paragraphs(t)))
            too_long(column, texts[role], limits.CELL_LENGTH, findings)
        elif role != "exclude":
            texts[role] = (
                column.tidied() if role in ("name", "surname", "email") else labels(column)
            )
            too_long(column, texts[role], limits.NAME_LENGTH, findings)
        if role in ("name", "surname", "department", "manager", "comment"):
            broken = pd.Index(texts[role], dtype=object).isin(_SPREADSHEET_ERRORS)
            column.report(findings, assessed & broken, "a formula's error", "Mend the formula.")
    if "surname" in texts:
        texts["name"] = np.array(
            list(map(str.strip, texts["name"] + " " + texts.pop("surname"))), object
        )
    if unknown := sorted(set(config.exclude).difference(table.ids)):
        findings.problems.append(
            f"config.yaml, `exclude`: nobody has the id {some(list(map(quoted, unknown)))}. "
            "Correct it, or remove the line."
        )
    people = pd.DataFrame(texts, dtype=object).assign(**dict.fromkeys(GRADES, NO_GRADE))
    return people.assign(rating=period.grades)


def _statuses(config: Config, period: _Period) -> Objects:
    statuses = np.full(len(period.grades), ASSESSED, object)
    ratings = period.table.columns.get(config.columns.rating or "")
    if config.grading == "manager":
        statuses[period.grades == NO_GRADE] = NOT_RATED
    for position, (name, absent) in reversed(list(enumerate(period.table.absent.items()))):
        only_unrated = position and ratings and ratings.file == name and config.grading == "manager"
        statuses[absent] = f"{NOT_RATED}: not in {name}" if only_unrated else f"not in {name}"
    reasons = _exclusions(config, period.table)
    statuses[reasons != ""] = "excluded: " + reasons[reasons != ""]
    return statuses


def _previous(
    config: Config,
    people: pd.DataFrame,
    last: _Period,
    approved: Mapping[str, int] | None,
    findings: Findings,
) -> list[int]:
    """Last period's grade, for those who were in the same family."""
    names = [period_of(tables) for tables in config.history]
    if names != sorted(names):
        findings.notices.append(
            "Letters do not show last period's grade, since `history` may not be oldest first. "
            "Reorder it, or give each table a `period` that sorts so."
        )
        return [NO_GRADE] * len(people)
    grades = (
        last.grades.tolist()
        if approved is None
        else [approved.get(i, NO_GRADE) for i in last.table.ids]
    )
    before = dict(zip(zip(last.table.ids, last.families, strict=True), grades, strict=True))
    return [before.get(key, NO_GRADE) for key in zip(people["id"], people["family"], strict=True)]


def _family_names(config: Config, families: Objects, findings: Findings) -> list[str]:
    names = sorted(set(families) - {""})
    if len(names) > limits.FAMILIES:
        findings.problems.append(
            f"Column {quoted(config.columns.family)} has over {limits.FAMILIES} job families, "
            "which is the limit. Group them."
        )
        return []
    unlisted = [name for name in names if config.families and name not in config.families]
    listing = some(list(map(quoted, unlisted)))
    if unlisted and any(scheme_faults(config, config.scheme(""))):
        findings.problems.append(
            f"Column {quoted(config.columns.family)} has {listing}, not under `families` in "
            "config.yaml. Correct the cells, or add the family."
        )
        return [name for name in names if name not in unlisted]
    if unlisted:
        findings.notices.append(f"Not under `families`, so on the shared indicators: {listing}.")
    return names


def _cohort(
    config: Config,
    family: str,
    table: Joined,
    rows: Flags,
    history: list[_Period],
    findings: Findings,
) -> Cohort:
    rated = [(past, (past.families == family) & (past.grades != NO_GRADE)) for past in history]
    rated = [(past, kept) for past, kept in rated if kept.any()]
    if history and not rated:
        findings.notices.append(f"History has no ratings for {quoted(family)}, so it is not used.")
    values, earlier, percent, cuts = {}, {}, [], {}
    scheme = config.scheme(family)
    for (name, indicator), weight in zip(
        scheme.indicators.items(), scheme.stated_weights, strict=True
    ):
        now = measure(name, indicator, table, rows, findings)
        then = [measure(name, indicator, past.table, kept, findings) for past, kept in rated]
        units = {each.percent for each in [now, *then] if not pd.isna(each.values).all()}
        if len(units) > 1:
            findings.problems.append(
                f"{quoted(name)} is a percentage in one period and not in another. Write it "
                "alike in the input and the history."
            )
        values[name] = now.values
        earlier[name] = np.concatenate([now.values[:0], *(each.values for each in then)])
        percent += [name] * (True in units)
        subject = quoted(name) + (f" in {quoted(family)}" if config.columns.family else "")
        if weight and not (indicator.cuts or indicator.levels):
            check_bandable(subject, now.values, earlier[name], config.grading, findings)
        if indicator.cuts:
            both = Measured(np.append(now.values, earlier[name]), True in units)
            cuts[name] = stated_cuts(name, indicator, both, findings)
    grades = [grade for past, kept in rated for grade in past.grades[kept].tolist()]
    frame = pd.DataFrame(values, index=np.flatnonzero(rows))
    return Cohort(frame, pd.DataFrame(earlier), grades, percent, cuts)
