"""A project's folder: where everything in it lives, and who may write there."""

import fcntl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from appraisal.base import access
from appraisal.base.errors import Failure

CONFIG = "config.yaml"


@dataclass(frozen=True)
class Project:
    root: Path
    earlier: Path | None = None  # an earlier period's settings, when a command goes back to it

    @property
    def config_file(self) -> Path:
        return self.earlier or self.root / CONFIG

    @property
    def present(self) -> Project:
        return Project(self.root)

    @property
    def periods(self) -> Path:
        return self.root / "periods"

    def settings_of(self, period: str) -> Path:
        """Where a period's config is kept once the next has begun."""
        return self.periods / f"{period}.yaml"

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

    def guards(self, path: Path) -> bool:
        """Whether it is where only the product's own outputs go."""
        folders = (self.archive, self.reports, self.cache)
        return any(path.resolve().is_relative_to(each.resolve()) for each in folders)

    @contextmanager
    def lock(self, say: Callable[[str], object], shared: bool) -> Iterator[None]:
        """One writing command at a time. The system frees the lock however its holder ends."""
        access.restrict(shared)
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
            self._share(shared)
            yield

    def _share(self, shared: bool) -> None:
        """Brings what is there already into line with the setting."""
        group = self.root.stat().st_gid if shared else None
        made = (self.cache, self.root / ".snakemake", self.reports, self.archive, self.periods)
        for folder in made:
            if folder.is_dir() and access.is_shared(folder) != shared:
                access.set_access(access.everything_in(folder), group)
        if shared:
            access.set_access([self.root / CONFIG, self.root], group)

    @contextmanager
    def job_lock(self, alone: bool) -> Iterator[None]:
        """A job can outlive a killed command, so it holds a lock of its own."""
        with self._open("jobs.lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
            yield

    def _open(self, name: str) -> IO[bytes]:
        self.cache.mkdir(exist_ok=True)
        return (self.cache / name).open("a+b")


def _taken(lock: IO[bytes]) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
