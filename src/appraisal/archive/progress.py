"""How far each person has got: which letters they were given, and what they answered."""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from appraisal.archive.ledger import GONE, LETTER, MAY_HAVE_GONE, Kind, Ledger, Parcel, State
from appraisal.archive.register import Entry, Register
from appraisal.archive.release import Release
from appraisal.records.edition import Edition

UNSENT, WAITING = "not sent", "waiting"


class Delivery(NamedTuple):
    edition: Edition
    at: datetime
    state: State


class Progress:
    def __init__(self, chain: Sequence[Release], ledger: Ledger) -> None:
        self.chain, self.ledger, self.register = chain, ledger, Register(chain)
        self.answers: dict[str, list[Entry]] = {}
        for entry in self.register.entries():
            self.answers.setdefault(entry.id, []).append(entry)

    @cached_property
    def editions(self) -> list[dict[str, Edition]]:
        """Of each release."""
        return [release.editions() for release in self.chain]

    def deliveries(self, kind: Kind = LETTER) -> dict[str, list[Delivery]]:
        """By id, oldest first: the letters that went or may have, or the reminders of them."""
        editions = {(who, e.content): e for each in self.editions for who, e in each.items()}
        first: dict[Parcel, str] = {}
        for row in self.ledger.rows:
            if row[3] == "lost":
                first.pop(Parcel(*row[:3]), None)
            elif row[3] in MAY_HAVE_GONE:
                first.setdefault(Parcel(*row[:3]), row[6])
        found: dict[str, list[Delivery]] = {}
        for parcel, at in first.items():
            state, edition = (
                self.ledger.entries[parcel].state,
                editions.get((parcel.who, parcel.content)),
            )
            if parcel.kind == kind and state in MAY_HAVE_GONE and edition:
                local = datetime.fromisoformat(at).astimezone()
                found.setdefault(parcel.who, []).append(Delivery(edition, local, state))
        return found

    def open_appeal(self, who: str) -> Entry | None:
        steps = [e for e in self.answers.get(who, []) if e.event not in ("confirmed", "declined")]
        return steps[-1] if steps and steps[-1].event == "appealed" else None

    def answer(self, who: str) -> Entry | None:
        """An appeal that is open; or else the last word on their present letter."""
        letter = self.editions[-1][who].sha256
        own = (each for each in reversed(self.answers.get(who, [])) if each.letter == letter)
        return self.open_appeal(who) or next(own, None)

    def standing(self, who: str) -> str:
        """Of someone who has a letter in the last release."""
        if answer := self.answer(who):
            return answer.event
        entry = self.ledger.entries.get(Parcel.of(who, self.editions[-1][who]))
        return WAITING if entry and entry.state in GONE else UNSENT
