"""Which version of their letter each person is on. A letter that differs from the approved one is
the next version, and says so."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from appraisal.assessment import Assessment
from appraisal.store import digest

if TYPE_CHECKING:
    from appraisal.letters.markup import Markup


@dataclass(frozen=True)
class Edition:
    file: str
    version: int
    grade: str
    language: str
    email: str
    content: str  # a hash of what the letter says and how it is styled, whatever renders it
    text: str  # a hash of its HTML alone
    sha256: str  # of the PDF


Editions = dict[str, Edition]  # by id


class Draft(NamedTuple):
    html: str
    version: int
    text: str
    content: str


class Editor:
    def __init__(self, markup: "Markup", approved: Editions) -> None:
        self.markup, self.approved = markup, approved
        self.style = cache(lambda language: self._with_assets(markup.css(language)))

    def _with_assets(self, text: str) -> str:
        return digest("".join([text, *sorted(self.markup.design.assets_in(text))]).encode())

    def draft(self, person: Assessment) -> Draft:
        if not (approved := self.approved.get(person.id)):
            return self.as_version(person, 1)
        draft = self.as_version(person, approved.version)
        if draft.content == approved.content:
            return draft
        return self.as_version(person, approved.version + 1)

    def as_version(self, person: Assessment, version: int) -> Draft:
        html = self.markup.html(person, version)
        content = self._with_assets(html + self.style(person.language))
        return Draft(html, version, digest(html.encode()), content)

    def edition(self, person: Assessment, draft: Draft, sha256: str = "") -> Edition:
        return Edition(
            person.letter, draft.version, self.markup.config.grades[person.grade], person.language,
            person.email, draft.content, draft.text, sha256,
        )  # fmt: skip
