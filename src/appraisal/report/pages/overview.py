"""The period for a works council or a board. No count in it is under five, or gives one that is.

So grades are given in runs of five people, and staff are divided up in one way alone.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from appraisal.records.model import SMALLEST_GROUP
from appraisal.report.fairness import Trait, boundaries, pool_small
from appraisal.report.findings import Findings
from appraisal.report.pages.rendering import render
from appraisal.report.period import Report
from appraisal.report.weights import weights_table

_MOST_UNITS, _MOST_FAMILIES = 40, 12


@dataclass(frozen=True)
class Run:
    """Of grades that are next to each other."""

    grades: list[str]
    people: int
    guideline: float | None


def overview_html(findings: Findings) -> str:
    report = findings.report
    graded, sizes = report.graded, report.graded["family"].value_counts(sort=False)
    changed = int((graded["grade_source"] == "override").sum())
    return render(
        "overview.html",
        report.config,
        report.words,
        findings=findings,
        people=len(graded) if len(graded) >= SMALLEST_GROUP else 0,
        changed=changed if min(changed, len(graded) - changed) >= SMALLEST_GROUP else 0,
        runs=_runs(report),
        units=_units(report),
        traits=[(each, _safe_boundary(each)) for each in report.fairness],
        has_leans=len(report.leans) >= SMALLEST_GROUP,
        stand_apart=(report.leans["verdict"] != "").any(),
        weights={
            family: weights_table(report, family)
            for family in sizes[sizes >= SMALLEST_GROUP].nlargest(_MOST_FAMILIES).index
        },
    )


def _runs(report: Report) -> list[Run]:
    names, shares = report.config.grades, report.guideline
    counts = np.bincount(report.graded["grade"], minlength=len(names))
    return [
        Run(
            names[low:end],
            int(counts[low:end].sum()),
            shares[low:end].sum() if len(shares) else None,
        )
        for end, low in pairwise([len(names), *boundaries(counts), 0])
    ]


def _units(report: Report) -> pd.DataFrame:
    """By department, or else by family: how many there are, and their mean grade from 1 up."""
    _, graded = report.words.gettext, report.graded
    units = graded["department" if report.config.columns.department else "family"]
    # Some systems name a unit after its head.
    names = {*report.people["manager"], *report.people["name"]} - {""}
    plain = {each: _without(each, names) for each in set(units)}
    pooled = pool_small(units.map(plain), _("All others"), _MOST_UNITS, report.words)
    table = (graded["grade"] + 1).groupby(pooled).agg(["size", "mean"])
    return table if len(table) > 1 else table[:0]


def _without(unit: str, names: set[str]) -> str:
    if not (found := [name for name in names if name in unit]):
        return unit
    pattern = "|".join(map(re.escape, sorted(found, key=lambda name: (-len(name), name))))
    return re.sub(r"[(（]\s*[)）]", "", re.sub(pattern, "", unit)).strip(" -–:,/")


def _safe_boundary(trait: Trait) -> int | None:
    """The place of one at which every group has five people on each side."""
    places = [*([trait.gap[1]] if trait.gap else []), *range(len(trait.boundaries))]
    for b in places:
        sides = [(g.rates[b].reached, g.people - g.rates[b].reached) for g in trait.groups]
        if min(map(min, sides)) >= SMALLEST_GROUP:
            return b
    return None
