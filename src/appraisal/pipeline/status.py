"""How far each job of the current run has got. It is in files, for jobs on other machines."""

import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from appraisal.base.errors import counted
from appraisal.base.project import Project
from appraisal.base.storage import as_json, load, write


@dataclass
class Status:
    step: str
    done: int = 0  # these three count letters
    total: int = 0
    rendered: int = 0
    slow: dict[str, int] = field(default_factory=dict)  # how many were laid out whole, by why
    closing: str = ""
    problems: list[str] = field(default_factory=list)
    bad_input: bool = False

    def post(self, project: Project, job: str) -> None:
        with suppress(OSError):  # the disk may be full, and the job then says so itself
            write(_folder(project) / f"{job}.json", as_json(self), durable=False)


def slow_letters(reasons: Counter[str]) -> list[str]:
    return [
        f"Note: {counted(n, 'letter')} took the slow way, because {why}. Only the time differs."
        for why, n in reasons.most_common()
    ]


def statuses(project: Project) -> list[Status]:
    """Oldest first."""
    with suppress(FileNotFoundError):  # a run that is starting clears them
        found = sorted(_folder(project).glob("*.json"), key=lambda path: path.stat().st_mtime_ns)
        return [load(path, Status) for path in found]
    return []


def clear_statuses(project: Project) -> None:
    shutil.rmtree(_folder(project), ignore_errors=True)


def _folder(project: Project) -> Path:
    return project.cache / "status"
