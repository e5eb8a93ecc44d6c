"""Runs one rule's step, and tells the waiting command of its progress and its problems."""

import gc
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from appraisal.errors import Failure, InputError, from_system
from appraisal.pipeline.locks import as_job
from appraisal.pipeline.plan import CACHE, Plan
from appraisal.store import keep_private, parse

LOGS = CACHE / "logs"

_log = LOGS / "plan.log"


def run_job(snakemake: Any, step: Callable[..., None]) -> None:
    """Call `step` with the plan, and with the rule's inputs, outputs and wildcards by name."""
    global _log
    keep_private()
    gc.set_threshold(50_000)  # caches hold most objects, and scanning them often frees nothing
    _log = Path(snakemake.log[0])
    arguments: dict[str, Any] = {name: int(value) for name, value in snakemake.wildcards.items()}
    for name, value in (*snakemake.input.items(), *snakemake.output.items()):
        arguments[name] = Path(value) if isinstance(value, str) else list(map(Path, value))
    try:
        with as_job(alone=snakemake.rule == "publish"):
            tell(step=snakemake.rule)
            step(parse(snakemake.params.plan.encode(), Plan), **arguments)
    except (Failure, OSError) as error:
        failure = from_system(error) if isinstance(error, OSError) else error
        record_failure(failure)
        sys.exit(failure.exit_code)


def tell(**event: Any) -> None:
    _log.parent.mkdir(parents=True, exist_ok=True)
    with _log.open("a") as log:
        log.write(json.dumps(event) + "\n")


def record_failure(failure: Failure) -> None:
    print(failure, file=sys.stderr)
    with suppress(OSError):  # the disk may be full
        tell(problems=failure.args, bad_input=isinstance(failure, InputError))


def events() -> Iterator[dict[str, Any]]:
    """What each job of the current run has told so far, with later values over earlier ones."""
    with suppress(FileNotFoundError):  # a run that is starting clears the logs
        for _, path in sorted((path.stat().st_mtime_ns, path) for path in LOGS.glob("*.log")):
            lines = path.read_text().split("\n")[:-1]
            yield {key: value for line in lines for key, value in json.loads(line).items()}
