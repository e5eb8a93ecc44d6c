from pathlib import Path

from appraisal.archive import keys
from appraisal.archive.sealing import seal
from appraisal.archive.verification import require_intact
from appraisal.config_file import load_config
from appraisal.errors import Failure, InputError
from appraisal.mail.ledger import open_ledger
from appraisal.pipeline.locks import take_project
from appraisal.pipeline.receipt import current_plan, intact_receipt, is_released
from appraisal.text import tidy


def main(by: str) -> None:
    if not tidy(by):
        raise InputError("Give the approver's name after --by.")
    load_config(Path())
    take_project()
    plan = current_plan()
    release = plan.release()
    if release and is_released(plan, release):
        print(f"Nothing has changed since {release.approval.by} approved {release.folder}.")
    elif intact_receipt(plan):
        if release:
            require_intact(release)
        with open_ledger(plan.config.period, "", create=False):  # refuses if a release was lost
            release = seal(plan, tidy(by))
        print(f"Sealed {release.folder}. Auditors need its public key, {keys.public_key_path()}.")
    else:
        raise Failure(
            f"{plan.published} is stale or incomplete: since the last run an input, a setting, a "
            "template or an output has changed, or that run made no letters. Run `appraisal run`, "
            "review the outputs, and approve again."
        )
    print(f"Keep this hash outside the project, for `appraisal verify --expect`:\n{release.hash}")
