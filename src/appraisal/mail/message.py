"""The message that carries a letter or a pack, or reminds of one. Its text gives nothing away."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from email.header import Header
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.policy import compat32
from email.utils import formataddr, formatdate
from typing import Any

from appraisal.archive.ledger import LETTER, PACK, REMINDER, Kind
from appraisal.base.addresses import display_name, mailbox
from appraisal.base.errors import InputError
from appraisal.base.merging import blanks
from appraisal.base.text import tidy
from appraisal.config.kinds import Wording
from appraisal.config.settings import Mail, MailText
from appraisal.i18n.phrases import Phrasebook, Phrasebooks
from appraisal.mail.carrier import Message
from appraisal.mail.passwords import protected
from appraisal.records.edition import Edition
from appraisal.records.packs import Pack

# EmailMessage parses every header that it is given, which takes several times as long.
_POLICY = compat32.clone(linesep="\r\n")


@dataclass(frozen=True)
class Composer:
    books: Phrasebooks
    settings: Mail  # a draft may leave the sender to the mail program
    kind: Kind = LETTER
    prefix: str = ""  # of the subject

    def compose(
        self,
        address: str,
        person: Mapping[str, Any],
        edition: Edition | Pack,
        pdf: bytes,
        password: str = "",
        supersedes: str = "",
    ) -> Message:
        """`person` is their row of the roster, and `supersedes` names earlier drafts."""
        id, book, sender = uuid.uuid4().hex, self.books.of(edition.language), self.settings.sender
        grade = edition.grade if isinstance(edition, Edition) else ""
        values = self.books.values({**person, "language": edition.language}, grade)
        subject, body = self._texts(book, values, edition.version, bool(password))
        parts = [MIMEText(book.fields.merged(body, values))]
        message = MIMEMultipart(boundary=f"=_{id}", _subparts=parts)
        name = f"{self.kind.replace(':', '')}{edition.file}"
        if self.kind != REMINDER:
            attached = MIMEApplication(protected(pdf, password) if password else pdf, "pdf")
            attached.add_header("Content-Disposition", "attachment", filename=name)
            message.attach(attached)
        if sender and (origin := mailbox(sender)):
            message["From"] = formataddr((display_name(sender), origin))
            message["Message-ID"] = f"<{id}@{origin.rpartition('@')[2]}>"
        message["To"], message["Date"] = address, formatdate(localtime=True)
        message["Subject"] = _as_text(self.prefix + tidy(book.fields.merged(subject, values)))
        message["Auto-Submitted"] = "auto-generated"
        if supersedes:
            message["Comments"] = Header(f"Supersedes {supersedes}").encode()
        version = f" version {edition.version}" * (edition.version > 1)
        title = f"{self.prefix}{values['period']} {name.removesuffix('.pdf')}{version}"
        return Message(id, address, title, message.as_bytes(policy=_POLICY))

    def _texts(
        self, book: Phrasebook, values: Mapping[str, str], version: int, is_locked: bool
    ) -> tuple[str, str]:
        """The subject and the body. The project's own text gives the greeting and the close too."""
        _, period, settings = book.gettext, values["period"], self.settings
        own: MailText = {LETTER: settings.letter, PACK: settings.pack}.get(
            self.kind, settings.reminder
        )
        subject, text, correction = _built_in(book, self.kind, period, version)
        notes = [correction] * (version > 1 and self.kind != REMINDER)
        if is_locked:
            notes.insert(
                0, _("It opens with your password. If you do not know that, ask Human Resources.")
            )
        lines = [_("Dear {name},", name=values["name"])] if values["name"] else []
        lines += [text, *notes, values["organisation"]]
        if own.text:
            lines = [self._marked(own.text, book).strip(), *notes]
        return self._marked(own.subject, book) if own.subject else subject, "\n\n".join(lines)

    def _marked(self, wording: Wording, book: Phrasebook) -> str:
        text = book.fields.marked(self.books.config.local(wording, book.language))
        if unknown := blanks(text):
            raise InputError(
                f"config.yaml, `mail`: the field {{{unknown[0]}}} is not in the release. "
                "Run and approve, and send again."
            )
        return text


def _built_in(book: Phrasebook, kind: Kind, period: str, version: int) -> tuple[str, str, str]:
    """The subject, the text, and what a later version adds."""
    _ = book.gettext
    if kind == PACK:
        return (
            _("Team pack, {period}", period=period),
            _(
                "Your team’s letters for {period} are attached, each with a brief for you.",
                period=period,
            ),
            _(
                "This is version {version} of this pack. It replaces any earlier one.",
                version=version,
            ),
        )
    if kind == REMINDER:
        text = _(
            "Please confirm to Human Resources that you have received your appraisal letter for "
            "{period}. That does not mean that you agree with it.",
            period=period,
        )
        return _("Reminder: your appraisal letter, {period}", period=period), text, ""
    return (
        _("Performance appraisal, {period}", period=period),
        _("Your appraisal letter for {period} is attached.", period=period),
        book.correction(version),
    )


def _as_text(subject: str) -> str:
    """A name that looks like an encoded word would else be decoded by the reader."""
    return Header(subject, "utf-8", header_name="Subject").encode() if "=?" in subject else subject
