"""Who each person is, and whether they are to be assessed."""

from collections import Counter

import numpy as np
import pandas as pd

from appraisal.base import limits
from appraisal.base.errors import Remarks, counted, quoted, some
from appraisal.base.languages import language_named
from appraisal.base.merging import FIELD
from appraisal.base.text import fold
from appraisal.config.settings import Config
from appraisal.ingest.comments import comments
from appraisal.ingest.past import TOLD
from appraisal.ingest.period import Period
from appraisal.ingest.tables.column import Column, is_blank
from appraisal.ingest.tables.grid import Objects
from appraisal.ingest.values import labels, report_errors, too_long
from appraisal.maths.table import Flags
from appraisal.records.roster import (
    ABSENT,
    ASSESSED,
    COMMENT,
    EXCLUDED,
    GRADES,
    NO_GRADE,
    NOT_RATED,
    TEXTS,
)

_AS_WRITTEN = ("name", "surname", "email", "manager_id")
_READ_ELSEWHERE = ("id", "rating", "score")


def read_people(
    config: Config, period: Period, remarks: Remarks, by_id_alone: bool, decided: list[str]
) -> pd.DataFrame:
    """Those with the ids in `decided` were graded in calibration, and so need no rating."""
    table, size = period.table, len(period.grades)
    texts = {name: np.full(size, "", object) for name in TEXTS}
    statuses = _statuses(config, period, by_id_alone)
    for row in np.flatnonzero(pd.Index(table.ids, dtype=object).isin(decided)):
        statuses[row] = ASSESSED if statuses[row].startswith(NOT_RATED) else statuses[row]
    texts |= {"id": table.ids, "family": period.families, "status": statuses}
    texts["language"][:] = config.language
    assessed = statuses == ASSESSED
    named = [*config.columns.named(), *((FIELD + key, name) for key, name in config.fields.items())]
    for role, name in named:
        if role in _READ_ELSEWHERE or not (column := table.require(name, remarks)):
            continue
        if role == "exclude":
            report_errors(column, period.excluded, np.ones(size, np.bool_), remarks)
        elif role == "family":
            column.report(remarks, assessed & (period.families == ""), "no family", "Fill it in.")
            report_errors(column, period.families, assessed, remarks)
        else:
            key = COMMENT + name if role == "comment" and len(config.columns.comment) > 1 else role
            texts[key] = _texts(config, role, column, assessed, remarks)
    texts["name"] = np.array(period.directory.names, object)
    texts.pop("surname", None)
    if parts := [each for key, each in texts.items() if key.startswith(COMMENT)]:
        whole = ("\n".join(filter(None, each)) for each in zip(*parts, strict=True))
        texts["comment"] = np.array(list(whole), object)
    if "manager_id" in texts:
        _find_managers(config, texts, remarks)
    people = pd.DataFrame(texts, dtype=object).assign(**dict.fromkeys(GRADES, NO_GRADE))
    return people.assign(rating=period.grades)


def _texts(config: Config, role: str, column: Column, assessed: Flags, remarks: Remarks) -> Objects:
    if role == "language":
        return _languages(config, column, assessed, remarks)
    if role == "entity":
        listed = {fold(name): name for name in config.entities}
        entities = column.map(lambda text: listed.get(fold(text), ""))
        remedy = "Correct the cell, or list it under `entities`, with {} for the shared letterhead."
        column.report(remarks, assessed & (entities == ""), "not one of `entities`", remedy)
        return entities
    if role == "comment":
        texts = comments(column, assessed, remarks)
    else:
        is_own = role in _AS_WRITTEN or role.startswith(FIELD)
        texts = column.tidied() if is_own else labels(column)
        too_long(column, texts, limits.NAME_LENGTH, remarks)
    if role != "email":
        report_errors(column, texts, assessed, remarks)
    return texts


def _languages(config: Config, column: Column, assessed: Flags, remarks: Remarks) -> Objects:
    known = config.known_languages
    chosen = column.map(
        lambda t: config.language if is_blank(t) else language_named(t, known) or ""
    )
    if lacking := Counter(column.tidied()[assessed & (chosen == "")]):
        listed = some([f"{quoted(name)} ({n:,})" for name, n in lacking.most_common()])
        remarks.notices.append(
            f"{column.place}: there is no catalogue for {listed}, so those letters are in the "
            f"project's language, {config.language}. A language can be added under `languages`."
        )
    return np.where(chosen == "", config.language, chosen).astype(object)


def _find_managers(config: Config, texts: dict[str, Objects], remarks: Remarks) -> None:
    """A manager who has no column for their name is named as their own row has it."""
    ids = np.array(["" if is_blank(each) else each for each in texts["manager_id"]], object)
    names, texts["manager_id"] = dict(zip(texts["id"], texts["name"], strict=True)), ids
    if not config.columns.manager:
        texts["manager"] = np.array([names.get(each, "") for each in ids], object)
    if unknown := sorted(set(ids[texts["status"] == ASSESSED]) - {"", *names}):
        remarks.notices.append(
            f"{counted(len(unknown), 'manager has', 'managers have')} no row of their own: "
            f"{some(list(map(quoted, unknown)))}."
        )


def _statuses(config: Config, period: Period, by_id_alone: bool) -> Objects:
    table, roles = period.table, config.columns
    statuses = np.full(len(period.grades), ASSESSED, object)
    if config.grading == "manager":
        statuses[period.grades == NO_GRADE] = NOT_RATED
    for name in (roles.rating, roles.score):
        statuses[table.unrated.get(name or "", [])] = NOT_RATED
    measured = config.measured_columns()
    if config.grading == "computed" and all(name in table.unrated for name in measured):
        statuses[np.all([table.unrated[name] for name in measured], axis=0)] = NOT_RATED
    if config.by_marks and all(name in table.columns for name in (*measured, roles.score)):
        filled = [table.columns[str(name)].filled for name in (*measured, roles.score)]
        statuses[~np.any(filled, axis=0)] = NOT_RATED  # the sheet has nothing on them
    ratings = table.columns.get(roles.rating or "") if config.grading == "manager" else None
    for position, (name, absent) in reversed(list(enumerate(table.absent.items()))):
        if position and ratings and ratings.file == name:
            statuses[absent & (statuses == NOT_RATED)] = f"{NOT_RATED}: {ABSENT}{name}"
        elif not position or by_id_alone:
            statuses[absent] = ABSENT + name
    reasons = period.excluded
    statuses[reasons != ""] = EXCLUDED + reasons[reasons != ""]
    return statuses


def told_by(config: Config, period: Period) -> pd.DataFrame:
    """Who was in an earlier table, with their grades and who gave them."""
    table = period.table
    column = table.columns.get(config.columns.email or "")
    has_names = config.columns.name in table.columns and (
        not config.columns.surname or config.columns.surname in table.columns
    )
    names, emails = period.directory.names if has_names else "", column.tidied() if column else ""
    columns = (table.ids, names, emails, period.families, period.grades)
    roles = {role: getattr(config.columns, role) for role in ("manager", "manager_id", "rater")}
    giving = {
        role: table.columns[name].tidied() if name in table.columns else ""
        for role, name in roles.items()
    }
    return pd.DataFrame(dict(zip(TOLD, columns, strict=True)) | giving)
