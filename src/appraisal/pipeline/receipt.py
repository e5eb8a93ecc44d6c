"""The record that a plan's outputs were published, and whether they are still as they were left."""

import os
from dataclasses import dataclass
from pathlib import Path

from appraisal.pipeline.plan import Plan
from appraisal.store import fingerprint, load

LETTERS = "letters"
REPORT_FILES = ("analysis.json", "results.csv", "results.xlsx", "summary.html")
EVIDENCE = ("roster.json", "cells.json", "model.json", "assessments.jsonl", "fairness.json")
EDITIONS = "letters.json"


@dataclass(frozen=True)
class Receipt:
    signature: str
    closing: str  # what was written where


def receipt_path(plan: Plan, letters: bool = True) -> Path:
    return (plan.printing if letters else plan.work) / "receipt.json"


def intact_receipt(plan: Plan, letters: bool = True) -> Receipt | None:
    needed = [receipt_path(plan, letters), *(plan.work / name for name in EVIDENCE + REPORT_FILES)]
    if not all(map(Path.exists, needed + [plan.printing / EDITIONS] * letters)):
        return None
    receipt = load(needed[0], Receipt)
    return receipt if receipt.signature == signature(plan.published) else None


def signature(folder: Path) -> str:
    """Names, sizes and times. Approval, which can afford to, compares the contents as well."""
    try:
        found = {name: (folder / name).stat() for name in REPORT_FILES}
        if (folder / LETTERS).exists():
            found |= {f"/{entry.name}": entry.stat() for entry in os.scandir(folder / LETTERS)}
    except OSError:
        return ""
    return fingerprint(sorted((name, s.st_size, s.st_mtime_ns) for name, s in found.items()))
