"""Brings a plan's tables and the archive together as the period's roster."""

from dataclasses import replace

import pandas as pd
from pydantic_core import from_json

from appraisal.archive.history import Earlier
from appraisal.archive.leftovers import compared, leftovers
from appraisal.archive.release import Release
from appraisal.base.errors import InputError, quoted, some
from appraisal.config.checks import check_new_fit
from appraisal.config.settings import ROW_NUMBER, Config
from appraisal.config.tables import Source
from appraisal.ingest.past import TOLD, Past, SealedRows
from appraisal.ingest.reading import Ingested, ingest, reingest
from appraisal.pipeline.agreement import compare_with_sheet
from appraisal.pipeline.earlier import earlier_periods, told_in
from appraisal.pipeline.plan import Plan
from appraisal.records.files import CELLS, ROSTER
from appraisal.records.model import SMALLEST_GROUP
from appraisal.records.roster import ON_APPEAL, Decision, Roster


def take_in(plan: Plan) -> Ingested:
    config, release, notices = plan.config, plan.release(), list[str]()
    past = Past(told=_told(plan, notices), by_id_alone=_is_old(plan), appeals=_appeals(plan))
    if release and (gone := plan.gone_among(config.input)):
        ingested = _from_release(plan, release, past)
        notices = [
            f"{some(gone)} is gone, or now belongs to a later period. So everyone's results are "
            f"those of {release.folder}, which also has the fairness check. Overrides and "
            "exclusions still count. To correct a result, name the period's own table under "
            f"`input` in {plan.project.settings_of(config.period)}."
        ]
    else:
        by_row = config.columns.id == ROW_NUMBER
        approved = pd.DataFrame(release.people()) if release and by_row else None
        history = _history(plan, notices)
        read = [each for each, _ in history]
        recent = {read.index(e): e.title for e in plan.history.recent if e in read and not by_row}
        rows = [each for _, each in history]
        past = replace(past, history=rows, approved=approved, frozen=plan.frozen, recent=recent)
        ingested = ingest(config, plan.read_files(), past)
    roster = ingested.roster
    if not plan.frozen:
        check_new_fit(config, roster.cohorts)
    if ingested.table and config.has_own_score:
        notices += compare_with_sheet(config, roster, ingested.table)
    if release and plan.project.earlier and ingested.table and not plan.refit:
        _require_own_results(plan, roster, release)
    if problems := list(leftovers(plan.history, roster, _with_results(config, ingested))):
        raise InputError(*problems)
    roster = replace(roster, notices=roster.notices + notices)
    return replace(ingested, roster=roster, earlier=earlier_periods(plan, ingested))


def _appeals(plan: Plan) -> list[tuple[str, Decision]]:
    grades, found = plan.config.grades, []
    for each in plan.appeals:
        if each.grade not in grades:
            raise InputError(
                f"config.yaml, `grades`: the appeal of {each.id} was upheld with "
                f"{quoted(each.grade)}, which is no longer a grade. Put it back."
            )
        grade, when = grades.index(each.grade), each.recorded[:19].replace("T", " ")
        found.append((each.id, Decision(grade, each.by, when, each.note, ON_APPEAL)))
    return found


def _is_old(plan: Plan) -> bool:
    """Whether it keeps a model of format 1, and with that the way in which tables were read."""
    fitted = plan.archive.required(plan.config.period, plan.fitted_in) if plan.frozen else None
    return bool(fitted and fitted.approval.format == 1)


def _with_results(config: Config, ingested: Ingested) -> list[Source]:
    indicators = (each for scheme in config.schemes() for each in scheme.indicators.items())
    results = {c for name, each in indicators for c in each.raters or [each.actual or name]}
    results |= {config.columns.rating or "", config.columns.score or ""}
    return [
        each for each, has in (ingested.table.sources if ingested.table else ()) if has & results
    ]


def _require_own_results(plan: Plan, roster: Roster, release: Release) -> None:
    """A correction changes a few people. An export that was saved over changes most."""
    both, differing = compared(roster, Roster.parse(release.read(ROSTER)))
    if differing >= SMALLEST_GROUP and 2 * differing > both:
        paths = some([table.path for table in plan.config.input])
        raise InputError(
            f"{paths}: {differing:,} of {both:,} people's results differ from {release.folder}, "
            "so this may be a later period's table. If so, rename it, and the release will stand "
            f"in for it. If all of these are corrections to {plan.config.period}, use --refit."
        )


def _from_release(plan: Plan, release: Release, past: Past) -> Ingested:
    sealed = Roster.parse(release.record(ROSTER))
    roster = reingest(plan.config, plan.read_files(), sealed, past)
    if lifted := [who for who in release.config.exclude if who not in plan.config.exclude]:
        raise InputError(
            f"{release.folder} has no results for {some(lifted)}, whom it excluded. Name the "
            f"period's own table under `input` in {plan.project.settings_of(plan.config.period)}."
        )
    return Ingested(roster, {}, lambda: from_json(release.read(CELLS)), [f"{release.folder}."])


def _history(plan: Plan, notices: list[str]) -> list[tuple[Earlier, list[Source] | SealedRows]]:
    found: list[tuple[Earlier, list[Source] | SealedRows]] = []
    for each in plan.history.entries:
        if each.tables:
            found += [(each, each.tables)] * (not plan.gone_among(each.tables))
        elif not each.release:
            notices += [f"{each.name} has left the archive, so it is not learned from."] * (
                not plan.frozen
            )
        elif each.release.config.grades != plan.config.grades:
            notices.append(f"{each.name} had other grades, so it is not learned from or cited.")
        else:
            roster = Roster.parse(each.release.read(ROSTER))
            found.append((each, SealedRows(each.release.config, roster)))
    return found


def _told(plan: Plan, notices: list[str]) -> pd.DataFrame | list[Source] | None:
    """Last period's grades as people were told them, which may not be as they were first rated."""
    history, own, grades = plan.history, plan.release(), plan.config.grades
    if not (last := history.last) or plan.config.columns.id == ROW_NUMBER:
        return None
    is_final = any(table.final for table in last.tables)
    if release := history.told:
        return told_in(release, grades)[TOLD]
    if own and (history.was_deleted or (is_final and plan.gone_among(last.tables))):
        remembered = pd.DataFrame(own.people()).rename(columns={"previous": "grade"})[TOLD]
        return remembered if own.config.grades == grades else None
    if is_final and not history.gap:
        return last.tables
    if history.gap or last.tables:
        why = history.gap or (
            f"{last.tables[0].path} may hold it as it was before calibration. If people were told "
            f"those grades, write `{{path: {last.tables[0].path}, final: true}}` in `history`"
        )
        notices.append(f"New letters do not show last period's grade, since {why}.")
    return None
