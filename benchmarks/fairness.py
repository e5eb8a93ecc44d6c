"""How often the report finds what is there, and what is not, in seeded simulations.

python benchmarks/fairness.py [FIRMS]

Each firm is the example company with 200 staff, and goes through a project with default settings.
"""

import random
import runpy
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

import yaml
from companies import ROOT, write_table
from timing import heading, row

from appraisal.base.project import Project
from appraisal.pipeline.outcome import Outcome
from appraisal.pipeline.plan import Plan
from appraisal.report.findings import Finding, Findings

COMPANY = runpy.run_path(str(ROOT / "scripts" / "make_company.py"))
STAFF, TEAM = 200, 6
# What is true of women, and of the first manager.
TRUTHS: dict[str, dict[str, float]] = {
    "No gap": {},
    "A gap that results explain": {"skill": -0.35},
    "Biased raters": {"bias": -0.2},
    "Bias hidden by better results": {"bias": -0.2, "skill": 0.2},
    "Bias at the lowest grade only": {"floor": 0.3},
    "Biased raters, and a worthless column that goes with gender": {"bias": -0.2, "proxy": 2},
    "A lenient manager of six": {"lean": 0.7},
    "A manager of twenty who ignores results": {"blind": 20},
}


def rated(
    chance: random.Random, skills: list[float], truth: dict[str, float], is_woman: bool, n: int
) -> dict[str, str]:
    did = COMPANY["performance"](skills, chance)
    regard = (
        COMPANY["merit"](did) + is_woman * truth.get("bias", 0) + (n < TEAM) * truth.get("lean", 0)
    )
    judged = (chance.gauss(0, 0.9) if n < truth.get("blind", 0) else regard) + chance.gauss(
        0, COMPANY["WHIM"]
    )
    starts = COMPANY["STARTS"]["B"] + is_woman * truth.get("floor", 0), COMPANY["STARTS"]["A"]
    found = COMPANY["quarter"](did, regard, chance) | {
        "Rating": "CBA"[sum(judged > each for each in starts)]
    }
    return found | {"Evenings": f"{10 - is_woman * truth.get('proxy', 0) + chance.gauss(0, 1):.1f}"}


def firm(truth: dict[str, float], seed: int) -> list[Finding]:
    chance, tables = random.Random(seed), {"2026Q3": [], "2026Q4": []}
    for n in range(STAFF):
        who, skills = COMPANY["person"](n, chance)
        is_woman, team = who["Gender"] == "Female", 0 if n < truth.get("blind", 0) else n // TEAM
        skills = [each + is_woman * truth.get("skill", 0) for each in skills]
        who |= {"Department": "Sales", "Manager": f"Manager {team}"}
        for rows in tables.values():
            rows.append(who | rated(chance, skills, truth, is_woman, n))
    config = yaml.safe_load((ROOT / "config.yaml").read_text("utf-8"))
    config["indicators"]["Evenings"] = {"weight": 5}
    with tempfile.TemporaryDirectory() as scratch:
        (data := Path(scratch, "data", "company")).mkdir(parents=True)
        for name, rows in tables.items():
            write_table(data / f"{name}.csv", rows)
        Path(scratch, "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False), "utf-8")
        return Findings(Outcome.planned(Plan.of(Project(Path(scratch)))).report).items


def is_first_manager(found: Finding) -> bool:
    return found.subject == "Manager 0"


MEASURES: dict[str, Callable[[Finding], bool]] = {
    "Bias is flagged, %": lambda e: e.kind == "fairness" and e.open,
    "A proxy is, %": lambda e: e.kind == "proxy",
    "That manager is, %": is_first_manager,
    "Another manager is, %": lambda e: e.subject.startswith("Manager") and not is_first_manager(e),
}

if __name__ == "__main__":
    firms = int(sys.argv[1]) if sys.argv[1:] else 200
    heading(f"Of {firms} firms", *MEASURES, "Listed for review, % of staff", "At most")
    with ProcessPoolExecutor() as pool:
        for name, truth in TRUTHS.items():
            runs = list(pool.map(partial(firm, truth), range(firms)))
            rates = [
                100 * mean(any(map(test, each)) for each in runs) for test in MEASURES.values()
            ]
            listed = [100 * sum(e.kind == "review" for e in each) / STAFF for each in runs]
            row([name, *map(float, rates), mean(listed), max(listed)])
