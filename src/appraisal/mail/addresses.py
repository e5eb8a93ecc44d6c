"""Which addresses a letter may be sent to."""

import re
from collections import Counter
from email.utils import parseaddr

from appraisal.records.edition import Editions

_ATOM = r"[a-zA-Z0-9!#$&'*+/=?^_`{|}~-]+"  # RFC 5322's, less the % that some servers route by
_MAILBOX = re.compile(rf"(?!.*=\?){_ATOM}(\.{_ATOM})*@[a-z0-9-]+(\.[a-z0-9-]+)*")


def mailbox(text: str) -> str | None:
    """The one address in `a@b` or `Name <a@b>`, with its domain in lower case."""
    address = parseaddr(text)[1] if re.fullmatch("[^<>@]*<[^<>]*>", text) else text
    local, _, domain = address.removeprefix("mailto:").rpartition("@")
    address = f"{local}@{domain.lower()}"
    return address if len(address) < 255 and _MAILBOX.fullmatch(address) else None


def addressees(editions: Editions, everyone: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """By id, the address of each letter that can go, and why each of the others is held.

    `everyone` holds the whole roster's addresses, since one may belong to a person with no letter.
    """
    found = {who: mailbox(edition.email) for who, edition in editions.items()}
    uses = Counter(address.lower() for address in map(mailbox, everyone) if address)
    usable, held = {}, {}
    for who, address in found.items():
        if not address:
            written = editions[who].email
            held[who] = f"{written!r} is not one address" if written else "no address"
        elif uses[address.lower()] > 1:
            held[who] = f"{address} is also given for someone else"
        else:
            usable[who] = address
    return usable, held
