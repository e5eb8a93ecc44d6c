"""What the Snakefile needs to know: the plan, the shards, and the file that ends the run."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from appraisal.errors import Failure, InputError
from appraisal.pipeline.jobs import LOGS, record_failure
from appraisal.pipeline.locks import take_project
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import intact_receipt, receipt_path
from appraisal.store import keep_private
from appraisal.system import require_renderer

# Nobody has been counted when the jobs are planned, so shards go by the input's size: about 100
# bytes a person. A local shard must repay a second of start-up, and a cluster's half a minute.
_LOCAL_SHARD_BYTES = 4_000
_CLUSTER_SHARD_BYTES = 2_000_000


@dataclass(frozen=True)
class Wiring:
    plan: Plan
    shards: int  # 0 for a run without letters

    @property
    def receipt(self) -> Path:
        return receipt_path(self.plan, self.shards > 0)


def wire(overrides: Mapping[str, Any], workflow: Any) -> Wiring:
    """`overrides` are Snakemake's `--config` values: settings, letters, refit, cluster, shards."""
    keep_private()
    try:
        if workflow.is_main_process:
            take_project()
            shutil.rmtree(LOGS, ignore_errors=True)
            _hide(Path(".snakemake"))
        return _wire(dict(overrides), workflow)
    except Failure as failure:
        record_failure(failure)
        sys.exit(failure.exit_code)


def _wire(settings: dict[str, Any], workflow: Any) -> Wiring:
    letters, refit = _switch(settings, "letters", True), _switch(settings, "refit", False)
    cluster, shards = _switch(settings, "cluster", False), settings.pop("shards", None)
    if shards is not None and (not isinstance(shards, int) or shards < 1):
        raise InputError("`shards` must be a whole number above 0.")
    plan = Plan.of(settings, refit)
    # Letters that are up to date stay, even where none were asked for.
    letters = letters or intact_receipt(plan) is not None
    if workflow.is_main_process and not intact_receipt(plan, letters):
        receipt_path(plan, letters).unlink(missing_ok=True)
    if not letters:
        return Wiring(plan, 0)
    require_renderer()
    size = Path(plan.config.input[0].path).expanduser().stat().st_size
    if cluster:
        return Wiring(plan, shards or 1 + size // _CLUSTER_SHARD_BYTES)
    cores = workflow.resource_settings.cores or 1
    return Wiring(plan, shards or min(cores, 1 + size // _LOCAL_SHARD_BYTES))


def own_environment(wildcards: object) -> None:
    """No rule has a conda environment: the plan records the versions of the one it is made in."""


def _switch(settings: dict[str, Any], name: str, default: bool) -> bool:
    value = str(settings.pop(name, default)).lower()
    if value not in ("true", "false"):
        raise InputError(f"`{name}` must be true or false.")
    return value == "true"


def _hide(folder: Path) -> None:
    """Snakemake makes its folder and its log before it reads the Snakefile."""
    for path in [folder, *folder.glob("*"), *folder.glob("log/*")] if folder.is_dir() else []:
        if (found := path.lstat()).st_mode & 0o077 and found.st_uid == os.geteuid():
            path.chmod(found.st_mode & 0o700)
