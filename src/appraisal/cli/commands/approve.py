from pydantic_core import from_json

from appraisal.archive import keys
from appraisal.archive.ledger import open_ledger
from appraisal.archive.release import Release
from appraisal.archive.verification import require_intact
from appraisal.base.errors import Failure, InputError, counted
from appraisal.base.text import tidy
from appraisal.cli.terminal import HERE, note
from appraisal.config.file import load_config
from appraisal.pipeline.periods import in_period
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import (
    Receipt,
    cached_receipt,
    current_plan,
    intact_receipt,
    is_released,
)
from appraisal.records.files import FINDINGS
from appraisal.review.sealing import Changes, seal


def main(by: str, period: str | None) -> None:
    project = in_period(HERE, period)
    if not tidy(by):
        raise InputError("Give the approver's name after --by.")
    with project.lock(note, load_config(project).shared):
        plan = current_plan(project)
        release = plan.release()
        if release and is_released(plan, release):
            print(f"Nothing has changed since {release.approval.by} approved {release.folder}.")
            if (kept := cached_receipt(plan)) and not kept.outputs_intact(plan):
                note(f"{plan.published} is not what was approved. `appraisal run` restores it.")
        elif receipt := intact_receipt(plan):
            release = _seal(plan, receipt, tidy(by))
        else:
            raise Failure(
                f"{plan.published} is stale or incomplete: since the last run an input, a setting, "
                "a template or an output has changed, letters that it restyled have been sent, or "
                "it made no letters. Run `appraisal run`, review the outputs, and approve again."
            )
    print(
        "Save this hash somewhere else, such as the minutes. With it, an auditor can tell if the "
        f"release was deleted or made again:\n{release.hash}"
    )


def _seal(plan: Plan, receipt: Receipt, by: str) -> Release:
    if last := plan.release():
        require_intact(last)
    with open_ledger(plan.archive, plan.config.period) as ledger:
        ledger.require_releases()
    changes = Changes.of(release := seal(plan, receipt, by), last)
    if waiting := sum(each["open"] for each in from_json(release.read(FINDINGS))["items"]):
        print(f"Note: the report still lists {counted(waiting, 'thing')} to settle.")
    print(
        f"Sealed {release.folder}: {counted(changes.new, 'new letter')}, {changes.changed:,} "
        f"changed, {changes.withdrawn:,} withdrawn and {changes.unchanged:,} as before.\n"
        f"Auditors need your public key, {keys.public_key_path()}."
    )
    return release
