"""Ingesting and checking 100,000 rows of 30 columns, all of them used, beside the bare readers."""

import csv
import io
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from python_calamine import CalamineWorkbook
from timing import heading, interleaved, row

from appraisal.config import Config
from appraisal.ingest.files import read_files
from appraisal.ingest.quarter import ingest

ROWS = 100_000
WORDS = ["poor", "fair", "good", "excellent"]


def table() -> tuple[pd.DataFrame, dict[str, object]]:
    chance, numbers = np.random.default_rng(0), range(ROWS)
    details = {
        "id": [f"E{n:06}" for n in numbers],
        "name": [f"Person {n}" for n in numbers],
        "email": [f"e{n}@example.org" for n in numbers],
        "department": [f"Department {n % 40}" for n in numbers],
        "manager": [f"Manager {n // 10}" for n in numbers],
        "rating": chance.choice(list("ABC"), ROWS),
    }
    figures = {f"amount {n}": chance.normal(500, 90, ROWS).round(2) for n in range(10)}
    figures |= {f"count {n}": chance.integers(9, size=ROWS) for n in range(9)}
    words = {f"skill {n}": chance.choice(WORDS, ROWS) for n in range(5)}
    settings = {
        "organisation": "Example",
        "period": "2026Q4",
        "columns": {role: role for role in details},
        "grades": list("CBA"),
        "indicators": {name: {} for name in figures} | {name: {"levels": WORDS} for name in words},
    }
    return pd.DataFrame(details | figures | words), settings


def main(folder: Path) -> None:
    frame, settings = table()
    frame.to_csv(folder / "staff.csv", index=False)
    frame.to_excel(folder / "staff.xlsx", index=False, engine="xlsxwriter")

    def ours(name: str) -> object:
        config = Config.model_validate(settings | {"input": name})
        return ingest(config, read_files(folder, config))

    def bare_csv() -> object:
        return list(csv.reader(io.StringIO((folder / "staff.csv").read_text("utf-8"))))

    def bare_xlsx() -> object:
        return (
            CalamineWorkbook.from_path(folder / "staff.xlsx")
            .get_sheet_by_index(0, load_merged_cells=False)
            .to_python()
        )

    heading("100,000 × 30", "Bare reader", "Its CPU s", "Ours", "Ratio")
    for name, readers in {
        "staff.csv": {
            "csv.reader": bare_csv,
            "pandas.read_csv": lambda: pd.read_csv(folder / "staff.csv"),
        },
        "staff.xlsx": {"python-calamine": bare_xlsx},
    }.items():
        times = interleaved({"ours": lambda name=name: ours(name), **readers}, 3)
        for reader in readers:
            row([name, reader, times[reader], times["ours"], times["ours"] / times[reader]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
