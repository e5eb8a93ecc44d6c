"""Runs Snakemake in this process, with its chatter in a log and a progress bar in its place."""

import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from tqdm import tqdm

from appraisal.errors import Failure, InputError
from appraisal.pipeline.jobs import events
from appraisal.pipeline.plan import CACHE
from appraisal.versions import BUNDLE

LOG = CACHE / "snakemake.log"
_USAGE = 2


def run_snakemake(cores: int | None, switches: list[str], extra: list[str]) -> None:
    """`switches` are `--config` values. Raises what the jobs reported, if any failed."""
    arguments = ["--snakefile", str(BUNDLE / "Snakefile"), *_with_config(extra, switches)]
    if cores or not any(each.startswith(("--cores", "-c", "--profile")) for each in extra):
        arguments += ["--cores", str(cores or _cores())]
    code: object = 0
    with _diverted() as terminal, _progress(terminal):
        from snakemake.cli import main

        try:
            main(arguments)
        except SystemExit as end:
            code = end.code
    if not code:
        return
    if failed := [each for each in events() if "problems" in each]:
        kind = InputError if all(each["bad_input"] for each in failed) else Failure
        raise kind(*dict.fromkeys(problem for each in failed for problem in each["problems"]))
    log = LOG.read_text(errors="replace")
    if code == _USAGE:
        raise InputError(log.strip().rpartition("\n")[2])
    cause = re.search(r"(?m)^\w+(Error|Exception): .+\n", log)
    raise Failure(
        f"{cause[0] if cause else ''}The run failed, and no output is partly written. Check that "
        f"the disk is not full, and see {LOG}."
    )


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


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
def _diverted() -> Iterator[IO[str]]:
    """Sends all that is written to standard error, by jobs too, to the log. Gives the real one."""
    sys.stderr.flush()
    with open(os.dup(2), "w") as terminal, LOG.open("w") as log:
        os.dup2(log.fileno(), 2)
        try:
            yield terminal
        finally:
            with suppress(OSError):
                sys.stderr.flush()
            os.dup2(terminal.fileno(), 2)


@contextmanager
def _progress(terminal: IO[str]) -> Iterator[None]:
    finished = threading.Event()

    def follow() -> None:
        waiting = "{desc}… {elapsed}"
        with tqdm(
            desc="starting", unit=" letters", file=terminal, leave=False, bar_format=waiting
        ) as bar:
            while not finished.wait(0.2):
                told = list(events())
                if shards := [each for each in told if "total" in each]:
                    bar.total, bar.bar_format = shards[0]["total"], None
                    bar.update(sum(each["done"] for each in shards) - bar.n)
                bar.set_description_str(told[-1].get("step", "") if told else "starting")

    follower = threading.Thread(target=follow if terminal.isatty() else None, daemon=True)
    follower.start()
    try:
        yield
    finally:
        finished.set()
        follower.join()
