"""Everyone, as the summary's script has them: a list for each fact, and numbers for what recurs."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from appraisal.assess.scoring import signed
from appraisal.base.text import fold, name_key
from appraisal.ingest.gathering import shown_cell
from appraisal.records import teams
from appraisal.records.card import Card, Deck
from appraisal.records.roster import NOT_RATED
from appraisal.report.period import Report
from appraisal.report.results import scores

_POTENTIAL = ("low|limited|低|弱", "med|mid|moderate|average|中|一般", "high|strong|top|高|强|強")


def coded(column: pd.Series[str]) -> dict[str, list[Any]]:
    places, names = pd.factorize(column, sort=True)
    return {"names": names.tolist(), "of": places.tolist()}


def hierarchy(people: pd.DataFrame) -> dict[str, list[Any]]:
    """Each manager's team, and the team that the manager is in, or -1."""
    found, keys = coded(names := teams.manager_names(people)), teams.managers(people)
    rows = pd.Series(people.index, people["id"])
    if "manager_id" not in people:
        keys, rows = keys.map(name_key), pd.Series(people.index, people["name"].map(name_key))
    rows = rows[~rows.index.duplicated(keep=False) & (rows.index != "")]
    bosses = keys.map(rows).groupby(names).first().reindex(found["names"]).fillna(-1)
    return found | {"above": np.r_[found["of"], -1][bosses.to_numpy(np.int64)].tolist()}


def ranks(report: Report) -> list[list[int] | None]:
    """The order of each person's scored results in their family, unless one is missing."""
    found: list[list[int] | None] = [None] * len(report.people)
    for family, cohort in report.roster.cohorts.items():
        if scales := [scale for scale in report.model[family].scales if scale.scored]:
            values = pd.DataFrame(signed(scales, cohort.values).T, cohort.values.index).dropna()
            own = values.rank(method="dense").astype(np.int64)
            for row, each in zip(own.index.tolist(), own.to_numpy().tolist(), strict=True):
                found[row] = each
    return found


def potentials(column: pd.Series[str]) -> dict[str, list[Any]]:
    """Its values, with each one's third from the lowest, or -1 where its order is not known."""
    found = coded(column)
    numbers = {k: float(n[0]) for k in found["names"] if (n := re.match(r"\d+(\.\d+)?", k))}
    low, high = min(numbers.values(), default=0), max(numbers.values(), default=0)

    def third(name: str) -> int:
        words = [n for n, each in enumerate(_POTENTIAL) if re.search(each, fold(name))]
        if len(words) != 1 and name in numbers and low < high:
            share = (numbers[name] - low) / (high - low)
            return (share > 1 / 3) + (share > 2 / 3)
        return words[0] if len(words) == 1 else {"l": 0, "m": 1, "h": 2}.get(fold(name), -1)

    return found | {"thirds": list(map(third, found["names"]))}


def unrated_deck(report: Report, cells: Callable[[], dict[str, Any]]) -> list[Deck]:
    """What the sheet has on those whom the panel may grade. It has not been checked."""
    _, people = report.words.gettext, report.people
    unrated = people[people["status"].str.startswith(NOT_RATED)]
    if not len(unrated):
        return []
    read: dict[int, list[list[str]]] = {row: [] for row in unrated.index}
    for name, origin in cells().items():
        owners = origin.get("owners", range(len(origin.get("rows", []))))
        for place, row in ((place, row) for place, row in enumerate(owners) if row in read):
            parts = [shown_cell(each, place) for each in origin.get("each", [origin])]
            read[row] += [[name, " · ".join(parts)]] * any(parts)
    heading = [_("Column"), report.config.period]
    cards = {
        who: Card([heading, *read[row]] if read[row] else [], [], comment.splitlines(), "", [])
        for row, who, comment in unrated[["id", "comment"]].itertuples()
    }
    return [Deck.of(cards)]


def people_data(report: Report) -> dict[str, Any]:
    people, statuses = report.people, coded(report.people["status"])
    letters = people["letter"].where(people["letter"] != people["id"] + ".pdf", 1)
    return {
        **{name: people[name].tolist() for name in ("id", "name", "original", "rating", "grade")},
        "score": scores(people).astype(object).fillna("").tolist(),
        "letter": letters.tolist(),  # 1 where it is named by the id
        "mayDecide": report.may_decide.astype(int).tolist(),
        "ranks": ranks(report),
        "status": statuses | {"names": list(map(report.words.status, statuses["names"]))},
        "family": coded(people["family"] if report.config.columns.family else people["id"].str[:0]),
        "department": coded(people["department"]),
        "team": hierarchy(people),
        "giver": coded(report.givers),
        "potential": potentials(people["potential"]) if "potential" in people else None,
    }
