from dataclasses import replace
from importlib.util import find_spec

from appraisal.base.errors import Failure
from appraisal.base.system import require_renderer
from appraisal.cli.terminal import HERE, following, note
from appraisal.config.file import load_config
from appraisal.pipeline.launch import arguments_for, look, only_looks, run_workflow
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import intact_receipt
from appraisal.pipeline.status import statuses


def main(cores: int | None, no_letters: bool, refit: bool, slurm: bool, extra: list[str]) -> None:
    switches = ["letters=false"] * no_letters + ["refit=true"] * refit + ["cluster=true"] * slurm
    if slurm and not find_spec("snakemake_executor_plugin_slurm"):
        raise Failure("This needs the `slurm` extra: pip install snakemake-executor-plugin-slurm")
    arguments = arguments_for(cores, switches, slurm, extra)
    if not extra or not HERE.config_file.exists():
        load_config(HERE)  # leaves no cache behind in a folder that is not a project
    if extra and only_looks(arguments):
        look(HERE, arguments)
        return
    with HERE.lock(note):
        plan = None if extra else Plan.of(HERE, refit=refit)
        if plan and (receipt := intact_receipt(plan, letters=not no_letters)):
            receipt.keep(plan)
            print(f"Nothing to do: all is up to date.\n{receipt.closing}")
            return
        if plan and plan.frozen and intact_receipt(replace(plan, refit=True)):
            print("Note: the last run's refit was not approved. Without --refit, it is dropped.")
        if not no_letters:
            require_renderer()
        with following(HERE):
            run_workflow(HERE, arguments, plan)
        told = statuses(HERE)
    if shards := [each for each in told if each.step == "letters"]:
        rendered, done = sum(each.rendered for each in shards), sum(each.done for each in shards)
        print(f"Letters: {rendered:,} rendered, {done - rendered:,} unchanged.")
    closings = (each.closing for each in told if each.closing)
    print(next(closings, f"Nothing new was published. Snakemake's log is {HERE.workflow_log}."))
