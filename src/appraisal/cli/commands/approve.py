from appraisal.archive import keys
from appraisal.archive.verification import require_intact
from appraisal.base.errors import Failure, InputError
from appraisal.base.text import tidy
from appraisal.cli.terminal import HERE, note
from appraisal.config.file import load_config
from appraisal.mail.ledger import open_ledger
from appraisal.pipeline.receipt import current_plan, intact_receipt, is_released, last_receipt
from appraisal.review.sealing import seal


def main(by: str) -> None:
    if not tidy(by):
        raise InputError("Give the approver's name after --by.")
    load_config(HERE)  # leaves no cache behind in a folder that is not a project
    with HERE.lock(note):
        plan = current_plan(HERE)
        release = plan.release()
        if release and is_released(plan, release):
            print(f"Nothing has changed since {release.approval.by} approved {release.folder}.")
            if last_receipt(plan) and not intact_receipt(plan):
                note(f"{plan.published} is not what was approved. `appraisal run` restores it.")
        elif receipt := intact_receipt(plan):
            if release:
                require_intact(release)
            # The ledger refuses if a release that was mailed has been lost.
            with open_ledger(plan.archive, plan.config.period, "", create=False):
                release = seal(plan, receipt, tidy(by))
            key = keys.public_key_path()
            print(f"Sealed {release.folder}. Auditors need its public key, {key}.")
        else:
            raise Failure(
                f"{plan.published} is stale or incomplete: since the last run an input, a setting, "
                "a template or an output has changed, or that run made no letters. Run "
                "`appraisal run`, review the outputs, and approve again."
            )
    print(f"Keep this hash outside the project, for `appraisal verify --expect`:\n{release.hash}")
