"""Each job family's indicator values, now and in its history."""

import numpy as np
import pandas as pd

from appraisal.base import limits
from appraisal.base.errors import Remarks, quoted, some
from appraisal.base.quantities import DURATIONS, PERCENT, is_currency
from appraisal.config.checks import scheme_faults
from appraisal.config.settings import Config
from appraisal.ingest.indicators import Measured, check_bandable, measure, stated_cuts
from appraisal.ingest.join import Joined
from appraisal.ingest.period import Period
from appraisal.ingest.tables.grid import Objects
from appraisal.ingest.units import one_unit
from appraisal.maths.table import Flags
from appraisal.records.roster import NO_GRADE, Cohort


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
    rows: Flags,
    history: list[Period],
    remarks: Remarks,
) -> Cohort:
    rated = [(past, (past.families == family) & (past.grades != NO_GRADE)) for past in history]
    rated = [(past, kept) for past, kept in rated if kept.any()]
    if history and not rated:
        remarks.notices.append(f"History has no ratings for {quoted(family)}, so it is not used.")
    values, earlier, percent, cuts, units, multiplied = {}, {}, [], {}, {}, []
    scheme = config.scheme(family)
    for name, indicator in scheme.indicators.items():
        now = measure(name, indicator, table, rows, remarks)
        then = [measure(name, indicator, past.table, kept, remarks) for past, kept in rated]
        found = [each.unit for each in [now, *then] if not pd.isna(each.values).all()]
        unit = one_unit(f"The input and the history of {quoted(name)}", found, remarks)
        multiplied += [name] * bool(now.power)
        values[name] = now.values
        earlier[name] = np.concatenate([now.values[:0], *(each.values for each in then)])
        percent += [name] * (unit == PERCENT)
        if unit in DURATIONS or is_currency(unit):
            units[name] = unit
        subject = quoted(name) + (f" in {quoted(family)}" if config.columns.family else "")
        if indicator.scored and not (indicator.cuts or indicator.levels):
            check_bandable(subject, now.values, earlier[name], config.grading, remarks)
        if indicator.cuts:
            both = Measured(np.append(now.values, earlier[name]), unit, now.power)
            cuts[name] = stated_cuts(name, indicator, both, remarks)
    grades = [grade for past, kept in rated for grade in past.grades[kept].tolist()]
    frame = pd.DataFrame(values, index=np.flatnonzero(rows))
    return Cohort(frame, pd.DataFrame(earlier), grades, percent, cuts, units, multiplied)
