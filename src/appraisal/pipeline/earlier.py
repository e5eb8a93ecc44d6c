"""Gathers each person's earlier grades, and the earlier weights, for the report."""

import pandas as pd
from pydantic_core import from_json

from appraisal.archive.history import Earlier
from appraisal.archive.release import Release
from appraisal.config.settings import ROW_NUMBER
from appraisal.ingest.past import other_people
from appraisal.ingest.reading import Ingested
from appraisal.pipeline.plan import Plan
from appraisal.records.earlier import EarlierPeriod
from appraisal.records.files import MODEL
from appraisal.records.roster import NO_GRADE
from appraisal.records.teams import givers


def earlier_periods(plan: Plan, ingested: Ingested) -> list[EarlierPeriod]:
    """Those of `history`, oldest first. A row's number follows nobody from one to the next."""
    entries, people = plan.history.entries, ingested.roster.people
    if all(each.span for each in entries):
        entries = sorted(entries, key=lambda each: each.span or ())
    found = {}
    for entry in entries:
        if (then := _people(plan, ingested, entry)) is None:
            continue
        once = then[~then["id"].duplicated(keep=False) & (plan.config.columns.id != ROW_NUMBER)]
        theirs = once.assign(giver=givers(once)).set_index("id").reindex(people["id"])
        theirs = theirs.mask(pd.Series(other_people(people, theirs), theirs.index), axis=0)
        grades, ratings = (theirs[k].fillna(NO_GRADE).astype(int) for k in ("grade", "rating"))
        name = entry.title or entry.name
        found[name] = EarlierPeriod(
            name,
            bool(entry.release) or any(table.final for table in entry.tables),
            grades.tolist(),
            ratings.tolist(),
            theirs["giver"].fillna("").tolist(),
            _weights(entry.release) if entry.release else {},
        )
    return list(found.values())


def told_in(release: Release, grades: list[str]) -> pd.DataFrame:
    """Its people, each with the `grade` of their letter, if it had these grades."""
    final = {who: each.grade for who, each in release.editions().items()}
    people = pd.DataFrame(release.people(), dtype=object)
    places = {name: n for n, name in enumerate(grades) if release.config.grades == grades}
    return people.assign(grade=people["id"].map(final).map(places).fillna(NO_GRADE))


def _people(plan: Plan, ingested: Ingested, entry: Earlier) -> pd.DataFrame | None:
    if entry.release:
        is_alike = entry.release.config.grades == plan.config.grades
        return told_in(entry.release, plan.config.grades) if is_alike else None
    found = (people for tables, people in ingested.history if tables == entry.tables)
    return next((each.assign(rating=each["grade"]) for each in found), None)


def _weights(release: Release) -> dict[str, dict[str, float]]:
    """Those that its scores went by."""
    kind = "subjective" if release.config.has_own_score else "fused"
    return {
        family: {
            scale["indicator"]: weight
            for scale, weight in zip(
                each["banding"]["scales"], each["weighting"][kind], strict=True
            )
        }
        for family, each in from_json(release.read(MODEL)).items()
    }
