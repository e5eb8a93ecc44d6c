"""A project's folder: where everything in it lives, and who may write there."""

import fcntl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from appraisal.base.errors import Failure
from appraisal.base.storage import keep_private

CONFIG = "config.yaml"


@dataclass(frozen=True)
class Project:
    root: Path

    @property
    def config_file(self) -> Path:
        return self.root / CONFIG

    @property
    def archive(self) -> Path:
        return self.root / "archive"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def cache(self) -> Path:
        return self.root / ".appraisal"

    @property
    def logs(self) -> Path:
        return self.cache / "logs"

    @property
    def workflow_log(self) -> Path:
        return self.cache / "snakemake.log"

    def work(self, period: str) -> Path:
        return self.cache / "periods" / period

    def file(self, path: str) -> Path:
        """A file as the config names it."""
        return self.root / Path(path).expanduser()

    @contextmanager
    def lock(self, say: Callable[[str], object]) -> Iterator[None]:
        """One writing command at a time. The system frees the lock however its holder ends."""
        with self._open("command.lock") as command:
            if not _taken(command):
                raise Failure(
                    "Another command is already running in this project. Wait for it to end, and "
                    "try again."
                )
            with self._open("jobs.lock") as jobs:
                if not _taken(jobs):
                    say("Waiting for the jobs of an interrupted run to end.")
                    fcntl.flock(jobs, fcntl.LOCK_EX)
            yield

    @contextmanager
    def job_lock(self, alone: bool) -> Iterator[None]:
        """A job can outlive a killed command, so it holds a lock of its own."""
        with self._open("jobs.lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
            yield

    def _open(self, name: str) -> IO[bytes]:
        keep_private()
        self.cache.mkdir(exist_ok=True)
        return (self.cache / name).open("a+b")


def _taken(lock: IO[bytes]) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
