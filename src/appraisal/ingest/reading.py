"""Reads and checks all of a period's files, and keeps only the columns that the config names."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from appraisal.base.errors import InputError, Remarks, some
from appraisal.config.settings import ROW_NUMBER, Config
from appraisal.config.tables import Source
from appraisal.ingest.arithmetic import read_arithmetic
from appraisal.ingest.cohorts import family_names, read_cohort
from appraisal.ingest.directory import Directory
from appraisal.ingest.gathering import origin_of
from appraisal.ingest.join import Allowance, Joined
from appraisal.ingest.overrides import Overrides, read_overrides
from appraisal.ingest.past import Past, SealedRows, TableRows, previous_grades
from appraisal.ingest.people import read_people, told_by
from appraisal.ingest.period import exclude, read_period
from appraisal.ingest.shapes import Wanted
from appraisal.ingest.values import labels
from appraisal.records.earlier import EarlierPeriod
from appraisal.records.roster import ASSESSED, EXCLUDED, NO_GRADE, OVERRIDE, Roster


@dataclass(frozen=True)
class Ingested:
    roster: Roster
    protected: dict[str, list[str]]  # for the fairness check alone
    cells: Callable[[], dict[str, Any]]  # where each rating and indicator was read
    read: list[str]  # a sentence on each table
    table: Joined | None = None
    history: Sequence[tuple[list[Source], pd.DataFrame]] = ()  # who is in each earlier table
    earlier: list[EarlierPeriod] = field(default_factory=list)


def wanted_now(config: Config) -> Wanted:
    roles, schemes = config.columns, config.schemes()
    named = [name for role, name in roles.named() if role not in ("id", "score")]
    shares = [each.per for scheme in schemes for each in scheme.indicators.values() if each.per]
    texts = [*named, *shares, *config.protected, *config.fields.values(), *config.caps]
    quantities = [*config.measured_columns(), *config.adjustments, *filter(None, [roles.score])]
    caps = {name: cap.when for name, cap in config.caps.items()}
    return Wanted(roles, texts, quantities, config.not_rated, _attainments(config), caps)


def _attainments(config: Config) -> list[tuple[str, str, bool]]:
    return list(dict.fromkeys(
        (each.actual or name, each.target, each.blank == "0")
        for scheme in config.schemes()
        for name, each in scheme.indicators.items()
        if each.target
    ))  # fmt: skip


def ingest(config: Config, files: Mapping[str, bytes], past: Past) -> Ingested:
    remarks, allowance = Remarks(), Allowance()
    current = None
    with remarks.collecting():
        current = read_period(
            config, config.input, files, wanted_now(config), remarks, allowance, True,
            past.approved, past.by_id_alone,
        )  # fmt: skip
    history, told = _read_history(config, files, past, remarks, allowance)
    if not current:
        raise InputError(*dict.fromkeys(remarks.problems))
    overrides = _overrides(current.directory, files, remarks, past)
    table = current.table
    people = read_people(config, current, remarks, past.by_id_alone, list(overrides.of_people))
    overrides.apply(people, current.directory, remarks)
    if told is not None and config.columns.id != ROW_NUMBER:
        people["previous"] = previous_grades(people, told, remarks)
    tables = [table, *(each.period.table for each in history if isinstance(each, TableRows))]
    read = [line for each in tables for line in each.read] + overrides.read
    hidden = (each.place for each in table.columns.values() if each.hidden)
    remarks.notices += [f"{place} is hidden, and was read all the same." for place in hidden]
    assessed = (people["status"] == ASSESSED).to_numpy()
    families = people["family"].to_numpy(object)
    cohorts = {
        name: read_cohort(
            config, name, table, people, assessed & (families == name), history, past, remarks
        )
        for name in family_names(config, families[assessed], remarks)
    }
    read_arithmetic(config, table, people, assessed, remarks)
    protected = {
        name: labels(column).tolist()
        for name in config.protected
        if (column := table.require(name, remarks))
    }
    if not assessed.any() and not remarks.problems:
        why = some([f"{n:,} {status}" for status, n in people["status"].value_counts().items()])
        remarks.problems.append(f"Nobody can be assessed: {why}. Check the ratings and the ids.")
    remarks.stop_on_problems()
    notices = list(dict.fromkeys(remarks.notices))
    roster = Roster(people, cohorts, notices, overrides.superseded, overrides.settled)
    tables_of = [
        (sources, rows.everyone)
        for sources, rows in zip(past.history, history, strict=True)
        if isinstance(sources, list) and isinstance(rows, TableRows)
    ]
    return Ingested(roster, protected, partial(_cells, config, table), read, table, tables_of)


def _overrides(
    directory: Directory, files: Mapping[str, bytes], remarks: Remarks, past: Past
) -> Overrides:
    found = Overrides()
    if source := directory.config.overrides:
        with remarks.collecting():
            found = read_overrides(directory, source, files[source.path], remarks, past.by_id_alone)
    return found.with_appeals(past.appeals)


def _read_history(
    config: Config,
    files: Mapping[str, bytes],
    past: Past,
    remarks: Remarks,
    allowance: Allowance,
) -> tuple[list[TableRows | SealedRows], pd.DataFrame | None]:
    """The rows to learn from, and last period's grades."""
    history: list[TableRows | SealedRows] = []
    told = past.told if isinstance(past.told, pd.DataFrame) else None
    roles = config.columns
    for place, each in enumerate(past.history):
        with remarks.collecting():
            if isinstance(each, SealedRows):
                allowance.cells += sum(one.values.size for one in each.roster.cohorts.values())
                allowance.check()
                history.append(each)
                continue
            # Names tell people apart, and a later table may be matched by address.
            naming = (roles.name, roles.surname, roles.email)
            giving = (roles.manager, roles.manager_id, roles.rater) * (
                place in past.recent and len(each) == 1
            )
            texts = [name for name in (roles.rating, roles.family, *naming, *giving) if name]
            wanted = Wanted(
                roles, texts, config.measured_columns(), config.not_rated, _attainments(config)
            )
            period = read_period(config, each, files, wanted, remarks, allowance, False)
            history.append(rows := TableRows(period, told_by(config, period)))
            if each is past.told:
                told = rows.everyone
    return history, told


def reingest(
    config: Config,
    files: Mapping[str, bytes],
    sealed: Roster,
    past: Past,
) -> Roster:
    """A release's roster under the overrides and exclusions as they now are."""
    remarks, people = Remarks(), sealed.people.assign(**dict.fromkeys(OVERRIDE, ""))
    people = people.astype(dict.fromkeys(OVERRIDE, object))
    people = people.assign(override=NO_GRADE, override_was=NO_GRADE)
    directory = Directory(config, people["id"].to_numpy(object), people["name"].tolist(), people)
    exclude(reasons := np.full(len(people), "", object), directory, remarks)
    people["status"] = people["status"].mask(reasons != "", EXCLUDED + reasons)
    if isinstance(past.told, pd.DataFrame) and not directory.by_row:
        people["previous"] = previous_grades(people, past.told, remarks)
    overrides = _overrides(directory, files, remarks, past)
    overrides.apply(people, directory, remarks)
    remarks.stop_on_problems()
    cohorts = {
        family: each.of_rows(reasons[each.values.index] == "")
        for family, each in sealed.cohorts.items()
    }
    kept = {family: each for family, each in cohorts.items() if len(each.values)}
    return Roster(people, kept, remarks.notices, overrides.superseded, overrides.settled)


def _cells(config: Config, table: Joined) -> dict[str, Any]:
    """The source cells, in the order of the roster, for tracing a grade back."""
    roles = config.columns
    names = (roles.rating, roles.family, roles.score, *config.adjustments, *config.caps)
    return {
        name: table.gathered[name].origin()
        if name in table.gathered
        else origin_of(table.columns[name])
        for name in (*config.measured_columns(), *names)
        if name and table.has(name)
    }
