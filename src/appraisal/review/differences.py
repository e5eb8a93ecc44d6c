"""Whose values, grades and letters differ from a release's."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from appraisal.archive.release import Release
from appraisal.base.errors import counted, some
from appraisal.base.merging import FIELD
from appraisal.base.storage import load
from appraisal.config.settings import PROJECT_WIDE
from appraisal.letters.proofs import Proofs
from appraisal.pipeline.outcome import Outcome
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import cached_receipt
from appraisal.records.edition import Editions
from appraisal.records.files import EDITIONS
from appraisal.records.roster import ADJUSTMENT
from appraisal.report.results import grade_names, results

_DETAILS = ("name", "family", "department", "manager", "email", "language", "comment", "status")
_UNQUOTED = ("comment", "override")  # long, or private


def differences(plan: Plan, release: Release) -> Iterator[str]:
    then, now = Outcome.released(release), Outcome.planned(plan)
    before, after = release.editions(), _editions(plan, release, then, now)
    old, new = (each.config.model_dump(exclude=PROJECT_WIDE) for each in (then, now))
    if keys := [key for key in new if new[key] != old[key]]:
        yield f"Settings that differ: {some(keys, 20)}."
    if paths := [path for path, sha256 in now.files.items() if then.files.get(path) != sha256]:
        yield f"Files that differ: {some(paths)}."
    if then.read_design().own != now.read_design().own:
        yield "The templates or the logo differ."
    if then.model != now.model:
        yield "The model was fitted again, and differs."
    changes, regraded = _changes(_facts(then), _facts(now))
    for who in before.keys() & after.keys():
        said, says = before[who].stated, after[who].stated
        for fact in (each for each in said if says.get(each, said[each]) != said[each]):
            changes.setdefault(who, []).append(f"{fact.strip()} changed")
    letters = 0
    for who in {**after, **before}:
        if who not in after or who not in before or before[who].content != after[who].content:
            how = f"version {after[who].version}" if who in after else "withdrawn"
            if who in after and who in before and before[who].version == after[who].version:
                how = "restyled"
            changes.setdefault(who, []).append(f"letter {how}")
            letters += 1
    yield from (f"{who}: {'; '.join(found)}" for who, found in changes.items())
    if changes:
        yield (
            f"{counted(len(changes), 'person differs', 'people differ')}: "
            f"{counted(regraded, 'grade')} and {counted(letters, 'letter')}."
        )
    else:
        yield "No differences in anyone's values, grade or letter."


def _editions(plan: Plan, release: Release, then: Outcome, now: Outcome) -> Editions:
    if (receipt := cached_receipt(plan)) and receipt.sources == plan.sources:
        return load(plan.work / EDITIONS, Editions)
    rows, kept = None, {}
    if plan.frozen and not plan.reissue and plan.has_method_of(release):
        unchanged = now.roster.unchanged_since(then.roster)
        rows = np.flatnonzero(~unchanged).tolist()
        same = set(now.roster.people["id"][unchanged])
        kept = {who: each for who, each in release.editions().items() if who in same}
    proofs = Proofs(now.markup, plan.approved_letters())
    return kept | {each.id: proofs.latest(each).edition for each in now.assessments(rows)}


def _facts(outcome: Outcome) -> pd.DataFrame:
    """By id. Indicators are keyed by a pair, since one may be called `name` or `score`."""
    people, table = outcome.people, results(outcome.config, outcome.people)
    facts = {("", name): people[name].to_numpy(object) for name in _DETAILS}
    for family, cohort in outcome.roster.cohorts.items():
        for scale in outcome.model[family].scales:
            values = cohort.values[scale.indicator]
            if scale.kind == "levels":
                values = values.map(dict(enumerate(scale.names)))
            column = facts.setdefault(
                ("indicator", scale.indicator), np.full(len(people), "", object)
            )
            column[values.index] = values.to_numpy(object)
    facts |= {
        ("", name): table[name].to_numpy(object) for name in ("score", "original_grade", "grade")
    }
    for name in people.filter(regex=f"^(rater$|cap$|{FIELD}|{ADJUSTMENT})").columns:
        facts["", name.replace(":", " ", 1)] = people[name].to_numpy(object)
    facts["", "last period's grade"] = grade_names(outcome.config, people["previous"])
    facts["", "override"] = (
        people["override_who"] + people["override_when"] + people["override_why"]
    ).to_numpy(object)
    return pd.DataFrame(facts, pd.Index(people["id"], dtype=object), dtype=object).fillna("")


def _changes(then: pd.DataFrame, now: pd.DataFrame) -> tuple[dict[str, list[str]], int]:
    changes = {who: ["removed"] for who in then.index.difference(now.index)}
    changes |= {who: ["added"] for who in now.index.difference(then.index)}
    both, columns = now.index.intersection(then.index), now.columns.union(then.columns, sort=False)
    old, new = (
        each.reindex(both, columns=columns, fill_value="").to_numpy() for each in (then, now)
    )
    regraded, unequal = 0, old != new
    grade, original = (columns.get_loc(("", name)) for name in ("grade", "original_grade"))
    unequal[:, original] &= (old[:, original] != old[:, grade]) | (
        new[:, original] != new[:, grade]
    )
    ids, keys = both.tolist(), list[Any](columns)
    for i, j in np.argwhere(unequal).tolist():
        kind, name = keys[j]
        regraded += j == grade
        how = (
            "changed"
            if not kind and name in _UNQUOTED
            else f"{_shown(old[i, j])} → {_shown(new[i, j])}"
        )
        changes.setdefault(ids[i], []).append(f"{name} {how}")
    return changes, regraded


def _shown(value: str | float) -> str:
    return value or "(blank)" if isinstance(value, str) else f"{value:.15g}"
