"""What is usual on each indicator, and how large and how round an aim for it should be."""

import math

import numpy as np
import pandas as pd

from appraisal.assess.scoring import signed
from appraisal.config.settings import Indicator
from appraisal.fit.training import Training
from appraisal.maths.table import Floats
from appraisal.records.model import SMALLEST_GROUP, Norms, Scale

_FINEST = 6  # decimal places


def fit_norms(training: Training, period: pd.DataFrame) -> list[Norms]:
    scales, found = training.scales, []
    now = signed(scales, period)
    rated = signed(scales, training.values) if len(training.grades) else now[:, :0]
    for scale, own, past in zip(scales, now, rated, strict=True):
        both = _known(past) if len(_known(past)) >= SMALLEST_GROUP else _known(own)
        spread, grain, best = _stride(scale, training.scheme.indicators[scale.indicator], both)
        medians = (_median(past[training.grades == g]) for g in range(len(training.grade_names)))
        typical = [
            None if m is None or not grain else on_grain(m + 0.49 * grain, grain) for m in medians
        ]
        found.append(Norms(_median(own), typical, spread, grain, best))
    return found


def _known(values: Floats) -> Floats:
    known: Floats = values[~np.isnan(values)]
    return known


def _median(values: Floats) -> float | None:
    known = _known(values)
    return round(float(np.median(known)), 9) if len(known) >= SMALLEST_GROUP else None


def _stride(scale: Scale, indicator: Indicator, values: Floats) -> tuple[float, float, float]:
    """The spread, grain and best. Under five people, they come from the stated scale alone."""
    spread, best = _stated(scale, indicator)
    is_group = len(values) >= SMALLEST_GROUP
    if is_group:
        ends = np.quantile(values, [0.01, 0.99], method="nearest")
        spread, best = float(values.clip(*ends).std()) or spread, max(best, ends[1])
    if not scale.scored or not spread:
        return 0, 0, 0
    power = 10.0 ** math.floor(math.log10(spread / 5))
    grain = 5 * power if 25 * power <= spread else power
    finest = 1.0 if scale.kind == "levels" else _resolution(values, is_group)
    if finest and not math.isclose(grain / finest, max(round(grain / finest), 1)):
        grain = finest
    if not is_group and scale.cuts and scale.sign < 0 and not scale.attainment:
        best += grain  # the best level lies under its cut
    if indicator.cap and scale.sign > 0:
        best = min(best, indicator.cap * (indicator.out_of or 100) / 100)
    return float(f"{max(spread, 0.7 * grain):.6g}"), round(grain, 12), on_grain(best, grain)


def _stated(scale: Scale, indicator: Indicator) -> tuple[float, float]:
    if scale.kind == "levels":
        return 1, scale.size - 1
    if scale.attainment:
        return 10, scale.sign * 100 + 10
    if indicator.out_of and scale.sign > 0:
        return indicator.out_of / 10, indicator.out_of
    if scale.relative or not scale.cuts:
        return 0, -math.inf
    gap = np.diff(scale.cuts).mean() if len(scale.cuts) > 1 else abs(scale.cuts[0]) / 4
    return float(gap), max(scale.sign * cut for cut in scale.cuts)


def _resolution(values: Floats, is_group: bool) -> float:
    """The largest step that all the values are multiples of, such as 0.5 or 10; or 0."""
    for places in range(_FINEST + 1):
        scaled = values * 10**places
        if np.abs(scaled).max(initial=0) < 1e15 and np.allclose(scaled, scaled.round(), 0, 1e-6):
            common = int(np.gcd.reduce(scaled.round().astype(np.int64))) if is_group else 1
            return float(common / 10**places)
    return 0


def on_grain(value: float, grain: float) -> float:
    """Rounded down."""
    return float(f"{math.floor(value / grain + 1e-9) * grain:.14g}")
