"""The message that carries a letter. Its subject and body give nothing away."""

from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.policy import compat32
from email.utils import formataddr, formatdate, parseaddr

from appraisal.base.languages import in_language
from appraisal.config.settings import Config
from appraisal.i18n.phrases import phrasebook
from appraisal.mail.addresses import mailbox
from appraisal.records.edition import Edition

# EmailMessage parses every header that it is given, which takes several times as long.
_POLICY = compat32.clone(linesep="\r\n")


def compose(
    config: Config, sender: str, address: str, edition: Edition, pdf: bytes, id: str
) -> bytes:
    _ = phrasebook(edition.language).gettext
    name, address_of_sender = parseaddr(sender)[0], str(mailbox(sender))
    lines = [_("Your appraisal letter is attached.")]
    if edition.version > 1:
        lines.append(phrasebook(edition.language).correction(edition.version))
    body = "\n\n".join([*lines, in_language(config.organisation, edition.language)])
    letter = MIMEApplication(pdf, "pdf")
    letter.add_header("Content-Disposition", "attachment", filename=edition.file)
    message = MIMEMultipart(boundary=f"=_{id}", _subparts=[MIMEText(body), letter])
    message["From"], message["To"] = formataddr((name, address_of_sender)), address
    message["Subject"] = _("Performance appraisal, %(period)s", period=config.period)
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = f"<{id}@{address_of_sender.rpartition('@')[2]}>"
    message["Auto-Submitted"] = "auto-generated"
    return message.as_bytes(policy=_POLICY)
