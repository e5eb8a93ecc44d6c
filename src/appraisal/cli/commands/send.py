from contextlib import closing

from appraisal.archive.release import Archive, Release
from appraisal.archive.verification import require_intact
from appraisal.base.errors import Failure, InputError, counted
from appraisal.cli.terminal import HERE, bar, note
from appraisal.config.file import load_config
from appraisal.config.settings import Config
from appraisal.mail.ledger import open_ledger
from appraisal.mail.sending import Mailing
from appraisal.mail.server import Server
from appraisal.pipeline.receipt import current_plan, is_released


def main(dry_run: bool, retry_refused: bool, resend: list[str], received: list[str]) -> None:
    config = load_config(HERE)
    if not config.mail and not dry_run:
        raise InputError(
            "config.yaml: add `mail: {host: …, port: 587, sender: …}` to send letters."
        )
    server = Server(config.mail) if config.mail else None
    with HERE.lock(note):
        _send(config, server, dry_run, retry_refused, resend, received)


def _send(
    config: Config,
    server: Server | None,
    dry_run: bool,
    retry_refused: bool,
    resend: list[str],
    received: list[str],
) -> None:
    archive = Archive(HERE.archive)
    release = archive.required(config.period)
    require_intact(release)
    if not release.config.columns.email:
        raise InputError("Name the `email` column under `columns`, then run, approve and send.")
    if _has_changes(release):
        note(f"changes since {release.folder} are not approved, and are not sent.")
    with open_ledger(archive, config.period, release.hash, create=not dry_run) as ledger:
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
                for _ in mailing.send(due, server, bar("sending")):
                    sent += 1
        finally:
            print(
                f"Sent {counted(sent, 'letter')} of {release.folder}. {earlier:,} had gone before."
            )
        if outstanding := list(mailing.outstanding()):
            raise Failure(*outstanding)


def _has_changes(release: Release) -> bool:
    try:
        return not is_released(current_plan(HERE), release)
    except InputError:
        return True
