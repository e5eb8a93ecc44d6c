"""Runs Snakemake in this process, with its chatter in a log."""

import os
import re
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import ClassVar

lazy from snakemake.cli import get_argument_parser, main

from appraisal.base.errors import Failure, InputError
from appraisal.base.project import Project
from appraisal.base.software import BUNDLE
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.status import clear_statuses, statuses

_USAGE = 2
_FULL_BYTES = 1 << 20
_ONLY_LOOKING = (
    "dryrun", "dag", "rulegraph", "filegraph", "d3dag", "report", "reporter", "lint", "summary",
    "detailed_summary", "list_rules", "list_target_rules", "list_changes", "list_untracked",
)  # fmt: skip


@dataclass
class Launch:
    """What the command and the Snakefile, which is read in the same process, tell each other."""

    plan: Plan | None = None  # which then need not be made twice
    holds_lock: bool = False
    failures: list[Failure] = field(default_factory=list)
    interrupted: bool = False

    _current: ClassVar[Launch | None] = None

    @classmethod
    def current(cls) -> Launch:
        return cls._current or Launch()

    def run(self, project: Project, arguments: list[str]) -> object:
        """Snakemake's exit code."""

        def interrupt(number: int, frame: FrameType | None) -> None:
            self.interrupted = True  # Snakemake takes the exception for one more failed run
            raise KeyboardInterrupt

        before, Launch._current = signal.signal(signal.SIGINT, interrupt), self
        try:
            with chdir(project.root):
                main(arguments)
        except SystemExit as end:
            return end.code
        finally:
            Launch._current = None
            signal.signal(signal.SIGINT, before)
        return 0


def arguments_for(
    cores: int | None, switches: list[str], slurm: bool, extra: list[str]
) -> list[str]:
    """`switches` are `--config` values, and `extra` the user's own arguments."""
    if any(each == "-d" or each.startswith("--directory") for each in extra):
        raise InputError("Go to the project's folder, rather than passing --directory.")
    extra = [*extra, "--profile", str(BUNDLE / "profiles" / "slurm")] if slurm else extra
    arguments = _with_config(extra, switches)
    if cores or not any(each.startswith(("--cores", "-c", "--profile")) for each in extra):
        arguments += ["--cores", str(cores or os.process_cpu_count() or 1)]
    return [*arguments, "--snakefile", str(BUNDLE / "Snakefile")]


def only_looks(arguments: list[str]) -> bool:
    """Whether Snakemake will describe the workflow, and run no job."""
    try:
        given = get_argument_parser().parse_args(arguments)
    except SystemExit as end:
        raise InputError("Correct the arguments after `--`.") if end.code else end from None
    return any(getattr(given, name, None) for name in _ONLY_LOOKING)


def look(project: Project, arguments: list[str]) -> None:
    launch = Launch()
    if code := launch.run(project, arguments):
        bad_input = code == _USAGE
        raise (InputError if bad_input else Failure)("Snakemake stopped, for the reason above.")


def run_workflow(project: Project, arguments: list[str], plan: Plan | None) -> None:
    """The caller holds the project's lock. Raises what the jobs reported, if any failed."""
    launch = Launch(plan, holds_lock=True)
    clear_statuses(project)
    with _diverted(project.workflow_log):
        code = launch.run(project, arguments)
    if launch.interrupted:
        raise KeyboardInterrupt
    if not code:
        return
    elsewhere = (
        (InputError if each.bad_input else Failure)(*each.problems)
        for each in statuses(project)
        if each.problems
    )
    if failures := launch.failures or list(elsewhere):
        kind = InputError if all(isinstance(each, InputError) for each in failures) else Failure
        raise kind(*dict.fromkeys(problem for each in failures for problem in each.args))
    if shutil.disk_usage(project.root).free < _FULL_BYTES:
        raise Failure("The disk is full. Free some space, and run the command again.")
    cause = re.search(
        r"(?m)^\w+(Error|Exception)\b.*\n(.*\n)?", project.workflow_log.read_text(errors="replace")
    )
    raise Failure(
        f"{cause[0] if cause else ''}The run failed, and no output is partly written. See "
        f"{project.workflow_log}."
    )


def _with_config(extra: list[str], switches: list[str]) -> list[str]:
    """Snakemake heeds only the last `--config`, so ours go into the user's."""
    extra = [
        part
        for each in extra
        for part in (each.split("=", 1) if each.startswith("--config=") else [each])
    ]
    at = max((i + 1 for i, each in enumerate(extra) if each in ("--config", "-C")), default=0)
    if at or not switches:
        return [*extra[:at], *switches, *extra[at:]]
    return [*extra, "--config", *switches]


@contextmanager
def _diverted(path: Path) -> Iterator[None]:
    """Sends all that is written to standard error, by jobs too, to the log."""
    sys.stderr.flush()
    with open(os.dup(2), "w") as terminal, path.open("w") as log:
        os.dup2(log.fileno(), 2)
        try:
            yield
        finally:
            with suppress(OSError):
                sys.stderr.flush()
            os.dup2(terminal.fileno(), 2)
