"""Decides which of a release's letters are due, and sends them."""

import time
import uuid
from collections.abc import Iterator, Sequence
from functools import partial

from appraisal.archive.release import Release
from appraisal.base.errors import Failure, InputError, quoted
from appraisal.base.progress import Progress
from appraisal.base.storage import digest
from appraisal.base.text import tidy
from appraisal.mail.addresses import addressees
from appraisal.mail.ledger import Ledger, Parcel, State
from appraisal.mail.message import compose
from appraisal.mail.server import Server

_PAUSES = (0, 1, 4)  # seconds before each attempt
_REMEDIES = {
    "sending": "fate unknown, so not sent again. Ask them or the mail server, then use "
    "--received or --resend",
    "deferred": "deferred by the server. Run `appraisal send` again later",
    "refused": "refused by the server. Correct the address, or use --retry-refused",
}


class Mailing:
    def __init__(self, release: Release, ledger: Ledger) -> None:
        self.release, self.ledger, self.editions = release, ledger, release.editions()
        everyone = release.people()["email"]
        self.addresses, self.held = addressees(self.editions, everyone)
        self.parcels = {
            who: Parcel(who, self.editions[who].content, address.lower())
            for who, address in self.addresses.items()
        }

    def state(self, who: str) -> State | None:
        entry = self.ledger.entries.get(self.parcels[who])
        return entry.state if entry else None

    def due(self, resend: Sequence[str], retry_refused: bool) -> list[str]:
        self._require(resend)
        states = {None, "deferred", "refused" if retry_refused else None}
        return [who for who in self.parcels if who in resend or self.state(who) in states]

    def confirm(self, received: Sequence[str]) -> None:
        self._require(received)
        if known := [who for who in received if self.state(who) not in ("sending", "sent")]:
            raise InputError(
                f"The letter of {quoted(known[0])} has not gone, so it cannot have arrived."
            )
        for who in received:
            self.ledger.record(self.parcels[who], "sent", "confirmed with --received")

    def _require(self, ids: Sequence[str]) -> None:
        for who in (who for who in ids if who not in self.parcels):
            why = self.held.get(who, f"no letter in {self.release.folder}")
            raise InputError(f"{quoted(who)}: {why}. Check the id.")

    def send(self, due: list[str], server: Server, progress: Progress) -> Iterator[str]:
        """Yields each id once its letter has gone."""
        for pause in _PAUSES:
            time.sleep(pause if due else 0)
            for who in progress(due, len(due)):
                parcel, address, id = self.parcels[who], self.addresses[who], uuid.uuid4().hex
                edition, pdf = self.editions[who], self._letter(who)
                message = compose(
                    self.release.config, server.settings.sender, address, edition, pdf, id
                )
                handing_over = partial(self.ledger.record, parcel, "sending", f"message {id}")
                state, detail = server.deliver(address, message, handing_over)
                self.ledger.record(parcel, state, f"message {id}: {tidy(detail)}")
                if state == "sent":
                    yield who
            due = [who for who in due if self.state(who) == "deferred"]

    def _letter(self, who: str) -> bytes:
        path = self.release.folder / "data" / "letters" / self.editions[who].file
        if digest(pdf := path.read_bytes()) != self.editions[who].sha256:
            raise Failure(f"{path} has been edited. Restore the release from a backup.")
        return pdf

    def superseded(self) -> Iterator[str]:
        """A line for each letter that has gone, and that sending another cannot put right."""
        gone = (p for p, entry in self.ledger.entries.items() if entry.state in ("sent", "sending"))
        for who, address in dict.fromkeys((parcel.id, parcel.address) for parcel in gone):
            if who not in self.editions:
                yield f"{who} was sent a letter that has since been withdrawn. Tell them."
            elif who not in self.parcels or self.parcels[who].address != address:
                yield f"A letter for {who} went to {address}, which is no longer their address."

    def outstanding(self) -> Iterator[str]:
        """A line for each letter that needs someone's attention."""
        for who, why in self.held.items():
            yield f"{who}: held, {why}. Correct the input, then run, approve and send."
        for who, parcel in self.parcels.items():
            if (entry := self.ledger.entries.get(parcel)) and entry.state != "sent":
                yield f"{who} <{self.addresses[who]}>: {_REMEDIES[entry.state]} ({entry.detail})."
