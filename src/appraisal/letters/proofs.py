"""Which letter each person is owed: the approved one as it is, or a new one.

A letter is its facts. While they hold, the approved PDF is carried forward, whatever has become
of the software. A new look reaches only a letter that has not been delivered.
"""

from dataclasses import replace
from datetime import date
from functools import cache
from typing import NamedTuple

from appraisal.base.dates import Dates
from appraisal.base.storage import digest
from appraisal.letters.markup import Markup
from appraisal.records.assessment import Assessment
from appraisal.records.edition import Approved, Edition, facts_and_basis, occasional_facts
from appraisal.records.files import FORMAT


class Proof(NamedTuple):
    person: Assessment
    html: str  # none, if it is carried
    edition: Edition  # with the hash of a PDF only then

    @property
    def is_carried(self) -> bool:
        return bool(self.edition.sha256)


class Proofs:
    def __init__(self, markup: Markup, approved: Approved | None = None) -> None:
        self.markup, self.approved = markup, approved or Approved()
        self.style = cache(lambda style: self._with_assets(markup.css(style)))
        self.scored = {k: [s.scored for s in each.scales] for k, each in markup.model.items()}

    def _with_assets(self, text: str) -> str:
        return digest("".join([text, *sorted(self.markup.design.assets_in(text))]).encode())

    def latest(self, person: Assessment) -> Proof:
        if not (old := self.approved.editions.get(person.id)):
            return self.first(person)
        facts, basis = self._hashes(person)
        if self._holds(person, old, facts, basis):
            if person.id in self.approved.restyled:
                proof = self._proof(person, old.version, self._dates(*old.dates))
                if proof.edition.content != old.content:
                    return proof
            if not self.approved.reissue:
                if (old.file, old.email, old.basis) != (person.letter, person.email, basis):
                    old = replace(old, file=person.letter, email=person.email, basis=basis)
                return Proof(person, "", old)
        return self._proof(person, old.version + 1, self._dates())

    def holds(self, person: Assessment, edition: Edition) -> bool:
        """Whether all that the approved letter says of this person is still so."""
        return self._holds(person, edition, *self._hashes(person))

    def _holds(self, person: Assessment, old: Edition, facts: str, basis: str) -> bool:
        # Format 1 took last period's grade from any table. That it no longer would is software.
        previous = self._previous(person) or old.previous * (old.format == 1)
        grade = self.markup.config.grades[person.grade]
        if (facts, grade, previous) != (old.facts, old.grade, old.previous):
            return False
        known = occasional_facts(person, person.earlier) if old.stated else {}
        if any(old.stated.get(name, now) != now for name, now in known.items()):
            return False
        if before := self.approved.before_refit:
            fitted_in, model = before
            if model.get(person.family) == self.markup.model[person.family]:
                basis = facts_and_basis(vars(person), self.scored[person.family], fitted_in)[1]
        return basis == old.basis or self.as_approved(person, old).edition.text == old.text

    def first(self, person: Assessment) -> Proof:
        return self._proof(person, 1, self._dates())

    def as_approved(self, person: Assessment, edition: Edition) -> Proof:
        return self._proof(person, edition.version, edition.dates)

    def _dates(self, *own: date | None) -> Dates:
        """The config's, less those that were set for earlier letters and may have passed."""
        days, spent = self.markup.config.letter.dates, self.approved.spent - set(own)
        return Dates(*(None if day in spent else day for day in days))

    def _hashes(self, person: Assessment) -> tuple[str, str]:
        return facts_and_basis(vars(person), self.scored[person.family], self.approved.fitted_in)

    def _stated(self, person: Assessment) -> dict[str, str]:
        return occasional_facts(
            person, self.markup.sentences(person.family, person.language).earlier(person)
        )

    def _previous(self, person: Assessment) -> str:
        return "" if person.previous is None else self.markup.config.grades[person.previous]

    def _proof(self, person: Assessment, version: int, dates: Dates) -> Proof:
        html = self.markup.html(person, version, dates)
        edition = Edition(
            person.letter, version, self.markup.config.grades[person.grade], self._previous(person),
            person.language, person.email, dates, *self._hashes(person),
            content=self._with_assets(html + self.style(self.markup.style(person))),
            text=digest(html.encode()), sha256="", made_in=self.approved.next_release,
            format=FORMAT, stated=self._stated(person),
        )  # fmt: skip
        return Proof(person, html, edition)
