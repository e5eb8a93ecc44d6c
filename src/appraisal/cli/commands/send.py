from collections import deque
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import sleep
from typing import Any

from appraisal.archive.ledger import LETTER, PACK, REMINDER, Kind, open_ledger
from appraisal.archive.release import Archive, Release
from appraisal.archive.verification import require_intact
from appraisal.base.addresses import mailbox
from appraisal.base.errors import Failure, InputError, counted, quoted
from appraisal.base.project import Project
from appraisal.cli.terminal import HERE, asked, bar, note
from appraisal.config.file import load_config
from appraisal.config.settings import Mail
from appraisal.i18n.phrases import Phrasebooks
from appraisal.mail.audience import Audience
from appraisal.mail.carrier import Carrier
from appraisal.mail.carriers import carrier_for, own_folder
from appraisal.mail.dispatch import Dispatch
from appraisal.mail.drafts import Drafts
from appraisal.mail.holds import Changes
from appraisal.mail.message import Composer
from appraisal.mail.pacing import Pace
from appraisal.mail.paper import print_out
from appraisal.mail.passwords import read_passwords
from appraisal.mail.sending import NOUNS, Mailing
from appraisal.pipeline.periods import in_period
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import current_plan, is_released
lazy from appraisal.base.system import require_renderer
lazy from appraisal.mail.trial import fictional_mail

_TRIAL_PASSWORD = "trial"
_LONG_PAUSE = 5  # seconds


@dataclass(frozen=True)
class Options:
    dry_run: bool
    drafts: str | None
    trial: str | None
    retry_refused: bool
    resend: list[str]
    received: list[str]
    arrived: bool | None
    take_as: str | None
    to: str
    remind: bool
    paper: str | None
    teams: list[str]
    departments: list[str]

    @property
    def kind(self) -> Kind:
        return PACK if self.to == "managers" else REMINDER if self.remind else LETTER


def main(period: str | None, **given: Any) -> None:
    options, config = Options(**given), load_config(project := in_period(HERE, period))
    if options.paper is not None and (options.drafts is not None or options.trial is not None):
        raise InputError("--paper goes with neither --drafts nor --trial. Leave one out.")
    is_mailed = not options.dry_run and options.paper is None
    carrier = carrier_for(project, config.mail, options.drafts, note) if is_mailed else None
    if options.trial is not None:
        _trial(project, config.mail, carrier, options.trial, options.kind)
        return
    folder = None if options.paper is None else own_folder(project, options.paper)
    with project.lock(note, config.shared):
        archive = Archive(project.archive)
        require_intact(release := archive.required(config.period))
        _require_columns(release, options)
        current, audience = (
            _current(project),
            Audience.of(release, options.teams, options.departments),
        )
        with open_ledger(archive, config.period, writing=not options.dry_run) as ledger:
            mailing = Mailing(release, ledger, options.kind, audience)
            if _settle(mailing, config.mail.server, options):
                mailing = Mailing(release, ledger, options.kind, audience)
            if folder:
                mailing.on_paper(options.resend)
            plan = _hold_back(current, mailing, config.mail, options)
            due = mailing.due(options.resend, options.retry_refused)
            for line in mailing.superseded(due):
                print(f"Note: {line}")
            if options.dry_run:
                listed = (f"{who}\t{mailing.address(who)}" for who in due)
                print(*listed, *mailing.outstanding(options.resend), sep="\n")
                what = f"{'print' if folder else 'send'} {counted(len(due), mailing.noun)}"
                print(f"Would {what} of {release.folder}. Nothing was sent.")
                return
            if isinstance(carrier, Drafts):
                carrier.taken = mailing.files()
            try:
                if carrier:
                    mailing.ask_again(options.resend)
                    _send(plan, mailing, config.mail, carrier, due)
                elif folder:
                    _print(mailing, due, folder)
            finally:
                ledger.bear_witness()
            if outstanding := list(mailing.outstanding(options.resend)):
                raise Failure(*outstanding)


def _require_columns(release: Release, options: Options) -> None:
    roles, again = release.config.columns, "under `columns`, then run, approve and send"
    if not roles.email and options.paper is None:
        raise InputError(f"Name the `email` column {again}. Or print letters with --paper FOLDER.")
    if options.kind == PACK and not roles.manager_id:
        raise InputError(f"Packs need each manager's id. Name the `manager_id` column {again}.")


def _print(mailing: Mailing, due: list[str], folder: Path) -> None:
    earlier = mailing.gone()
    for path, count in print_out(mailing, due, folder):
        print(f"{path}: {counted(count, 'letter')}")
    letters = counted(len(due), "letter counts", "letters count")
    print(f"{letters} as handed out. {earlier:,} had been before.")


def _current(project: Project) -> Plan | InputError:
    """Bad input matters only if a letter turns out to be due."""
    try:
        return current_plan(project)
    except InputError as error:
        return error


def _settle(mailing: Mailing, server: str, options: Options) -> bool:
    """Stops unless the ledger says truly who has had their letter. Says if it had to be told."""
    ledger, rows = mailing.ledger, len(mailing.ledger.rows)
    ledger.present = server
    ledger.require_releases()
    if why := mailing.behind():
        if options.dry_run or not options.take_as:
            raise Failure(
                f"{why} Nothing was sent. Use the latest copy, or restore {ledger.path.parent} "
                "from a backup. If there is none, say what became of the letters that it does not "
                "list, with `--take-as sent` or `--take-as unsent`."
            )
        mailing.take_over(as_sent=options.take_as == "sent")
    arrived = options.arrived
    if options.drafts and (arrived is not None or not mailing.due(options.resend, False)):
        server = ""  # drafts are asked for in place of whatever took the letters
    if (others := mailing.elsewhere(server)) and arrived is None:
        took = " and ".join(f"{name} took {counted(n, 'letter')}" for name, n in others.items())
        change = "The mail server has changed" if server else "These letters have gone by mail"
        question = f"{change}: {took}. Did people get them?"
        if options.dry_run or (arrived := asked(question)) is None:
            raise Failure(
                f"{question} Nothing was sent. If that server was only a trial, send them again "
                "with --not-arrived. If they did, say so with --arrived."
            )
    if not options.dry_run:
        if arrived is not None:
            mailing.settle(server, arrived)
        mailing.confirm(options.received)
    return len(ledger.rows) > rows


def _hold_back(
    plan: Plan | InputError, mailing: Mailing, settings: Mail, options: Options
) -> Plan | None:
    """Holds each letter that the input no longer bears out, or that has no password."""
    release = mailing.release
    if has_changed := isinstance(plan, InputError) or not is_released(plan, release):
        note(f"changes since {release.folder} are not approved, and are not sent.")
    if not mailing.due(options.resend, options.retry_refused):
        return None
    try:
        if isinstance(plan, InputError):
            raise plan
        is_locked = options.paper is None and not options.remind
        if is_locked and (heading := settings.password_column):
            mailing.lock_with(read_passwords(plan, release, heading), heading)
        if has_changed:
            changes = Changes(plan, release)
            if options.paper is None:
                mailing.held |= changes.of_addresses(mailing.editions)
            mailing.held |= dict(changes.of_packs()) if options.kind == PACK else changes.untrue
    except InputError as error:
        raise InputError(
            f"Nothing was sent, since the letters could not be compared with the input.\n{error}"
        ) from None
    return plan


def _send(
    plan: Plan | None, mailing: Mailing, settings: Mail, carrier: Carrier, due: list[str]
) -> None:
    books = Phrasebooks(mailing.release.config, mailing.release.templates())
    limits = settings if carrier.name else Mail()
    dispatch = Dispatch(
        carrier,
        Pace(limits, mailing.times(carrier.name), partial(_pause, plan)),
        partial(mailing.message, Composer(books, settings, mailing.kind)),
        partial(mailing.record, carrier.name),
        tried_before={who for who in due if mailing.state(who) == "deferred"},
    )
    earlier, sent = mailing.gone(), 0
    try:
        with closing(carrier):
            for _ in bar("sending")(dispatch.send(due), len(due)):
                sent += 1
    except Failure as failure:
        left = counted(len(mailing.due([], False)), f"{mailing.noun} is", f"{mailing.noun}s are")
        raise type(failure)(
            f"{failure}\n{left} still due. The same command goes on where it stopped."
        ) from None
    finally:
        done = "Sent" if carrier.name else "Wrote"
        done += f" {counted(sent, mailing.noun if carrier.name else 'draft')}"
        print(f"{done} of {mailing.release.folder}. {earlier:,} had gone before.")


def _pause(plan: Plan | None, seconds: float) -> None:
    if seconds >= _LONG_PAUSE:
        note(f"waiting {seconds:.0f} seconds, to keep within the mail server's limits.")
    sleep(max(seconds, 0))
    if plan and seconds >= _LONG_PAUSE:  # a mailing can last hours
        plan.require_unchanged()


def _trial(
    project: Project, settings: Mail, carrier: Carrier | None, written: str, kind: Kind
) -> None:
    if not (address := mailbox(written)):
        raise InputError(f"--trial: {quoted(written)} is not one address, like you@example.org.")
    require_renderer()
    plan = current_plan(project)
    password = _TRIAL_PASSWORD * bool(settings.password_column and kind != REMINDER)
    books = Phrasebooks(plan.config, plan.read_design().files)
    composer = Composer(books, settings, kind, "Trial - ")
    messages = {
        edition.file: composer.compose(address, person, edition, pdf, password)
        for person, edition, pdf in fictional_mail(plan, as_pack=kind == PACK)
    }
    letters = counted(len(messages), f"fictional {NOUNS[kind]}")
    if not carrier:
        print(f"Would send {letters} to {address}. Nothing was sent.")
        return
    last: dict[str, tuple[str, str]] = {}
    pace = Pace(settings, [], partial(_pause, None))
    dispatch = Dispatch(carrier, pace, messages.__getitem__, lambda k, *e: last.update({k: e}))
    with closing(carrier):
        deque(dispatch.send(list(messages)), 0)
    for state, detail in last.values():
        if state not in ("sent", "drafted"):
            raise Failure(f"A trial letter to {address} did not go ({detail}).")
    opening = f" They open with the password {password}." * bool(password)
    how = "Sent" if carrier.name else "Drafted"
    print(f"{how} {letters} to {address}. They count for nothing.{opening}")
