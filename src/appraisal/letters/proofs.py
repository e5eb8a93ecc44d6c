"""A letter ready to print. One that differs from the approved one is the next version."""

from functools import cache
from typing import NamedTuple

from appraisal.base.storage import digest
from appraisal.letters.markup import Markup
from appraisal.records.assessment import Assessment
from appraisal.records.edition import Edition, Editions


class Proof(NamedTuple):
    person: Assessment
    html: str
    edition: Edition  # with no hash of a PDF yet


class Proofs:
    def __init__(self, markup: Markup, approved: Editions) -> None:
        self.markup, self.approved = markup, approved
        self.style = cache(lambda language: self._with_assets(markup.css(language)))

    def _with_assets(self, text: str) -> str:
        return digest("".join([text, *sorted(self.markup.design.assets_in(text))]).encode())

    def latest(self, person: Assessment) -> Proof:
        if not (approved := self.approved.get(person.id)):
            return self._version(person, 1)
        proof = self.as_approved(person)
        unchanged = proof.edition.content == approved.content
        return proof if unchanged else self._version(person, approved.version + 1)

    def as_approved(self, person: Assessment) -> Proof:
        return self._version(person, self.approved[person.id].version)

    def _version(self, person: Assessment, version: int) -> Proof:
        html = self.markup.html(person, version)
        edition = Edition(
            person.letter, version, self.markup.config.grades[person.grade], person.language,
            person.email, self._with_assets(html + self.style(person.language)),
            digest(html.encode()), sha256="",
        )  # fmt: skip
        return Proof(person, html, edition)
