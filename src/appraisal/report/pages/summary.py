"""summary.html, in which the meeting works. People travel as data, and are drawn in part."""

from pathlib import PurePath
from typing import Any

import numpy as np

from appraisal.base.storage import as_json, digest
from appraisal.report.decisions import decision_rows
from appraisal.report.distribution import allowed
from appraisal.report.findings import REVIEW, Findings
from appraisal.report.pages.people import people_data
from appraisal.report.pages.rendering import render
from appraisal.report.pages.tree import outline
from appraisal.report.period import Report
from appraisal.report.weights import adoption, weights_table


def summary_html(findings: Findings) -> str:
    """Without the cards."""
    report, data = findings.report, _data(findings)
    return render(
        "summary.html",
        report.config,
        report.words,
        report=report,
        findings=findings,
        data=data | {"run": digest(as_json(data))[:16]},
        weights={family: weights_table(report, family) for family in report.model},
        adoption=adoption(report),
        trees={
            k: outline(m.tree, m.scales, report.words) for k, m in report.model.items() if m.tree
        },
    )


def _allowed(report: Report, people: dict[str, Any]) -> dict[str, list[list[int]]]:
    """For each of the page's groups, the guideline in whole people."""
    rows = report.graded.index
    groups = {"everyone": np.array([len(rows)])} | {
        key: np.bincount(np.array(people[key]["of"])[rows], minlength=len(people[key]["names"]))
        for key in ("department", "family")
    }
    return {key: allowed(report.guideline, sizes).tolist() for key, sizes in groups.items()}


def _data(findings: Findings) -> dict[str, Any]:
    report, config = findings.report, findings.config
    table = config.overrides  # which the download can replace, if it is a plain CSV file
    is_plain = table and table.path.lower().endswith(".csv") and not (table.encoding or table.id)
    path = table.path if table and is_plain else ""
    rows = iter(report.review.index.tolist())
    return {
        "period": config.period,
        "file": PurePath(path).name or f"overrides-{config.period}.csv",
        "namedAs": path,
        "grades": config.grades,
        "guideline": report.guideline.tolist(),
        "project": digest(as_json(config.organisation))[:8],
        "people": (people := people_data(report)),
        "allowed": _allowed(report, people) if len(report.guideline) else {},
        "earlier": [
            {"name": each.name, "isFinal": each.is_final, "grades": each.grades}
            for each in report.earlier
            if max(each.grades) >= 0
        ],
        "findings": [
            {
                **vars(each), "key": each.key,
                "row": next(rows) if each.kind == REVIEW else None,
            }
            for each in findings.items
        ],
        "leans": report.leans.to_dict("index"),
        "decisions": [each._asdict() for each in decision_rows(report)],
        "words": {english: forms[0] for english, forms in report.words.catalogue.forms.items()},
    }  # fmt: skip
