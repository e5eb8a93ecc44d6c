"""Decides which of a release's letters are due, and keeps the ledger as they go."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from appraisal.archive.ledger import GONE, MAY_HAVE_GONE, Ledger, Parcel, State
from appraisal.archive.release import Release
from appraisal.base.addresses import mailbox
from appraisal.base.errors import InputError, quoted
from appraisal.mail.carrier import Message
from appraisal.mail.holds import unaddressed
from appraisal.mail.message import Composer

_REMEDIES = {
    "sending": "fate unknown, so not sent again. Ask them or the mail server, then use "
    "--received or --resend",
    "deferred": "deferred by the server. Run `appraisal send` again later",
    "refused": "refused by the server. Correct the address, or use --retry-refused",
}


class Mailing:
    def __init__(self, release: Release, ledger: Ledger) -> None:
        self.release, self.ledger, self.editions = release, ledger, release.editions()
        self.people = people = release.people()
        self.rows = {who: row for row, who in enumerate(people["id"])}
        self.held = unaddressed(self.editions, zip(people["id"], people["email"], strict=True))
        self.parcels = {who: Parcel.of(who, each) for who, each in self.editions.items()}
        self.passwords: dict[str, str] = {}
        self.old_drafts: dict[str, list[str]] = {}
        for parcel, entry in ledger.entries.items():
            if entry.state == "drafted" and parcel != self.parcels.get(parcel.id):
                self.old_drafts.setdefault(parcel.id, []).append(entry.detail)

    def address(self, who: str) -> str:
        return mailbox(self.editions[who].email) or ""

    def state(self, who: str) -> State | None:
        entry = self.ledger.entries.get(self.parcels[who])
        return entry.state if entry else None

    def gone(self) -> int:
        return sum(self.state(who) in GONE for who in self.parcels)

    def due(self, resend: Sequence[str], retry_refused: bool) -> list[str]:
        """Those that were put off come last, the latest last, so that none can block the rest."""
        self._require(resend)
        states, again = (
            {None, "lost", "again", "deferred", retry_refused and "refused"},
            set(resend),
        )
        due = (who for who in self.parcels if who in again or self.state(who) in states)
        free = (who for who in due if who not in self.held)
        tried = {row[0]: n for n, row in enumerate(self.ledger.rows, 1)}
        return sorted(free, key=lambda who: tried[who] if self.state(who) == "deferred" else 0)

    def ask_again(self, resend: Sequence[str]) -> None:
        """Before any goes, so that a run which stops forgets none."""
        parcels = [self.parcels[who] for who in resend if who not in self.held]
        self.ledger.record_all(parcels, "again", "asked for with --resend")

    def lock_with(self, passwords: dict[str, str], heading: str) -> None:
        why = f"no password in the column {quoted(heading)}. Fill it in as text, and send again"
        self.held = {who: why for who in self.editions if not passwords.get(who)} | self.held
        self.passwords = passwords

    def confirm(self, received: Sequence[str]) -> None:
        self._require(received)
        if known := [who for who in received if self.state(who) not in MAY_HAVE_GONE]:
            raise InputError(
                f"The letter of {quoted(known[0])} has not gone, so it cannot have arrived."
            )
        parcels = [self.parcels[who] for who in received]
        self.ledger.record_all(parcels, "arrived", "confirmed with --received")

    def _require(self, ids: Sequence[str]) -> None:
        for who in (who for who in ids if who not in self.parcels):
            raise InputError(f"{quoted(who)}: no letter in {self.release.folder}. Check the id.")

    def elsewhere(self, server: str) -> Counter[str]:
        """How many letters each other server took, of those that nobody has vouched for."""
        sent = (each.server for each in self.ledger.entries.values() if each.state == "sent")
        return Counter(other for other in sent if other and other != server)

    def settle(self, server: str, arrived: bool) -> None:
        """Takes the user's word on what other servers took; or on all, if none is named yet."""
        others: set[str | None] = {*self.elsewhere(server)} or {None}
        parcels = [
            parcel
            for parcel, entry in self.ledger.entries.items()
            if entry.server in others and entry.state in ("sent", *["sending"] * (not arrived))
        ]
        state: State = "arrived" if arrived else "lost"
        self.ledger.record_all(parcels, state, "on the user's word, after a change of server")

    def behind(self) -> str:
        """Why letters may have gone that the ledger does not list, if so."""
        if why := self.ledger.behind():
            return why
        return (
            f"You have sent these people letters for {self.release.approval.period} through this "
            f"server, from releases that are not in {self.ledger.path.parent}. They were deleted, "
            "or this folder is an older copy of the project."
        ) * bool(self._twins())

    def _twins(self) -> list[Path]:
        addresses = (parcel.address for parcel in self.parcels.values())
        return self.ledger.witnesses.twins(self.ledger.present, addresses)

    def take_over(self, as_sent: bool) -> None:
        """Goes on from a ledger that is behind, on the user's word about what it does not list.

        A letter that was sealed after the last mailing cannot have gone.
        """
        ledger, twins = self.ledger, self._twins()
        mailed = {
            each for seen in ledger.witnesses.accounts() for each in seen.releases[: seen.mailed]
        }
        parcels = [
            self.parcels[who]
            for who, each in self.editions.items()
            if as_sent
            and self.state(who) not in GONE
            and who not in self.held
            and (twins or not mailed or ledger.releases[each.made_in - 1] in mailed)
        ]
        ledger.record_all(parcels, "arrived", "taken as sent, with --take-as")
        ledger.witnesses.tell(ledger.seen())
        for note in twins:
            note.unlink()

    def drafts(self) -> set[str]:
        return {row[4] for row in self.ledger.rows if row[3] == "drafted"}

    def record(self, server: str, who: str, state: State, detail: str) -> None:
        self.ledger.record(self.parcels[who], state, detail, server)

    def times(self, server: str) -> Iterator[float]:
        for entry in self.ledger.entries.values():
            if entry.server == server and entry.state in MAY_HAVE_GONE:
                yield datetime.fromisoformat(entry.at).timestamp()

    def message(self, composer: Composer, who: str) -> Message:
        edition, password = self.editions[who], self.passwords.get(who, "")
        drafts = ", ".join(Path(each).name for each in self.old_drafts.get(who, []))
        pdf = self.release.letter(edition.sha256)
        person = {name: column[self.rows[who]] for name, column in self.people.items()}
        return composer.compose(self.address(who), person, edition, pdf, password, drafts)

    def superseded(self, due: list[str]) -> Iterator[str]:
        """A line for each letter that has gone, and that sending another does not put right."""
        gone = (p for p, entry in self.ledger.entries.items() if entry.state in MAY_HAVE_GONE)
        for who, address in dict.fromkeys((parcel.id, parcel.address) for parcel in gone):
            if who not in self.editions:
                yield f"{who} was sent a letter that has since been withdrawn. Tell them."
            elif self.parcels[who].address != address:
                yield f"A letter for {who} went to {address}, which is no longer their address."
        going = set(due)
        for who, drafts in self.old_drafts.items():
            for draft in (each for each in drafts if who in going or Path(each).exists()):
                how = "superseded" if who in self.editions else "withdrawn"
                yield f"The draft {draft} for {who} is {how}. If it has not been sent, delete it."

    def outstanding(self, resend: Sequence[str]) -> Iterator[str]:
        """A line for each letter that needs someone's attention."""
        for who, parcel in self.parcels.items():
            state = self.state(who)
            if who in self.held and (who in resend or state not in MAY_HAVE_GONE):
                yield f"{who}: held, {self.held[who]}."
            elif state in _REMEDIES:
                detail = self.ledger.entries[parcel].detail
                yield f"{who} <{self.address(who)}>: {_REMEDIES[state]} ({detail})."
