"""One run of one rule: its lock, its key, its log, and what it tells the waiting command."""

import gc
import shutil
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from appraisal.base.errors import Failure, InputError, as_failure
from appraisal.pipeline.keys import vouch
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.status import Status
lazy from appraisal.pipeline import steps

_BETWEEN_COUNTS = 0.25  # seconds; replacing a file makes the disk catch up


@dataclass
class Job:
    plan: Plan
    step: str  # the function in `steps`
    inputs: dict[str, Path]
    lists: dict[str, list[Path]]  # the inputs that are several files
    outputs: dict[str, Path]
    wildcards: dict[str, int]
    key: Path | None
    log: Path
    status: Status = field(init=False)
    next_count: float = field(init=False, default=0)

    def __post_init__(self) -> None:
        self.status = Status(self.step)

    def tell(self, **news: Any) -> None:
        self.status = replace(self.status, **news)
        self.status.post(self.plan.project, self.log.stem)

    def count(self, done: int, total: int) -> None:
        if (now := time.monotonic()) >= self.next_count:
            self.next_count = now + _BETWEEN_COUNTS
            self.tell(done=done, total=total)

    def run(self) -> Failure | None:
        """The old key goes first and the new one comes last, so a key vouches for whole files."""
        gc.set_threshold(50_000)  # caches hold most objects, and scanning them frees little
        try:
            with self.plan.project.job_lock(alone=self.step == "publish"):
                self._note(f"{self.step} started.")
                self.tell()
                if self.key and self.key.parent.exists():
                    shutil.rmtree(self.key.parent)
                self._note(getattr(steps, self.step)(self, **self.outputs))
                if self.key and not self.key.exists():
                    vouch(self.key, list(self.outputs.values()))
                self._note(f"{self.step} finished.")
        except Exception as error:
            return self.failed(self._explained(error))
        return None

    def failed(self, failure: Failure) -> Failure:
        self.tell(problems=list(failure.args), bad_input=isinstance(failure, InputError))
        with suppress(OSError):  # the disk may be full
            self._note(f"{self.step} failed: {failure}")
        return failure

    def _explained(self, error: Exception) -> Failure:
        if isinstance(error, Failure | OSError | MemoryError):
            return as_failure(error)
        with suppress(OSError):
            self._note("".join(traceback.format_exception(error)))
        return Failure(f"The step {self.step} met a fault in appraisal: {error!r}. See {self.log}.")

    def _note(self, text: str) -> None:
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.writelines(f"{datetime.now():%F %T} {line}\n" for line in text.splitlines())
