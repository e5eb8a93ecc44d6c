"""Whether letters' advice works and their reasons hold, on people whom the model has not seen.

python benchmarks/advice.py [--tables FOLDER]

FOLDER holds ESL.csv and LEV.csv. Each figure comes from a project with default settings, in which
the training rows are history and the others are the period's people.
"""

import argparse
import random
import runpy
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from companies import ROOT
from scipy.stats import kendalltau, norm
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from timing import heading, row

from appraisal.assess import scoring
from appraisal.base.project import Project
from appraisal.maths.dominance import meets
from appraisal.maths.smoothing import punished
from appraisal.pipeline.outcome import Outcome
from appraisal.pipeline.plan import Plan
from appraisal.records.assessment import Assessment

COMPANY = runpy.run_path(str(ROOT / "scripts" / "make_company.py"))
PER_UNIT = (1 / 41_000, 1 / 0.45, -1 / 2.1, 1 / 0.8, 1 / 0.7)  # performance, for each indicator
TRUTHS = {
    "Simulated, results add up": COMPANY["merit"],
    "Simulated, the weaker of two counts": lambda did: min(did[:2]) + 0.45,
}
FIGURES = (
    "Advice earns the grade, %", "Given to, % of those below the top", "Given a reason, %",
    "Rate in the letter less held-out, points", "The rule's own rate less held-out",
    "Improving could lower the tree's grade, %",
)  # fmt: skip
Judge = Callable[[int, Assessment], float]  # the chance that someone's aims earn their grade


def outcome(known: pd.DataFrame, unseen: pd.DataFrame, settings: dict[str, object]) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        for name, frame in (("2026Q3", known), ("2026Q4", unseen)):
            frame.to_csv(f"{scratch}/{name}.csv", index_label="id")
        config = settings | {
            "organisation": "Example Ltd", "period": "2026Q4", "input": "2026Q4.csv",
            "history": ["2026Q3.csv"], "columns": {"id": "id", "rating": known.columns[-1]},
        }  # fmt: skip
        Path(scratch, "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
        found = Outcome.planned(Plan.of(Project(Path(scratch))))
        assert len(found.people) == len(unseen)
        return found


def figures(found: Outcome, judge: Judge) -> list[float]:
    people, model = list(found.assessments()), found.model["all"]
    grades, levels = np.array([p.grade for p in people]), np.array([p.levels for p in people]).T
    advised = [judge(n, p) for n, p in enumerate(people) if p.reaches is not None]
    told, own = [], []
    for person in (p for p in people if p.reason):
        reason, alike = person.reason, grades[meets(person.reason.conditions, levels)]
        compare = {"at least": np.greater_equal, "at most": np.less_equal, "exactly": np.equal}
        rate = compare[reason.relation](alike, reason.grade).mean()
        own.append(reason.support / reason.rows - rate)
        told.append((person.in_ten or 5) / 10 - rate)  # "most", where it gives no figure
    codes, sizes = scoring.tree_codes(model.scales, levels), [s.size for s in model.scales]
    return [
        100 * np.mean(advised),
        100 * len(advised) / (grades < len(found.config.grades) - 1).sum(),
        100 * len(told) / len(people),
        100 * np.mean(told),
        100 * np.mean(own),
        100 * punished(scoring.as_tree(model.used_tree), codes, sizes).mean(),
    ]


def simulated(truth: Callable[[list[float]], float], seed: int) -> list[float]:
    """200 people to learn from, and 1,000 who do just what their letters ask."""
    chance, size = random.Random(seed), 1_200
    did = [COMPANY["performance"](COMPANY["person"](n, chance)[1], chance) for n in range(size)]
    leniency = np.resize(np.repeat(COMPANY["LENIENCY"], COMPANY["TEAM_SIZE"]), size)
    rows = (COMPANY["quarter"](d, truth(d) + x, chance) for d, x in zip(did, leniency, strict=True))
    frame = pd.DataFrame(rows).drop(columns="Comment")
    example = yaml.safe_load((ROOT / "config.yaml").read_text("utf-8"))
    settings = {key: example[key] for key in ("grades", "indicators")}

    def judge(n: int, person: Assessment) -> float:
        improved = list(did[200 + n])
        for a, aim in person.steps:
            improved[a] += (aim - person.values[a]) * PER_UNIT[a]
        start = COMPANY["STARTS"][example["grades"][person.reaches]]
        return norm.sf(start, truth(improved) + leniency[200 + n], COMPANY["WHIM"])

    return figures(outcome(frame[:200], frame[200:], settings), judge)


def scheme(frame: pd.DataFrame) -> dict[str, object]:
    grades = sorted(set(frame.iloc[:, -1].tolist()))
    return {"grades": grades, "indicators": {name: {} for name in frame.columns[:-1]}}


def halves(frame: pd.DataFrame, seed: int) -> list[float]:
    """The judge is scikit-learn's logistic regression for each grade, fitted on the unseen half."""
    shuffled, settings = frame.sample(frac=1, random_state=seed), scheme(frame)
    known, unseen = shuffled[: len(frame) // 2], shuffled[len(frame) // 2 :]
    values, ratings = unseen.to_numpy(float)[:, :-1], unseen.iloc[:, -1].to_numpy()
    judges = {
        n: LogisticRegression(C=10, max_iter=1_000).fit(values, ratings >= grade)
        for n, grade in enumerate(settings["grades"])
        if ratings.min() < grade <= ratings.max()
    }

    def judge(n: int, person: Assessment) -> float:
        if person.reaches not in judges:  # nobody there has the grade, or nobody has less
            return float(settings["grades"][person.reaches] <= ratings.min())
        improved = [dict(person.steps).get(a, value) for a, value in enumerate(values[n])]
        return judges[person.reaches].predict_proba([improved])[0, 1]

    found = outcome(known, unseen, settings)
    return [*figures(found, judge), kendalltau(found.people["score"], ratings).statistic]


def tree_error(frame: pd.DataFrame, seed: int) -> float:
    errors = []
    for known, unseen in KFold(10, shuffle=True, random_state=seed).split(frame):
        people = outcome(frame.iloc[known], frame.iloc[unseen], scheme(frame)).people
        errors += (people["by_tree"] - people["grade"]).abs().tolist()
    return np.mean(errors)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path)
    folder = parser.parse_args().tables
    heading("Mean of 40 splits", *FIGURES, "Kendall τ of the score", "Tree's error, 5 × 10-fold")
    for name, truth in TRUTHS.items():
        row([name, *np.mean([simulated(truth, seed) for seed in range(40)], axis=0), "", ""])
    for name in ("ESL", "LEV") if folder else ():
        table = pd.read_csv(folder / f"{name}.csv")
        means = np.mean([halves(table, seed) for seed in range(40)], axis=0)
        row([name, *means, np.mean([tree_error(table, seed) for seed in range(5)])])
