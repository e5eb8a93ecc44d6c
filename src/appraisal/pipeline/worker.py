"""Runs jobs in a process of their own, one after another, which gives them a core.

A worker may be started early. It then loads its libraries while other jobs run, and ends by itself
if no job comes.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from importlib import import_module

from appraisal.base.errors import Failure
from appraisal.pipeline.jobs import Job


class Worker:
    def __init__(self, *modules: str) -> None:
        # -P keeps the project's folder, which may hold anything, off the path of modules.
        command = [sys.executable, "-P", "-m", __name__, *modules]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def run(self, job: Job) -> Failure | None:
        """It then waits for another."""
        assert self.process.stdin and self.process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump(job, self.process.stdin)
            self.process.stdin.flush()
            failure: Failure | None = pickle.load(self.process.stdout)
            return failure
        if (code := self.process.wait()) == -signal.SIGINT:
            return job.failed(Failure(f"The step {job.step} was interrupted."))
        return job.failed(
            Failure(
                f"The step {job.step} was stopped with the code {code}, perhaps for want of "
                f"memory. See {job.log}, and run the command again."
            )
        )

    def dismiss(self) -> None:
        self.process.kill()
        with suppress(OSError):
            self.process.communicate()


def _serve(modules: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    answer = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    for module in modules:
        with suppress(ImportError, OSError):  # the job meets this again, and reports it
            import_module(module)
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError):  # the run was killed
        while job := pickle.load(sys.stdin.buffer):
            with suppress(OSError), job.log.open("ab") as log:
                for stream in (1, 2):
                    os.dup2(log.fileno(), stream)
            answer.write(pickle.dumps(job.run()))
            answer.flush()
            del job
            gc.collect()
    os._exit(0)  # tidying millions of objects would only keep the run waiting


if __name__ == "__main__":
    _serve(sys.argv[1:])
