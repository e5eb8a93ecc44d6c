"""The record that a plan's outputs were published, and whether they are still as they were left."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from appraisal.archive.frozen import check_scheme
from appraisal.archive.release import Release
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


def current_plan() -> Plan:
    """The plan for the files as they are now. It refits only if the published outputs did."""
    plan = Plan.of(refit=True)
    if not (release := plan.release()) or intact_receipt(plan) or intact_receipt(plan, False):
        return plan
    check_scheme(plan.config, release)
    return replace(plan, refit=False)


def is_released(plan: Plan, release: Release) -> bool:
    if release.approval.sources != plan.sources:
        return False
    return plan.frozen or (plan.work / "model.json").read_bytes() == release.read("model.json")


def signature(folder: Path) -> str:
    """Names, sizes and times. Approval, which can afford to, compares the contents as well."""
    try:
        found = {name: (folder / name).stat() for name in REPORT_FILES}
        if (folder / LETTERS).exists():
            found |= {f"/{entry.name}": entry.stat() for entry in os.scandir(folder / LETTERS)}
    except OSError:
        return ""
    return fingerprint(sorted((name, s.st_size, s.st_mtime_ns) for name, s in found.items()))
