"""Who each person is, and whether they are to be assessed."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from appraisal.base import limits
from appraisal.base.errors import Remarks, quoted, some
from appraisal.base.languages import CHOICES, language_named
from appraisal.config.settings import Config, period_of
from appraisal.ingest.comments import comments
from appraisal.ingest.period import Period, exclusions
from appraisal.ingest.tables.column import is_blank
from appraisal.ingest.tables.grid import Objects
from appraisal.ingest.values import labels, report_errors, too_long
from appraisal.records.roster import ASSESSED, GRADES, NO_GRADE, NOT_RATED, TEXTS


def read_people(config: Config, period: Period, remarks: Remarks) -> pd.DataFrame:
    table, size = period.table, len(period.grades)
    texts = {name: np.full(size, "", object) for name in TEXTS}
    texts |= {"id": table.ids, "family": period.families, "status": _statuses(config, period)}
    texts["language"][:] = config.language
    assessed = texts["status"] == ASSESSED
    for role, name in config.columns:
        if role in ("id", "rating") or not name or not (column := table.require(name, remarks)):
            continue
        if role == "family":
            column.report(remarks, assessed & (period.families == ""), "no family", "Fill it in.")
        elif role == "language":
            chosen = column.map(
                lambda t: config.language if is_blank(t) else language_named(t) or ""
            )
            column.report(remarks, assessed & (chosen == ""), "not a language", f"Use {CHOICES}.")
            texts[role] = chosen
        elif role == "comment":
            texts[role] = comments(column, assessed, remarks)
        elif role != "exclude":
            texts[role] = (
                column.tidied() if role in ("name", "surname", "email") else labels(column)
            )
            too_long(column, texts[role], limits.NAME_LENGTH, remarks)
        if role == "exclude":
            report_errors(column, exclusions(config, table), np.ones(size, np.bool_), remarks)
        elif role not in ("email", "language"):
            report_errors(column, texts[role], assessed, remarks)
    if "surname" in texts:
        texts["name"] = np.array(
            list(map(str.strip, texts["name"] + " " + texts.pop("surname"))), object
        )
    if unknown := sorted(set(config.exclude).difference(table.ids)):
        remarks.problems.append(
            f"config.yaml, `exclude`: nobody has the id {some(list(map(quoted, unknown)))}. "
            "Correct it, or remove the line."
        )
    people = pd.DataFrame(texts, dtype=object).assign(**dict.fromkeys(GRADES, NO_GRADE))
    return people.assign(rating=period.grades)


def _statuses(config: Config, period: Period) -> Objects:
    statuses = np.full(len(period.grades), ASSESSED, object)
    ratings = period.table.columns.get(config.columns.rating or "")
    if config.grading == "manager":
        statuses[period.grades == NO_GRADE] = NOT_RATED
    for position, (name, absent) in reversed(list(enumerate(period.table.absent.items()))):
        only_unrated = position and ratings and ratings.file == name and config.grading == "manager"
        statuses[absent] = f"{NOT_RATED}: not in {name}" if only_unrated else f"not in {name}"
    reasons = exclusions(config, period.table)
    statuses[reasons != ""] = "excluded: " + reasons[reasons != ""]
    return statuses


def previous_grades(
    config: Config,
    people: pd.DataFrame,
    last: Period,
    approved: Mapping[str, int] | None,
    remarks: Remarks,
) -> list[int]:
    """Last period's grade, for those who were in the same family."""
    names = [period_of(tables) for tables in config.history]
    if names != sorted(names):
        remarks.notices.append(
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
