"""Decides which letters, packs or reminders are due, and keeps the ledger as they go."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from appraisal.archive.ledger import (
    GONE,
    LETTER,
    MAY_HAVE_GONE,
    PACK,
    REMINDER,
    Entry,
    Kind,
    Ledger,
    Parcel,
    State,
)
from appraisal.archive.progress import WAITING, Progress
from appraisal.archive.release import Archive, Release
from appraisal.base.addresses import mailbox
from appraisal.base.errors import InputError, quoted
from appraisal.mail.audience import Audience
from appraisal.mail.carrier import Message
from appraisal.mail.holds import Mailed, unaddressed
from appraisal.mail.message import Composer

_REMEDIES = {
    "sending": "fate unknown, so not sent again. Ask them or the mail server, then use "
    "--received or --resend",
    "deferred": "deferred by the server. Run `appraisal send` again later",
    "refused": "refused by the server. Correct the address, or use --retry-refused",
}


NOUNS = {LETTER: "letter", PACK: "pack", REMINDER: "reminder"}


class Mailing:
    """Of one kind of thing, to one audience."""

    def __init__(self, release: Release, ledger: Ledger, kind: Kind, audience: Audience) -> None:
        self.release, self.ledger, self.kind, self.noun = release, ledger, kind, NOUNS[kind]
        self.people = people = release.people()
        self.rows = {who: row for row, who in enumerate(people["id"])}
        self.letters, self.packs = release.editions(), release.packs()
        self.whole: Mailed = self.packs if kind == PACK else self.letters
        self.editions = {who: self.whole[who] for who in self._meant(audience)}
        self.held = unaddressed(self.editions, zip(people["id"], people["email"], strict=True))
        if kind == PACK:
            self.held |= {
                who: f"{pack.doubt}. Correct the input, or send it all the same with --team {who}"
                for who, pack in self.packs.items()
                if pack.doubt and who not in audience.named
            }
        self.parcels = {who: Parcel.of(who, each, kind) for who, each in self.editions.items()}
        self.passwords: dict[str, str] = {}
        self.old_drafts: dict[str, list[str]] = {}
        for parcel, entry in self._entries():
            if entry.state == "drafted" and parcel != self._present(parcel.who):
                self.old_drafts.setdefault(parcel.who, []).append(entry.detail)

    def _meant(self, audience: Audience) -> list[str]:
        if self.kind == PACK:
            return [who for who, pack in self.packs.items() if audience.has(*pack.letters)]
        meant = list(filter(audience.has, self.letters))
        if self.kind == REMINDER:
            progress = Progress(
                Archive(self.release.folder.parents[1]).releases(self.release.approval.period),
                self.ledger,
            )
            return [
                who
                for who in meant
                if progress.standing(who) == WAITING and not self._is_on_paper(who)
            ]
        return meant

    def _is_on_paper(self, who: str) -> bool:
        return self.ledger.entries[Parcel.of(who, self.letters[who])].state == "printed"

    def _entries(self) -> Iterator[tuple[Parcel, Entry]]:
        return (each for each in self.ledger.entries.items() if each[0].kind == self.kind)

    def _present(self, who: str) -> Parcel | None:
        return Parcel.of(who, self.whole[who], self.kind) if who in self.whole else None

    def on_paper(self, resend: Sequence[str]) -> None:
        """Keeps it to those who cannot be mailed, and those who are named."""
        self._require(resend)
        self.parcels = {
            k: each for k, each in self.parcels.items() if k in self.held or k in resend
        }
        self.held = {}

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
        again = set(resend)
        states: set[State | None] = {None, "lost", "again", "deferred"}
        if retry_refused:
            states.add("refused")
        due = (who for who in self.parcels if who in again or self.state(who) in states)
        free = (who for who in due if who not in self.held)
        tried = {row[0]: n for n, row in enumerate(self.ledger.rows, 1)}
        return sorted(
            free, key=lambda who: tried[self.kind + who] if self.state(who) == "deferred" else 0
        )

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
                f"The {self.noun} of {quoted(known[0])} has not gone, so it cannot have arrived."
            )
        parcels = [self.parcels[who] for who in received]
        self.ledger.record_all(parcels, "arrived", "confirmed with --received")

    def _require(self, ids: Sequence[str]) -> None:
        for who in (who for who in ids if who not in self.parcels):
            among = " among those chosen" * (who in self.whole)
            raise InputError(
                f"{quoted(who)}: no {self.noun} in {self.release.folder}{among}. Check the id."
            )

    def elsewhere(self, server: str) -> Counter[str]:
        """How many letters each other server took, of those that nobody has vouched for."""
        sent = (each.server for each in self.ledger.entries.values() if each.state == "sent")
        return Counter(other for other in sent if other and other != server)

    def settle(self, server: str, arrived: bool) -> None:
        """Takes the user's word on what other servers took; or on all, if none is named yet."""
        others: set[str | None] = {*self.elsewhere(server)} or {None}
        in_question = ("sent",) if arrived else ("sent", "sending")
        parcels = [
            parcel
            for parcel, entry in self.ledger.entries.items()
            if entry.server in others and entry.state in in_question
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

    def _sealed(self) -> Iterator[tuple[Parcel, int]]:
        """Every letter and pack, whoever this mailing is for, and the release that made it."""
        yield from ((Parcel.of(who, each), each.made_in) for who, each in self.letters.items())
        yield from ((Parcel.of(who, e, PACK), e.made_in) for who, e in self.packs.items())

    def _twins(self) -> list[Path]:
        addresses = (parcel.address for parcel, _ in self._sealed())
        return self.ledger.witnesses.twins(self.ledger.present, addresses)

    def take_over(self, as_sent: bool) -> None:
        """Goes on from a ledger that is behind, on the user's word about what it does not list.

        A letter that was sealed after the last mailing cannot have gone.
        """
        ledger, twins, people = self.ledger, self._twins(), self.people
        everyone = zip(people["id"], people["email"], strict=True)
        held = unaddressed({**self.packs, **self.letters}, everyone)
        mailed = {
            each for seen in ledger.witnesses.accounts() for each in seen.releases[: seen.mailed]
        }
        parcels = [
            parcel
            for parcel, made_in in self._sealed()
            if as_sent
            and not (parcel in ledger.entries and ledger.entries[parcel].state in GONE)
            and parcel.who not in held
            and (twins or not mailed or ledger.releases[made_in - 1] in mailed)
        ]
        ledger.record_all(parcels, "arrived", "taken as sent, with --take-as")
        ledger.witnesses.tell(ledger.seen())
        for note in twins:
            note.unlink()

    def files(self) -> set[str]:
        """Those that were ever written for someone to send or hand out."""
        return {row[4] for row in self.ledger.rows if row[3] in ("drafted", "printed")}

    def record(self, server: str, who: str, state: State, detail: str) -> None:
        self.ledger.record(self.parcels[who], state, detail, server)

    def times(self, server: str) -> Iterator[float]:
        for entry in self.ledger.entries.values():
            if entry.server == server and entry.state in MAY_HAVE_GONE:
                yield datetime.fromisoformat(entry.at).timestamp()

    def message(self, composer: Composer, who: str) -> Message:
        edition, password = self.editions[who], self.passwords.get(who, "")
        drafts = ", ".join(Path(each).name for each in self.old_drafts.get(who, []))
        pdf = b"" if self.kind == REMINDER else self.release.letter(edition.sha256)
        person = {name: column[self.rows[who]] for name, column in self.people.items()}
        return composer.compose(self.address(who), person, edition, pdf, password, drafts)

    def superseded(self, due: list[str]) -> Iterator[str]:
        """A line for each letter that has gone, and that sending another does not put right."""
        noun = self.noun
        gone = (
            (parcel.who, "" if entry.state == "printed" else parcel.address)
            for parcel, entry in self._entries()
            if entry.state in MAY_HAVE_GONE and self.kind != REMINDER
        )
        for who, address in dict.fromkeys(gone):
            if not (present := self._present(who)):
                yield f"{who} was sent a {noun} that has since been withdrawn. Tell them."
            elif address and present.address != address:
                yield f"A {noun} for {who} went to {address}, which is no longer their address."
        going = set(due)
        for who, drafts in self.old_drafts.items():
            for draft in (each for each in drafts if who in going or Path(each).exists()):
                how = "superseded" if who in self.whole else "withdrawn"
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
