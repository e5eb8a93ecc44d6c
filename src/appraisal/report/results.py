"""One row for each person who was read."""

import csv
import io
import re

import numpy as np
import pandas as pd

from appraisal.base.merging import FIELD
from appraisal.config.settings import Config
from appraisal.ingest.tables.grid import Objects

# A spreadsheet that expects another separator starts a new cell after `;` or a tab.
_FORMULA = re.compile(r"(^|[;\t])(?=[\s\"]*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")


def _safe(text: str) -> str:
    return _FORMULA.sub(r"\1'", text)


def as_cell(text: str) -> float | str:
    return float(text) if _NUMBER.fullmatch(text) else text


def grade_names(config: Config, grades: pd.Series[int]) -> Objects:
    return np.array([*config.grades, ""], object)[grades.to_numpy()]


def scores(people: pd.DataFrame) -> pd.Series[float]:
    if "shown_score" in people:
        return pd.to_numeric(people["shown_score"], errors="coerce").astype(np.float64)
    return (people["score"] / 10).where(people["score"] >= 0)


def results(config: Config, people: pd.DataFrame) -> pd.DataFrame:
    """`people` is what `assess.grade_people` gives."""
    grades = grade_names(config, people["grade"])
    table = people[["id", "name", "family", "status"]].assign(
        grade=grades,
        grade_source=people["grade_source"],
        score=scores(people),
        computed_grade=grade_names(config, people["computed"]),
        tree_grade=grade_names(config, people["by_tree"]),
        original_grade=grade_names(config, people["original"]),
        department=people["department"],
        manager=people["manager"],
        letter=people["letter"],
    )
    further = {
        name: people[name] for name in ("manager_id", "rater", "potential") if name in people
    }
    further |= {name: people[FIELD + name] for name in config.fields}
    for name, values in config.by_grade.items():
        further[name] = pd.Series([values.get(each, "") for each in grades], people.index, object)
    return pd.concat([table, pd.DataFrame(further, people.index)], axis=1)


def results_csv(config: Config, people: pd.DataFrame) -> bytes:
    table, text = results(config, people), io.StringIO()
    columns = []
    for name, column in table.items():
        values = column.tolist()
        if name == "score" and "shown_score" in people:
            columns.append(people["shown_score"].tolist())
        elif name in config.by_grade:  # the config's own values, of which -1 is no formula
            columns.append([each if _NUMBER.fullmatch(each) else _safe(each) for each in values])
        elif name == "score":
            columns.append(["" if pd.isna(score) else f"{score:.1f}" for score in values])
        else:
            safe = {value: _safe(value) for value in set(values)}
            columns.append([safe[value] for value in values])
    csv.writer(text, lineterminator="\n").writerows(
        [map(_safe, table.columns), *zip(*columns, strict=True)]
    )
    return text.getvalue().encode()
