from collections import Counter
from contextlib import suppress
from importlib.util import find_spec

from appraisal.base.errors import Failure, InputError
from appraisal.base.system import require_renderer
from appraisal.cli.terminal import HERE, following, note
from appraisal.config.file import load_config
from appraisal.pipeline.launch import arguments_for, look, only_looks, run_workflow
from appraisal.pipeline.periods import in_period
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import intact_receipt, last_receipt
from appraisal.pipeline.status import slow_letters, statuses


def main(
    cores: int | None,
    no_letters: bool,
    refit: bool,
    reissue: bool,
    slurm: bool,
    period: str | None,
    extra: list[str],
) -> None:
    project = in_period(HERE, period)
    asked = {"letters=false": no_letters, "refit=true": refit, "reissue=true": reissue}
    switches = [switch for switch, is_on in (asked | {"cluster=true": slurm}).items() if is_on]
    if project.earlier:
        switches.append(f"earlier={period!r}")  # quoted, or Snakemake reads 2026.10 as a number
    if slurm and not find_spec("snakemake_executor_plugin_slurm"):
        raise Failure("This needs the `slurm` extra: pip install snakemake-executor-plugin-slurm")
    arguments = arguments_for(cores, switches, slurm, extra)
    # With the user's own arguments, `--config` may mend what the file has wrong.
    shared = False
    with suppress(*[InputError] * bool(extra and HERE.config_file.exists())):
        shared = load_config(project).shared
    if extra and only_looks(arguments):
        look(HERE, arguments)
        return
    with HERE.lock(note, shared):
        plan = None if extra else Plan.of(project, refit=refit, reissue=reissue)
        if plan and (receipt := intact_receipt(plan, letters=not no_letters)):
            receipt.keep(plan)
            print(f"Nothing to do: all is up to date.\n{receipt.closing}")
            return
        for flag in ("refit", "reissue"):
            if plan and getattr(last_receipt(plan), flag, False) and not getattr(plan, flag):
                print(f"Note: the last run's {flag} was not approved, and is now dropped.")
        if not no_letters:
            require_renderer()
        with following(HERE):
            run_workflow(HERE, arguments, plan)
        told = statuses(HERE)
    if shards := [each for each in told if each.step == "letters"]:
        rendered, done = sum(each.rendered for each in shards), sum(each.done for each in shards)
        print(f"Letters: {rendered:,} rendered, {done - rendered:,} unchanged.")
        for line in slow_letters(sum((Counter(each.slow) for each in shards), Counter())):
            print(line)
    closings = (each.closing for each in told if each.closing)
    print(next(closings, f"Nothing new was published. Snakemake's log is {HERE.workflow_log}."))
