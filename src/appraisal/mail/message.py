"""The message that carries a letter. Its subject and body give nothing away."""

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

from appraisal.base.addresses import display_name, mailbox
from appraisal.i18n.phrases import Phrasebooks
from appraisal.mail.carrier import Message
from appraisal.mail.passwords import protected
from appraisal.records.edition import Edition

# EmailMessage parses every header that it is given, which takes several times as long.
_POLICY = compat32.clone(linesep="\r\n")


@dataclass(frozen=True)
class Composer:
    books: Phrasebooks
    sender: str | None  # a draft may leave it to the mail program
    prefix: str = ""  # of the subject

    def compose(
        self,
        address: str,
        person: Mapping[str, Any],
        edition: Edition,
        pdf: bytes,
        password: str = "",
        supersedes: str = "",
    ) -> Message:
        """`person` is their row of the roster, and `supersedes` names earlier drafts."""
        id, book, period = (
            uuid.uuid4().hex,
            self.books.of(edition.language),
            self.books.config.period,
        )
        _, values = book.gettext, self.books.values(person, edition.grade)
        lines = [_("Dear {name},", name=person["name"])] if person["name"] else []
        lines.append(_("Your appraisal letter for {period} is attached.", period=period))
        if password:
            lines.append(
                _("It opens with your password. If you do not know that, ask Human Resources.")
            )
        if edition.version > 1:
            lines.append(book.correction(edition.version))
        body = book.fields.merged("\n\n".join([*lines, values["organisation"]]), values)
        letter = MIMEApplication(protected(pdf, password) if password else pdf, "pdf")
        letter.add_header("Content-Disposition", "attachment", filename=edition.file)
        message = MIMEMultipart(boundary=f"=_{id}", _subparts=[MIMEText(body), letter])
        if self.sender and (origin := mailbox(self.sender)):
            message["From"] = formataddr((display_name(self.sender), origin))
            message["Message-ID"] = f"<{id}@{origin.rpartition('@')[2]}>"
        message["To"] = address
        subject = book.fields.merged(_("Performance appraisal, {period}", period=period), values)
        message["Subject"], message["Date"] = self.prefix + subject, formatdate(localtime=True)
        message["Auto-Submitted"] = "auto-generated"
        if supersedes:
            message["Comments"] = Header(f"Supersedes {supersedes}").encode()
        version = f" version {edition.version}" * (edition.version > 1)
        title = f"{self.prefix}{period} {edition.file.removesuffix('.pdf')}{version}"
        return Message(id, address, title, message.as_bytes(policy=_POLICY))
