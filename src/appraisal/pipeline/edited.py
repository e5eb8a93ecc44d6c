"""Outputs that someone has typed into. They move to a copy before a run replaces them."""

import zipfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from appraisal.base.storage import file_digest, load, save, write
from appraisal.pipeline.plan import Plan
from appraisal.records.files import REPORT_FILES, TEAMS

_RECORD = "published.json"


def rescue(plan: Plan) -> list[str]:
    """Says where each edited output is kept. The new outputs are in the cache."""
    known, said = _known(plan), []
    for name in REPORT_FILES:
        path, new = plan.published / name, plan.work / name
        if not path.is_file() or file_digest(path) in (*known.get(name, []), file_digest(new)):
            continue
        if name in known or _looks_saved_again(path, new):
            said.append(f"{path} had been edited. Your version is now {_keep(plan, path)}.")
    # Should the swap be cut short, either set may be the one that is left.
    hashes = {k: [*known.get(k, [])[-1:], file_digest(plan.work / k)] for k in REPORT_FILES}
    if known:
        save(plan.work / _RECORD, known | hashes)
    return said


def record(plan: Plan, with_packs: bool) -> None:
    hashes = {name: [file_digest(plan.work / name)] for name in REPORT_FILES}
    save(plan.work / _RECORD, hashes | ({TEAMS: []} if with_packs else {}))


def has_packs(plan: Plan) -> bool:
    """Or else a folder of that name is the user's own."""
    return bool(plan.config.columns.manager_id) or TEAMS in _known(plan)


def _known(plan: Plan) -> dict[str, list[str]]:
    with suppress(OSError, ValueError):
        return load(plan.work / _RECORD, dict[str, list[str]])
    return {}


def _looks_saved_again(path: Path, new: Path) -> bool:
    """With no record of what was published, a spreadsheet's own marks show that it saved a file."""
    if path.suffix == ".csv":
        old, fresh = (each.read_bytes().partition(b"\n")[0] for each in (path, new))
        return not fresh.startswith(old)
    if path.suffix != ".xlsx":
        return False
    try:
        with zipfile.ZipFile(path) as one, zipfile.ZipFile(new) as other:
            return one.read("docProps/core.xml") != other.read("docProps/core.xml")
    except zipfile.BadZipFile, KeyError:
        return True


def _keep(plan: Plan, path: Path) -> Path:
    folder, data = plan.published.with_name(f"{plan.published.name} (edited)"), path.read_bytes()
    copies = (folder / (f"{path.stem} {n}{path.suffix}" if n > 1 else path.name) for n in count(1))
    copy = next(each for each in copies if not each.exists() or each.read_bytes() == data)
    write(copy, data)
    return copy
