"""What only some schemes put in a letter: goals, targets, raters, earlier results and the like."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from appraisal.base.merging import FIELD
from appraisal.config.settings import Config
from appraisal.records.assessment import Earlier, Goal, Target
from appraisal.records.model import Scale
from appraisal.records.roster import ADJUSTMENT, COMMENT, Cohort, Recent


def particulars(
    config: Config, people: pd.DataFrame, cohort: Cohort, scales: list[Scale]
) -> dict[str, list[Any]]:
    """By the assessment's field, a value for each of these people, who are of one cohort."""
    found = {
        name: people[name].tolist()
        for name in ("rater", "cap", "shown_score", "entity")
        if name in people
    }
    if "cap" in people:
        reasons = (config.caps[name].reason if name else "" for name in people["cap"])
        found["cap_reason"] = list(map(config.local, reasons, people["language"], strict=True))
    for field, prefix in (("adjustments", ADJUSTMENT), ("comments", COMMENT), ("fields", FIELD)):
        if names := [name for name in people.columns if name.startswith(prefix)]:
            keys = [name.removeprefix(prefix) for name in names]
            found[field] = [
                {key: each for key, each in zip(keys, row, strict=True) if each or prefix == FIELD}
                for row in people[names].to_numpy(object).tolist()
            ]
    scored = {scale.indicator for scale in scales if scale.scored}
    if rated := [name for name in cohort.counts if name in scored]:
        places = cohort.values.index.get_indexer(people.index)
        counts = np.array([cohort.counts[name] for name in rated])[:, places].T.tolist()
        found["raters"] = [{k: n for k, n in zip(rated, row, strict=True) if n} for row in counts]
    if tables := [each for name, each in cohort.goals.items() if name in scored]:
        own: dict[int, list[Goal]] = {row: [] for row in people.index}
        for table in tables:
            for row, *goal in _theirs(table, people, Goal._fields):
                own[row].append(Goal(*goal))
        found["goals"] = list(own.values())
    if aimed := [name for name in cohort.targets if name in scored]:
        targets: dict[int, dict[str, Target]] = {row: {} for row in people.index}
        for name in aimed:
            for row, *target in _theirs(cohort.targets[name], people, Target._fields):
                targets[row][name] = Target(*target)
        found["targets"] = list(targets.values())
    if cohort.recent:
        periods = (_earlier(each, people, scales) for each in cohort.recent)
        found["earlier"] = list(map(list, zip(*periods, strict=True)))
    return found


def _theirs(table: pd.DataFrame, people: pd.DataFrame, names: Sequence[str]) -> list[list[Any]]:
    """The table's rows that are these people's, each with its owner first."""
    own = table.loc[table["row"].isin(people.index), ["row", *names]].astype(object)
    rows: list[list[Any]] = own.where(own.notna(), None).to_numpy().tolist()
    return rows


def _earlier(recent: Recent, people: pd.DataFrame, scales: list[Scale]) -> list[Earlier]:
    values = recent.values.reindex(people.index, columns=[s.indicator for s in scales]).astype(
        object
    )
    known = values.notna() & np.array([scale.scored for scale in scales])
    goals: dict[int, dict[str, float]] = {row: {} for row in people.index}
    for row, title, attainment in _theirs(recent.goals, people, ("title", "attainment")):
        goals[row][title] = attainment
    rows = values.where(known, None).to_numpy().tolist()
    return [Earlier(recent.period, *each) for each in zip(rows, goals.values(), strict=True)]
