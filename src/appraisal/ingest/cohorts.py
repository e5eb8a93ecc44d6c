"""Each job family's indicator values, now and in its history."""

from dataclasses import replace

import numpy as np
import pandas as pd

from appraisal.base import limits
from appraisal.base.errors import Remarks, quoted, some
from appraisal.base.quantities import DURATIONS, PERCENT, is_currency
from appraisal.config.checks import scheme_faults
from appraisal.config.settings import Config, Indicator
from appraisal.ingest.arithmetic import check_marks
from appraisal.ingest.indicators import DEDUCTION, Measured, check_bandable, measure, stated_cuts
from appraisal.ingest.join import Joined
from appraisal.ingest.past import Past, SealedRows, TableRows
from appraisal.ingest.tables.grid import Objects
from appraisal.ingest.trends import recent_results
from appraisal.ingest.units import one_unit
from appraisal.maths.table import Flags, Ints
from appraisal.records.roster import Cohort


def family_names(config: Config, families: Objects, remarks: Remarks) -> list[str]:
    names = sorted(set(families) - {""})
    if len(names) > limits.FAMILIES:
        remarks.problems.append(
            f"Column {quoted(config.columns.family)} has over {limits.FAMILIES} job families, "
            "which is the limit. Group them."
        )
        return []
    unlisted = [name for name in names if config.families and name not in config.families]
    listing = some(list(map(quoted, unlisted)))
    if unlisted and any(scheme_faults(config, config.scheme(""))):
        remarks.problems.append(
            f"Column {quoted(config.columns.family)} has {listing}, not under `families` in "
            "config.yaml. Correct the cells, or add the family."
        )
        return [name for name in names if name not in unlisted]
    if unlisted:
        remarks.notices.append(f"Not under `families`, so on the shared indicators: {listing}.")
    return names


def read_cohort(
    config: Config,
    family: str,
    table: Joined,
    people: pd.DataFrame,
    rows: Flags,
    history: list[TableRows | SealedRows],
    past: Past,
    remarks: Remarks,
) -> Cohort:
    rated = [(each, grades) for each in history if len(grades := each.grades(family))]
    if history and not rated and config.columns.rating:
        remarks.notices.append(f"History has no ratings for {quoted(family)}, so it is not used.")
    measured, earlier, units, cuts = dict[str, Measured](), {}, {}, {}
    for name, indicator in config.scheme(family).indicators.items():
        gap = indicator.blank or (None if config.by_marks else "reweight")
        now = measure(name, indicator, table, rows, remarks, gap)
        if config.by_marks and indicator.scored:
            check_marks(config, name, indicator, now, table, rows, remarks)
        then = _earlier(family, name, indicator, now, rated, remarks)
        if not config.by_marks and _blank_is_none(name, indicator, past):
            now, then = _with_zeros(now), [each and _with_zeros(each) for each in then]
        known = [each for each in (now, *then) if each and not pd.isna(each.values).all()]
        subject = f"The input and the history of {quoted(name)}"
        units[name] = one_unit(subject, [each.unit for each in known], remarks)
        blank = np.array([""], object) if now.values.dtype == object else np.array([np.nan])
        filled = (
            each.values if each else blank.repeat(len(grades))
            for each, (_, grades) in zip(then, rated, strict=True)
        )
        measured[name], earlier[name] = now, np.concatenate([now.values[:0], *filled])
        if indicator.cuts:
            both = Measured(np.append(now.values, earlier[name]), units[name], now.power)
            cuts[name] = stated_cuts(name, indicator, both, remarks)
        elif _is_banded(config, name, indicator) and not now.steps:
            subject = quoted(name) + (f" in {quoted(family)}" if config.columns.family else "")
            sets_grades = config.grading == "computed" and not config.columns.score
            check_bandable(subject, now.values, earlier[name], sets_grades, past.frozen, remarks)
    before, index = pd.DataFrame(earlier), np.flatnonzero(rows)
    learned = [grade for _, grades in rated for grade in grades.tolist()]
    if learned and not (before.notna() & (before != "")).to_numpy().any():
        remarks.notices.append(f"History has no results for {quoted(family)}, so it is not used.")
        before, learned = before.iloc[:0], []
    return Cohort(
        pd.DataFrame({name: each.values for name, each in measured.items()}, index=index),
        before,
        learned,
        percent=[name for name, unit in units.items() if unit == PERCENT],
        cuts=cuts,
        units={
            name: unit for name, unit in units.items() if unit in DURATIONS or is_currency(unit)
        },
        multiplied=[name for name, each in measured.items() if each.power],
        steps={name: list(each.steps) for name, each in measured.items() if each.steps},
        counts={k: each.counts.tolist() for k, each in measured.items() if each.counts is not None},
        goals=_in_roster({name: each.goals for name, each in measured.items()}, index),
        targets=_in_roster({name: each.targets for name, each in measured.items()}, index),
        recent=[
            recent_results(config, family, measured, people[rows], history[place], period)
            for place, period in past.recent.items()
            if not remarks.problems  # or else a table may be missing from `history`
        ],
    )


def _in_roster(tables: dict[str, pd.DataFrame | None], index: Ints) -> dict[str, pd.DataFrame]:
    return {
        k: each.assign(row=index[each["row"]]) for k, each in tables.items() if each is not None
    }


def _earlier(
    family: str,
    name: str,
    indicator: Indicator,
    now: Measured,
    rated: list[tuple[TableRows | SealedRows, Ints]],
    remarks: Remarks,
) -> list[Measured | None]:
    """None for each period that lacks the indicator."""
    read = [past.measure(family, name, indicator, remarks) for past, _ in rated]
    if indicator.levels:  # a place among the levels is not a mean of their numbers
        read = [each if each and list(each.steps) == list(now.steps) else None for each in read]
    if rated and not any(read):
        remarks.notices.append(
            f"History has no {quoted(name)}, so it is taken as new: its levels come from this "
            "period, and it keeps the weight that you gave it."
        )
    return read


def _is_banded(config: Config, name: str, indicator: Indicator) -> bool:
    """Whether its points will rest on levels that come from the values themselves."""
    is_own = config.by_marks or indicator.levels or config.is_attainment(name, indicator)
    return indicator.scored and not is_own


def _blank_is_none(name: str, indicator: Indicator, past: Past) -> bool:
    """Nobody writes 0 for a deduction that was not made."""
    is_deduction = indicator.better == "lower" and DEDUCTION.search(name) and not past.by_id_alone
    return indicator.blank == "0" or bool(is_deduction and not indicator.blank)


def _with_zeros(measured: Measured) -> Measured:
    if measured.values.dtype == object:
        return measured
    return replace(measured, values=np.nan_to_num(measured.values.astype(np.float64)))
