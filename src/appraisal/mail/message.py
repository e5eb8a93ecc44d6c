"""The message that carries a letter. Its subject and body give nothing away."""

from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate

from appraisal.config import Config
from appraisal.editions import Edition
from appraisal.languages import in_language
from appraisal.mail.addresses import mailbox
from appraisal.phrases import phrasebook

_POLICY = SMTP.clone(cte_type="7bit")


def compose(
    config: Config, sender: str, address: str, edition: Edition, pdf: bytes, id: str
) -> bytes:
    _ = phrasebook(edition.language).gettext
    message = EmailMessage(_POLICY)
    message["From"], message["To"] = sender, address
    message["Subject"] = _("Performance appraisal, %(period)s", period=config.period)
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = f"<{id}@{str(mailbox(sender)).rpartition('@')[2]}>"
    message["Auto-Submitted"] = "auto-generated"
    lines = [_("Your appraisal letter is attached.")]
    if edition.version > 1:
        lines.append(phrasebook(edition.language).correction(edition.version))
    message.set_content("\n\n".join([*lines, in_language(config.organisation, edition.language)]))
    message.add_attachment(pdf, "application", "pdf", filename=edition.file)
    message.set_boundary(f"=_{id}")
    return message.as_bytes()
