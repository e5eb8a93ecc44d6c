"""One row for each person who was read."""

import csv
import io
import re

import numpy as np
import pandas as pd

from appraisal.config.settings import Config
from appraisal.ingest.tables.grid import Objects

# A spreadsheet that expects another separator starts a new cell after `;` or a tab.
_FORMULA = re.compile(r"(^|[;\t])(?=[\s\"]*[=+\-@＝＋－＠])")


def grade_names(config: Config, grades: "pd.Series[int]") -> Objects:
    return np.array([*config.grades, ""], object)[grades.to_numpy()]


def results(config: Config, people: pd.DataFrame) -> pd.DataFrame:
    """`people` is what `assess.grade_people` gives."""
    return people[["id", "name", "family", "status"]].assign(
        grade=grade_names(config, people["grade"]),
        grade_source=people["grade_source"],
        score=(people["score"] / 10).where(people["score"] >= 0),
        computed_grade=grade_names(config, people["computed"]),
        tree_grade=grade_names(config, people["by_tree"]),
        original_grade=grade_names(config, people["original"]),
        department=people["department"],
        manager=people["manager"],
        letter=people["letter"],
    )


def results_csv(config: Config, people: pd.DataFrame) -> bytes:
    table, text = results(config, people), io.StringIO()
    columns = []
    for name, column in table.items():
        values = column.tolist()
        if name == "score":
            columns.append(["" if pd.isna(score) else f"{score:.1f}" for score in values])
        else:
            safe = {value: _FORMULA.sub(r"\1'", value) for value in set(values)}
            columns.append([safe[value] for value in values])
    csv.writer(text, lineterminator="\n").writerows([table.columns, *zip(*columns, strict=True)])
    return text.getvalue().encode()
