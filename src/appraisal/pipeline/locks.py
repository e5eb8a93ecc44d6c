"""One writing command at a time. The system frees these locks however their holder ends."""

import fcntl
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from appraisal.errors import Failure
from appraisal.pipeline.plan import CACHE
from appraisal.store import keep_private

_held: list[IO[bytes]] = []


def take_project() -> None:
    """Hold the project until this process ends."""
    if _held:
        return
    lock = _open("command.lock")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise Failure(
            "Another command is already running in this project. Wait for it to end, and try again."
        ) from None
    _held.append(lock)
    with _open("jobs.lock") as jobs:
        try:
            fcntl.flock(jobs, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print("Waiting for the jobs of an interrupted run to end.", file=sys.stderr)
            fcntl.flock(jobs, fcntl.LOCK_EX)


@contextmanager
def as_job(alone: bool = False) -> Iterator[None]:
    """A job can outlive a killed command, so it holds a lock of its own."""
    with _open("jobs.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
        yield


def _open(name: str) -> IO[bytes]:
    keep_private()
    CACHE.mkdir(exist_ok=True)
    return (CACHE / name).open("a+b")
