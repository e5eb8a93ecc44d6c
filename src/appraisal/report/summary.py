"""summary.html: one file that works offline. Long tables travel as data, and are drawn in part."""

from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from appraisal.base.errors import counted
from appraisal.base.software import TEMPLATES
from appraisal.base.text import width
from appraisal.report.analysis import analysis
from appraisal.report.drawing import place_nodes
from appraisal.report.findings import Report

# Worst to best. Orange against blue can be told apart with any kind of colour vision.
_PALETTE = np.array(
    [[217, 119, 34], [246, 196, 140], [205, 211, 219], [140, 184, 222], [37, 99, 160]]
)
_FIRST_ROWS = 15


def summary_html(report: Report) -> str:
    pages = Environment(
        loader=FileSystemLoader(TEMPLATES / "summary"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    pages.filters |= {"count": "{:,}".format, "percent": "{:.0%}".format, "fine": "{:.1%}".format}
    pages.filters |= {"clip": _clip, "width": width, "counted": counted}
    config = report.config
    tables = {
        "family": _grades_by(report, "family") if config.columns.family else None,
        "department": _grades_by(report, "department") if config.columns.department else None,
        "manager": _grades_by(report, "manager") if config.columns.manager else None,
        "review": _table(report.review, report.first_to_review),
        "not-assessed": _table(report.not_assessed),
        "overrides": _table(report.overrides),
    }
    return pages.get_template("page.html").render(
        report=report,
        config=config,
        organisation=config.local(config.organisation, "en"),
        colours=_colours(len(config.grades)),
        tables={name: table for name, table in tables.items() if table and table["rows"]},
        families=analysis(config, report.model)["families"],
        trees={name: place_nodes(m.tree, m.scales) for name, m in report.model.items() if m.tree},
    )


def _clip(text: str, room: int) -> str:
    if width(text) <= room:
        return text
    return next(text[:n] for n in range(room, -1, -1) if width(text[:n]) < room) + "…"


def _grades_by(report: Report, by: str) -> dict[str, Any]:
    counts = report.distribution(by)
    table = pd.DataFrame({"People": counts.sum(axis=1), "Grades": counts.to_numpy().tolist()})
    if by == "manager":
        table = table.join(report.raters.rename(columns=str.title))
        table["Verdict"] = table["Verdict"].fillna("")
        order = table["Lean"].abs() + 100 * (table["Verdict"] != "")
        table = table.loc[order.sort_values(ascending=False, kind="stable").index]
    return _table(table.rename(index={"": "(none)"}).rename_axis(by.title()).reset_index())


def _table(frame: pd.DataFrame, first: int = _FIRST_ROWS) -> dict[str, Any]:
    cells = frame.astype(object).where(frame.notna(), "")
    cells = cells.loc[:, (cells != "").any()]
    return {"columns": cells.columns.tolist(), "rows": cells.to_numpy().tolist(), "first": first}


def _colours(grades: int) -> list[tuple[str, str]]:
    """Each grade's colour, and that of text on it."""
    places = np.linspace(0, len(_PALETTE) - 1, grades)
    shades = np.array([np.interp(places, range(len(_PALETTE)), part) for part in _PALETTE.T]).T
    return [
        ("#" + bytes(shade.round().astype(int).tolist()).hex(), "#fff" if shade[0] < 70 else "#111")
        for shade in shades
    ]
