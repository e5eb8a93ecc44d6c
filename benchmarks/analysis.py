"""Reducts, rules and ID3 on one core, beside their peers.

python benchmarks/analysis.py [--tables FOLDER] [--reference FILE]

FOLDER holds UCI tables as CSV. FILE is a Python module with `all_reducts(X, y)`. Weka is timed
where Debian's `weka` and a JDK are installed.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import resource
import runpy
import subprocess
import tempfile
import warnings
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier
from timing import heading, interleaved, row

import appraisal
from appraisal.maths.rules import minimal_rules
from appraisal.maths.table import encode

WEKA = Path("/usr/share/java/weka.jar")


def synthetic(rows: int) -> pd.DataFrame:
    """Twenty columns of five levels, and a noisy grade that follows five of them."""
    chance = np.random.default_rng(rows)
    levels = chance.integers(5, size=(rows, 20))
    merit = levels[:, :5] @ [3, 2, 2, 1, 1] + chance.normal(0, 2, rows)
    return pd.DataFrame(levels).assign(grade=np.digitize(merit, [11, 16, 20, 25]))


def reducts(tables: dict[str, pd.DataFrame], reference: Path | None) -> None:
    heading("All reducts, CPU s", "Found", "appraisal.reducts", "Reference, given codes", "Ratio")
    peer = runpy.run_path(str(reference))["all_reducts"] if reference else None
    for name, frame in tables.items():
        contestants = {"ours": partial(appraisal.reducts, frame, frame.columns[-1])}
        found = contestants["ours"]()
        if peer and found.complete:
            codes = np.column_stack([pd.factorize(column)[0] for _, column in frame.items()])
            contestants["peer"] = partial(peer, codes[:, :-1].astype(np.uint8), codes[:, -1])
            assert len(contestants["peer"]()) == len(found)
        times = interleaved(contestants, 9 if found.complete else 1)
        against = [times["peer"], times["ours"] / times["peer"]] if "peer" in times else ["", ""]
        row([name, f"{len(found):,}" + ", stopped" * (not found.complete), times["ours"], *against])
    print(f"\nPeak memory so far: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


def rules(tables: dict[str, pd.DataFrame]) -> None:
    heading("All minimal rules", "Found", "CPU s")
    for name, frame in tables.items():
        work = partial(minimal_rules, encode(frame, frame.columns[-1])[0])
        found, complete = work()
        row(
            [name, f"{len(found):,}" + ", stopped" * (not complete), interleaved({"": work}, 1)[""]]
        )


def trees(frame: pd.DataFrame) -> None:
    peer = DecisionTreeClassifier(criterion="entropy", random_state=0)
    contestants = {
        "appraisal.id3": lambda: appraisal.id3(frame, "grade"),
        "scikit-learn": partial(peer.fit, frame.to_numpy(np.float32)[:, :-1], frame["grade"]),
    }
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        if WEKA.exists():
            ("v" + frame.astype(str)).to_csv(file.name, index=False)
            command = ["java", "-cp", WEKA, Path(__file__).with_name("WekaId3.java"), file.name]
            java = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
            )
            own: list[float] = []
            contestants["Weka"] = lambda: (
                java.stdin.write(b"\n") and own.append(float(java.stdout.readline()))
            )
        times = interleaved(contestants)
    if WEKA.exists():
        java.communicate()
        times["Weka"] = median(own[1:])
    heading("ID3, 100,000 × 20", "CPU s", "Times ours")
    for name, seconds in times.items():
        row([name, seconds, seconds / times["appraisal.id3"]])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path)
    parser.add_argument("--reference", type=Path)
    given = parser.parse_args()
    names = ["zoo", "mushroom", "kr-vs-kp", "nursery", "splice"] if given.tables else []
    public = {n: pd.read_csv(given.tables / f"{n}.csv", keep_default_na=False) for n in names}
    made = {f"{rows:,} × 20": synthetic(rows) for rows in (10_000, 100_000)}
    reducts(public | made, given.reference)
    rules(public)
    trees(made["100,000 × 20"])
