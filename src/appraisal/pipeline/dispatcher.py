"""Runs the jobs that Snakemake starts: in its own process, or in workers."""

import shutil
import threading
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.logging import logger

from appraisal.base import access
from appraisal.base.errors import Failure, InputError, as_failure
from appraisal.base.system import require_renderer
from appraisal.pipeline.jobs import Job
from appraisal.pipeline.launch import Launch
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.status import clear_statuses
from appraisal.pipeline.worker import Worker

_IN_PROCESS_BYTES = 4_000_000  # below this, starting an interpreter takes longer than most steps
_PRINTING = ("letters", "packs", "overview")
_FOR_LETTERS = ("appraisal.pipeline.steps", "appraisal.letters.pdf.stacking")


class Dispatcher:
    """It holds the project's lock and the workers, from the first job to the last."""

    def __init__(self, plan: Plan, workflow: Any, launch: Launch, input_bytes: int) -> None:
        self.project, self.shared = plan.project, plan.shared
        self.workflow, self.launch = workflow, launch
        self.is_small = input_bytes < _IN_PROCESS_BYTES
        self.held, self.starting = ExitStack(), threading.Lock()
        self.started = not workflow.is_main_process
        self.workers: list[Worker] = []
        self.takes_turns, self.turn = False, threading.Lock()

    def require(self, path: str, log: str) -> None:
        Path(log).write_text(f"{path} was asked for.\n", "utf-8")
        if not Path(path).is_file():
            self.fail(InputError(f"There is no {path}. results.csv gives each letter's name."))

    def fail(self, failure: Failure) -> None:
        self.launch.failures.append(failure)
        raise WorkflowError(str(failure))

    def start(self) -> None:
        """Take the project, before the first job."""
        with self.starting:
            if self.started:
                return
            project, waiting = self.project, [e.rule.name for e in self.workflow.dag.needrun_jobs()]
            printing = waiting.count("letters")
            try:
                if not self.launch.holds_lock:
                    self.held.enter_context(project.lock(logger.warning, self.shared))
                if printing:
                    require_renderer()
            except (Failure, OSError) as error:
                self.fail(as_failure(error))
            self.started = True
            clear_statuses(project)
            # After a kill, Snakemake would put a deliverable's old copy back when a job fails.
            shutil.rmtree(".snakemake/backups", ignore_errors=True)
            self._hide()
            if self.workflow.local_exec:
                spare_cores = (self.workflow.resource_settings.cores or 1) - 1
                wanted = min(printing or waiting.count("overview"), spare_cores)
                self.workers = [Worker(*_FOR_LETTERS) for _ in range(wanted)]
                self.takes_turns = self.is_small and printing <= 1

    def finish(self) -> None:
        for worker in self.workers:
            worker.dismiss()
        self.workers = []
        self._hide()
        self.held.close()
        # Snakemake leaves a timer for its next look at the jobs, and would wait a second for it.
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()

    def run(self, job: Job) -> None:
        """Small steps share this process, and so load their libraries once."""
        self.start()
        if job.step in _PRINTING:
            # A few letters and the overview take turns, which is quicker than loading twice.
            with self.turn if self.takes_turns else nullcontext():
                failure = self._in_worker(job)
        else:
            failure = job.run() if self.is_small else self._in_worker(job)
        if failure:
            self.fail(failure)

    def _in_worker(self, job: Job) -> Failure | None:
        with self.starting:
            worker = self.workers.pop() if self.workers else Worker()
        failure = worker.run(job)
        if failure:
            worker.dismiss()
        else:  # its libraries are loaded, for the next
            self.workers.append(worker)
        return failure

    def _hide(self) -> None:
        """Snakemake makes its folder and its log before our umask, and its records ignore that."""
        folder = Path(".snakemake")
        if folder.is_dir():
            group = self.project.root.stat().st_gid if self.shared else None
            access.set_access([*folder.glob("*/*"), *folder.glob("*"), folder], group)
