"""Whether figures that are compared with each other are in one unit."""

from collections.abc import Collection, Sequence

import numpy as np

from appraisal.base.errors import Remarks
from appraisal.base.quantities import (
    DURATIONS,
    MINUTES_SECONDS,
    PERCENT,
    TWO_PARTS,
    Quantity,
    comparable,
    unit_words,
)
from appraisal.ingest.tables.numbers import Numbers


def one_unit(subject: str, units: Collection[str], remarks: Remarks) -> str:
    named = max(units, key=bool, default="")
    if odd := [each for each in units if not comparable(each, named)]:
        remarks.problems.append(
            f"{subject} differ: one has {unit_words(named)}, and another {unit_words(odd[0])}. "
            "Write them all alike."
        )
    return named


def check_sizes(subject: str, parts: Sequence[Numbers], remarks: Remarks) -> None:
    """Beside a column in 万, another may have left the 万 out."""
    filled = [each for each in parts if np.nan_to_num(each.values).any()]
    sizes = [float(np.nanmax(np.abs(each.values))) for each in filled]
    if len({each.power for each in filled}) > 1 and max(sizes) > 100 * min(sizes):
        remarks.problems.append(
            f"{subject} differ: one goes up to {max(sizes):,.0f}, and another only to "
            f"{min(sizes):g}. Write them all alike."
        )


def check_written(
    subject: str, written: Sequence[Quantity], cells: Numbers, remarks: Remarks
) -> None:
    """For numbers in the config. A percentage may be given without its sign."""
    known = np.abs(cells.values[~np.isnan(cells.values)])
    if not len(known):
        return
    remedy = "Write them as the cells are written."
    for each in written:
        low, high = known.min(), known.max()
        if each.point < low / 10 and low <= each.comma <= high:
            remarks.problems.append(
                f"config.yaml, {subject}: a point there marks decimals, so the config has "
                f"{each.point:g}. If {each.comma:g} is meant, write it so."
            )
        if (
            not comparable(each.unit, cells.unit)
            and (each.unit, cells.unit) != (TWO_PARTS, MINUTES_SECONDS)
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
