from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from appraisal.config_file import load_config
from appraisal.errors import Failure, InputError
from appraisal.pipeline.jobs import events
from appraisal.pipeline.locks import take_project
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import intact_receipt
from appraisal.pipeline.runner import LOG, run_snakemake
from appraisal.system import require_renderer
from appraisal.versions import BUNDLE


def main(cores: int | None, no_letters: bool, refit: bool, slurm: bool, extra: list[str]) -> None:
    if any(each == "-d" or each.startswith("--directory") for each in extra):
        raise InputError("Go to the project's folder, rather than passing --directory.")
    if not extra or not Path("config.yaml").exists():
        load_config(Path())  # leaves no cache behind in a folder that is not a project
    take_project()
    if not extra:
        plan = Plan.of(refit=refit)
        if receipt := intact_receipt(plan) or (no_letters and intact_receipt(plan, False)):
            print(f"Nothing to do: all is up to date.\n{receipt.closing}")
            return
        if plan.frozen and intact_receipt(replace(plan, refit=True)):
            print("Note: the last run's refit was not approved. Without --refit, it is dropped.")
    if not no_letters:
        require_renderer()
    switches = ["letters=false"] * no_letters + ["refit=true"] * refit + ["cluster=true"] * slurm
    if slurm:
        if not find_spec("snakemake_executor_plugin_slurm"):
            raise Failure(
                "This needs the `slurm` extra: pip install snakemake-executor-plugin-slurm"
            )
        extra = [*extra, "--profile", str(BUNDLE / "profiles" / "slurm")]
    run_snakemake(cores, switches, extra)
    told = list(events())
    if rendered := [each["rendered"] for each in told if "rendered" in each]:
        unchanged = sum(each.get("done", 0) for each in told) - sum(rendered)
        print(f"Letters: {sum(rendered):,} rendered, {unchanged:,} unchanged.")
    closings = (each["closing"] for each in told if "closing" in each)
    print(next(closings, f"Nothing new was published. Snakemake's log is {LOG}."))
