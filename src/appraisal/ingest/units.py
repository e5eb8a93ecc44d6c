"""Whether figures that are compared with each other are in one unit."""

from collections.abc import Collection, Sequence

import numpy as np

from appraisal.base.errors import Remarks
from appraisal.base.quantities import DURATIONS, PERCENT, Quantity, comparable, unit_words
from appraisal.ingest.tables.numbers import Numbers


def one_unit(subject: str, units: Collection[str], remarks: Remarks) -> str:
    named = max(units, key=bool, default="")
    if odd := [each for each in units if not comparable(each, named)]:
        remarks.problems.append(
            f"{subject} differ: one has {unit_words(named)}, and another {unit_words(odd[0])}. "
            "Write them all alike."
        )
    return named


def check_written(
    subject: str, written: Sequence[Quantity], cells: Numbers, remarks: Remarks
) -> None:
    """For numbers in the config. A percentage may be given without its sign."""
    known = np.abs(cells.values[~np.isnan(cells.values)])
    if not len(known):
        return
    remedy = "Write them as the cells are written."
    for each in written:
        if (
            not comparable(each.unit, cells.unit)
            and each.point
            and (each.unit or cells.unit != PERCENT)
        ):
            remarks.problems.append(
                f"config.yaml, {subject}: the cells have {unit_words(cells.unit)}, and the config "
                f"{unit_words(each.unit)}. {remedy}"
            )
    most = max(abs(each.point) for each in written)
    scaled = cells.power and cells.unit not in DURATIONS and not any(e.power for e in written)
    if scaled and most * 10**cells.power < 100 * known.max() and most < known.max() / 50:
        remarks.problems.append(
            f"config.yaml, {subject}: the cells are read in full, up to {known.max():,.0f}, and "
            f"the config has {most:g}. {remedy}"
        )
