"""Makes a manager's pack: the team at a glance, and then each person's brief and letter."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

from jinja2 import Environment, StrictUndefined
from markupsafe import escape

from appraisal.base.dates import Dates
from appraisal.base.software import TEMPLATES
from appraisal.base.storage import digest, fingerprint
from appraisal.letters.briefs import Briefs
from appraisal.letters.cache import LetterCache
from appraisal.letters.pdf.printer import Printer
from appraisal.letters.style import Style
from appraisal.records.assessment import Assessment
from appraisal.records.edition import Approved
from appraisal.records.packs import Pack, Team
lazy from appraisal.letters.pdf.splicing import Splice

Letters = Mapping[str, str]  # each one's hash, by id


class Packer:
    def __init__(self, printer: Printer, letter: Callable[[str], bytes]) -> None:
        """`letter` gives the PDF of the person with an id."""
        self.printer, self.markup, self.letter = printer, printer.markup, letter
        pages = Environment(
            autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        self.template = pages.from_string((TEMPLATES / "pack.html").read_text("utf-8"))
        self.briefs = cache(partial(self.markup.wording, Briefs))

    def issue(
        self,
        team: Team,
        people: Sequence[Assessment],
        letters: Letters,
        approved: Approved,
        cache: LetterCache,
    ) -> Pack:
        """The approved pack while its facts hold, and else a new version."""
        own = {person.id: letters[person.id] for person in people}
        told = sorted((p.id, own[p.id], p.original, p.is_doubted, p.usual) for p in people)
        facts = fingerprint([team.name, team.language, told])
        if (old := approved.packs.get(team.manager)) and old.facts == facts:
            cache.carry(old)
            return replace(old, file=team.file, email=team.email, doubt=team.doubt)
        html = self.html(team, people, version := old.version + 1 if old else 1)
        content = digest(f"{html}{self.markup.css(self._style(team))}{own}".encode())
        sha256 = cache.find(content) or cache.add(content, self.pdf(team, people, html))
        return Pack(
            team.file, version, team.language, team.email, team.doubt, own, facts, content, sha256,
            approved.next_release,
        )  # fmt: skip

    def html(self, team: Team, people: Sequence[Assessment], version: int) -> str:
        books = self.markup.books
        html = self.template.render(
            self.markup.shared(team.language, Dates(), team.entity),
            manager=team.name,
            version=version,
            briefs=[self.briefs(each.family, team.language).brief(each) for each in people],
        )
        boss = vars(team) | {"id": team.manager, "department": "", "manager": ""}
        return books.fields.merged(html, books.values(boss, ""), escape)

    def _style(self, team: Team) -> Style:
        return self.markup.plain_style(team.language, team.entity)._replace(is_pack=True)

    def pdf(self, team: Team, people: Sequence[Assessment], html: str) -> bytes:
        pdf, starts = self.printer.sections(html, self._style(team), team.manager)
        _ = self.markup.books.of(team.language).gettext
        whole = Splice(_("Team pack, {period}", period=self.markup.config.period))
        briefs = whole.take(pdf)
        whole.add(briefs[: starts[0]])
        for person, (start, end) in zip(people, pairwise([*starts, None]), strict=True):
            whole.add([*briefs[start:end], *whole.take(self.letter(person.id))])
        return whole.finished()
