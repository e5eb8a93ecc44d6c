"""What the Snakefile and its rules call as they are read. Nothing here writes."""

import sys
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.io import ancient, report
from snakemake.logging import logger

from appraisal.archive.ledger import ledger_path
from appraisal.archive.release import TAG_MANIFEST
from appraisal.base import access, process
from appraisal.base.errors import Failure, InputError, as_failure
from appraisal.base.project import Project
from appraisal.config.parts import Parts
from appraisal.ingest.files import matches
from appraisal.letters.design import Design
from appraisal.pipeline.dispatcher import Dispatcher
from appraisal.pipeline.jobs import Job
from appraisal.pipeline.keys import Key
from appraisal.pipeline.launch import Launch
from appraisal.pipeline.periods import in_period
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import cached_receipt, intact_receipt, last_receipt, receipt_path
from appraisal.records.files import ROSTER

# Nobody has been counted when the jobs are planned, so these go by the input's size: about 100
# bytes a person. A shard must repay its start-up: a second here, and half a minute on a cluster.
_LOCAL_SHARD_BYTES = 100_000
_EVENED_SHARD_BYTES = 1_000_000
_CLUSTER_SHARD_BYTES = 2_000_000

Later = Callable[[Any], Any]  # Snakemake calls one with the wildcards, as it builds the graph


def wire(config: Mapping[str, Any], workflow: Any) -> Wiring:
    """`config` holds only Snakemake's `--config` values, since its YAML would alter ours."""
    process.set_up()
    launch = Launch.current()
    try:
        return Wiring(dict(config), workflow, launch)
    except (Failure, OSError) as error:
        failure = as_failure(error)
        launch.failures.append(failure)
        logger.error(str(failure))
        sys.exit(failure.exit_code)


class Wiring:
    def __init__(self, settings: dict[str, Any], workflow: Any, launch: Launch) -> None:
        letters, refit = _switch(settings, "letters", True), _switch(settings, "refit", False)
        cluster, shards = _switch(settings, "cluster", False), settings.pop("shards", None)
        if shards is not None and (not isinstance(shards, int) or shards < 1):
            raise InputError("`shards` must be a whole number above 0.")
        reissue, earlier = _switch(settings, "reissue", False), settings.pop("earlier", None)
        self.workflow = workflow
        # Snakemake has gone to the project's folder, and paths that are relative survive a move.
        self.plan = plan = launch.plan or Plan.of(
            in_period(Project(Path()), earlier and str(earlier)), settings, refit, reissue
        )
        access.restrict(plan.shared)
        self.parts = Parts(plan.config)
        sizes = [self._size(each.path) for each in plan.config.sources]
        self.jobs = Dispatcher(plan, workflow, launch, sum(sizes))
        cores = workflow.resource_settings.cores or 1
        if cluster:
            self.shards = shards or 1 + sizes[0] // _CLUSTER_SHARD_BYTES
        else:
            # Where most letters are to be printed, further shards even out the cores' work.
            evened = min(4 * cores, sizes[0] // _EVENED_SHARD_BYTES) * (cores > 1)
            is_correction = plan.frozen and not plan.reissue
            one_each = min(cores, 1 + sizes[0] // _LOCAL_SHARD_BYTES)
            self.shards = shards or (one_each if is_correction else max(one_each, evened))
        if not letters and not intact_receipt(plan):  # letters that are up to date stay
            self.shards = 0
        self.receipt = receipt_path(plan, self.shards > 0)
        self.keys: list[Key] = []

    def _size(self, path: str) -> int:
        if path in self.plan.gone and (release := self.plan.release()):
            return (release.folder / "data" / ROSTER).stat().st_size
        project = self.plan.project
        return sum(project.file(each).stat().st_size for each in matches(project, path))

    def step(self, name: str, reads: Iterable[str] = (), after: Iterable[Step] = ()) -> Step:
        """It `reads` these settings, and the files of the steps that it comes `after`."""
        settings = {path: self.parts[path] for path in reads}
        self.keys.append(Key(self.plan, name, settings, [each.identity for each in after]))
        return Step(self, self.keys[-1])

    def tables(self, wildcards: object) -> list[str]:
        return _names(map(self.plan.project.file, self.plan.files))

    def templates(self, wildcards: object) -> list[str]:
        if self.plan.project.earlier:  # they are in its release
            return []
        return _names(Design.paths(self.plan.project, self.plan.config).values())

    def release(self, wildcards: object) -> list[str]:
        """This period's last release, whose tag manifest covers every file in it."""
        release = self.plan.release()
        return _names([release.folder / TAG_MANIFEST] if release else [])

    def earlier_releases(self, wildcards: object) -> list[str]:
        entries = self.plan.history.entries
        return _names(each.release.folder / TAG_MANIFEST for each in entries if each.release)

    def ledger(self, wildcards: object) -> list[str]:
        """Which letters have been delivered."""
        return _names([ledger_path(self.plan.archive, self.plan.config.period)])

    def reported(self, path: Path, category: str) -> Any:
        """An output for `snakemake --report`, which must never show a stale one."""
        return report(path, category=category) if self._cached else path

    @cached_property
    def _cached(self) -> bool:
        return self.workflow.is_main_process and cached_receipt(self.plan) is not None

    def links(self, keys: Iterable[Path]) -> list[str]:
        """Keys as inputs. They pass a rerun on to the next rule, which an ancient file does not.

        Where all is up to date there is none to pass on, and a copy's new times must start none.
        """
        self._force(self._to_mend)
        return [ancient(str(key)) if self._settled else str(key) for key in keys]

    def published(self, wildcards: object) -> list[str]:
        return self.links([self.receipt])

    def always(self, rule: str) -> Later:
        """The receipt, for a rule whose own output says nothing of being up to date."""

        def receipt(wildcards: object) -> list[str]:
            self._force([rule])
            return self.published(wildcards)

        return receipt

    def _force(self, rules: Iterable[str]) -> None:
        self.workflow.dag.forcerules.update(map(self.workflow.get_rule, rules))

    @cached_property
    def _settled(self) -> bool:
        asked = self.workflow.dag_settings
        if asked.forcerun or asked.forcetargets or not self.workflow.is_main_process:
            return False
        return self._intact

    @cached_property
    def _intact(self) -> bool:
        """Finding this out may hash every letter."""
        return self.receipt.exists() and intact_receipt(self.plan, self.shards > 0) is not None

    @cached_property
    def _to_mend(self) -> list[str]:
        """The rules whose keys are there, though what they made was edited or deleted."""
        if self._settled or not self.workflow.is_main_process:
            return []
        plan = self.plan
        rules = [key.step for key in self.keys if key.step != "publish" and key.is_belied()]
        if self._intact:
            return rules
        if self.receipt.exists():
            rules.append("publish")
        # A published letter is the very file that the cache holds.
        receipt = last_receipt(plan)
        if not (receipt and receipt.outputs_intact(plan) and receipt.letters_cached(plan)):
            rules.append("letters")
        return rules


@dataclass(frozen=True)
class Step:
    """A rule's key, its settings, and the call that runs it."""

    wiring: Wiring = field(repr=False)
    identity: Key

    @property
    def key(self) -> Path:
        return self.wiring.receipt if self.identity.step == "publish" else self.identity.path

    @property
    def settings(self) -> dict[str, Later]:
        """Snakemake reads braces in a plain parameter as wildcards, but not in a function's."""
        found = self.identity.settings.items()
        return {path.replace(".", "_"): _constant(value) for path, value in found}

    def earlier_keys(self, wildcards: object) -> list[str]:
        keys = [key.path for key in self.identity.before if key.step not in ("letters", "packs")]
        return self.wiring.links(keys)

    @property
    def manifest(self) -> Path:
        """A shard's list of its letters is one whole file, and so is its own key."""
        return self.wiring.plan.shards / self.identity.hash / "{shard}-of-{shards}.json"

    def manifests(self, wildcards: object) -> list[str]:
        is_wanted = self.identity.step != "packs" or self.wiring.plan.config.columns.manager_id
        shards = self.wiring.shards if is_wanted else 0
        names = (f"{n + 1}-of-{shards}.json" for n in range(shards))
        return self.wiring.links(map(self.manifest.with_name, names))

    def run(self, input: Any, output: Any, log: Any, wildcards: Any = None) -> None:
        outputs = {name: Path(path) for name, path in output.items()}
        key = outputs.pop("key", None)
        job = Job(
            self.wiring.plan,
            self.identity.step,
            {name: Path(each) for name, each in input.items() if isinstance(each, str)},
            {k: list(map(Path, each)) for k, each in input.items() if not isinstance(each, str)},
            outputs,
            {name: int(value) for name, value in (wildcards or {}).items()},
            key,
            Path(log[0]),
        )
        self.wiring.jobs.run(job)


def _constant(value: Any) -> Later:
    return lambda wildcards: value


def _names(paths: Iterable[Path]) -> list[str]:
    """Snakemake cannot take a name with braces, or a file that is dated in the future.

    Such a file is not shown, but the key covers it all the same.
    """
    named = (path for path in paths if "{" not in str(path) and path.exists())
    return [str(path) for path in named if path.stat().st_mtime < time.time()]


def _switch(settings: dict[str, Any], name: str, default: bool) -> bool:
    value = str(settings.pop(name, default)).lower()
    if value not in ("true", "false"):
        raise InputError(f"`{name}` must be true or false.")
    return value == "true"
