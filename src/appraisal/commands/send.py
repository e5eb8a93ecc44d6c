import sys
from contextlib import closing
from pathlib import Path

from appraisal.archive.release import Release, required_release
from appraisal.archive.verification import require_intact
from appraisal.config_file import load_config
from appraisal.errors import Failure, InputError, counted
from appraisal.mail.ledger import open_ledger
from appraisal.mail.sending import Mailing
from appraisal.mail.server import Server
from appraisal.pipeline.locks import take_project
from appraisal.pipeline.receipt import current_plan, is_released


def main(dry_run: bool, retry_refused: bool, resend: list[str], received: list[str]) -> None:
    config = load_config(Path())
    if not config.mail and not dry_run:
        raise InputError(
            "config.yaml: add `mail: {host: …, port: 587, sender: …}` to send letters."
        )
    server = Server(config.mail) if config.mail else None
    take_project()
    release = required_release(config.period)
    require_intact(release)
    if not release.config.columns.email:
        raise InputError("Name the `email` column under `columns`, then run, approve and send.")
    if _has_changes(release):
        print(
            f"Note: changes since {release.folder} are not approved, and are not sent.",
            file=sys.stderr,
        )
    with open_ledger(config.period, release.hash, create=not dry_run) as ledger:
        mailing = Mailing(release, ledger)
        if not dry_run:
            mailing.confirm(received)
        for line in mailing.superseded():
            print(f"Note: {line}")
        due = mailing.due(resend, retry_refused)
        if dry_run or not server:
            print(
                *(f"{who}\t{mailing.addresses[who]}" for who in due),
                *mailing.outstanding(),
                sep="\n",
            )
            print(
                f"Would send {counted(len(due), 'letter')} of {release.folder}. Nothing was sent."
            )
            return
        earlier, sent = sum(mailing.state(who) == "sent" for who in mailing.parcels), 0
        try:
            with closing(server):
                for _ in mailing.send(due, server):
                    sent += 1
        finally:
            print(
                f"Sent {counted(sent, 'letter')} of {release.folder}. {earlier:,} had gone before."
            )
        if outstanding := list(mailing.outstanding()):
            raise Failure(*outstanding)


def _has_changes(release: Release) -> bool:
    try:
        return not is_released(current_plan(), release)
    except InputError:
        return True
