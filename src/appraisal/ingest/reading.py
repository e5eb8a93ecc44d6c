"""Reads and checks all of a period's files, and keeps only the columns that the config names."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from appraisal.base.errors import Remarks, some
from appraisal.config.settings import ROW_NUMBER, Config
from appraisal.ingest.cohorts import family_names, read_cohort
from appraisal.ingest.join import Allowance
from appraisal.ingest.overrides import apply_overrides
from appraisal.ingest.people import previous_grades, read_people
from appraisal.ingest.period import read_period
from appraisal.ingest.tables.column import Column
from appraisal.ingest.values import labels
from appraisal.records.roster import ASSESSED, Roster


@dataclass(frozen=True)
class Ingested:
    roster: Roster
    protected: dict[str, list[str]]  # for the fairness check alone
    origins: dict[str, Column]  # where each rating and indicator was read
    read: list[str]  # a sentence on each table

    def cells(self) -> dict[str, dict[str, Any]]:
        """The source cells, in the order of the roster, for tracing a grade back."""
        return {
            name: {
                "file": column.file,
                "column": column.letter,
                "rows": column.rows.tolist(),
                "cells": column.cells.tolist(),
                "styles": column.styles.tolist() if column.styles.any() else [],
                "formats": {str(s): column.formats[s].as_json() for s in column.used_styles},
            }
            for name, column in self.origins.items()
        }


def ingest(
    config: Config, files: Mapping[str, bytes], approved: Mapping[str, int] | None = None
) -> Ingested:
    """`approved` holds last period's final grades by id, where that period has a release."""
    remarks, allowance = Remarks(), Allowance()
    schemes = [config.scheme(name) for name in ["", *config.families]]
    measured = [
        c for s in schemes for name, each in s.indicators.items() for c in each.columns(name)
    ]
    roles = {role: name for role, name in config.columns if name and role != "id"}
    learned = [*measured, *(roles[role] for role in ("rating", "family") if role in roles)]
    current, history = [], []
    with remarks.collecting():
        wanted = [*measured, *roles.values(), *config.protected]
        current.append(read_period(config, config.input, files, wanted, remarks, allowance, True))
    for tables in config.history:
        with remarks.collecting():
            history.append(read_period(config, tables, files, learned, remarks, allowance, False))
    if not current:
        remarks.stop_on_problems()
    table = current[0].table
    people = read_people(config, current[0], remarks)
    if history and config.columns.id != ROW_NUMBER:
        people["previous"] = previous_grades(config, people, history[-1], approved, remarks)
    read = [line for period in (*current, *history) for line in period.table.read]
    if source := config.overrides:
        with remarks.collecting():
            read.append(apply_overrides(people, config, source, files[source.path], remarks))
    hidden = (each.place for each in table.columns.values() if each.hidden)
    remarks.notices += [f"{place} is hidden, and was read all the same." for place in hidden]
    assessed = (people["status"] == ASSESSED).to_numpy()
    families = people["family"].to_numpy(object)
    cohorts = {
        name: read_cohort(config, name, table, assessed & (families == name), history, remarks)
        for name in family_names(config, families[assessed], remarks)
    }
    protected = {
        name: labels(column).tolist()
        for name in config.protected
        if (column := table.require(name, remarks))
    }
    if not assessed.any() and not remarks.problems:
        why = some([f"{n:,} {status}" for status, n in people["status"].value_counts().items()])
        remarks.problems.append(f"Nobody can be assessed: {why}. Check the ratings and the ids.")
    remarks.stop_on_problems()
    origins = {name: table.columns[name] for name in learned if name in table.columns}
    roster = Roster(people, cohorts, list(dict.fromkeys(remarks.notices)))
    return Ingested(roster, protected, origins, read)
