"""Pours a worded letter into the template, in a sandbox that escapes all data."""

import base64
import mimetypes
import re
import traceback
from functools import cache, partial
from typing import Any

from jinja2 import TemplateNotFound, TemplateSyntaxError, nodes
from markupsafe import Markup as Safe
from markupsafe import escape

from appraisal.base.dates import Dates
from appraisal.base.errors import InputError, did_you_mean
from appraisal.base.text import direction
from appraisal.config.kinds import Wording
from appraisal.config.letter import Show
from appraisal.config.settings import Config
from appraisal.i18n.phrases import Phrasebooks
from appraisal.letters.design import TEMPLATE, Design, image_name
from appraisal.letters.figures import Figures
from appraisal.letters.sandbox import Sandbox
from appraisal.letters.style import Style, css, footer_lines
from appraisal.letters.wording import Sentences, reference
from appraisal.records.assessment import Assessment
from appraisal.records.model import Model

_LINKED = re.compile(r"""(?<=\bsrc=["'])[^"']+|(?<=\bhref=["'])[^"']+|(?<=url\()[^)]+""")


class Markup:
    def __init__(self, config: Config, model: Model, design: Design) -> None:
        self.config, self.model, self.design = config, model, design
        self.environment = Sandbox(self._source)
        self.books = Phrasebooks(config, design.files)
        if faults := list(self.books.faults()):
            raise InputError(*faults)
        self.show = config.letter.show.model_copy(update={"score": config.shows_score})
        self.sentences = cache(partial(self.wording, Sentences))
        self.for_hr = cache(
            lambda family, language: Figures(
                config, family, model[family], self.books.of(language), Show(score=True)
            )
        )
        self.shared, self.css = cache(self._shared), cache(self._css)
        self.letterhead = cache(config.letterhead)
        self.template = TEMPLATE if TEMPLATE in design.files else f"default/{TEMPLATE}"

    def wording[T: Figures](self, kind: type[T], family: str, language: str) -> T:
        return kind(self.config, family, self.model[family], self.books.of(language), self.show)

    def _source(self, name: str) -> tuple[str, str, None] | None:
        text = self.design.text(name)
        if name == TEMPLATE and text is not None:
            self._check_blocks(text)
        return None if text is None else (text, f"{self.config.letter.templates}/{name}", None)

    def _check_blocks(self, text: str) -> None:
        """Jinja ignores a block that the extended template lacks, and prints a lone one."""
        path, built_in = f"{self.config.letter.templates}/{TEMPLATE}", f"default/{TEMPLATE}"
        tree = self.environment.parse(text, filename=path)
        extended = [each.template for each in tree.find_all(nodes.Extends)]
        blocks = [part for part in tree.body if isinstance(part, nodes.Block)]
        if nodes.Const(built_in) in extended:
            known = self.environment.get_template(built_in).blocks
            for block in (block for block in blocks if block.name not in known):
                hint = did_you_mean(block.name, known) or f" Use one of {', '.join(known)}."
                raise InputError(
                    f"{path}, line {block.lineno}: there is no block {block.name!r}.{hint}"
                )
        elif not extended and (
            not text.strip() or (tree.find(nodes.Block) and not _is_whole(text))
        ):
            raise InputError(
                f"{path} is not a whole letter, and extends none, so letters would hold nothing "
                f'else. Begin it with {{% extends "{built_in}" %}}.'
            )

    def _shared(self, language: str, dates: Dates, entity: str) -> dict[str, Any]:
        """What one entity's letters in one language have in common."""
        book, head, period = self.books.of(language), self.letterhead(entity), self.config.period
        _ = book.gettext

        def local(text: Wording | None) -> str:
            return book.fields.marked(self.config.local(text, language))

        contact = local(head.contact) or _("your manager or Human Resources")
        appeal = _("To ask a question or to appeal, contact {contact}.", contact=contact)
        if dates.appeal_by:
            appeal = _(
                "To ask a question or to appeal, contact {contact} by {date}.",
                contact=contact,
                date=book.date(dates.appeal_by),
            )
        issued = book.date(dates.issued) if dates.issued else ""
        organisation = self.config.local(head.organisation, language)
        return {
            "_": cache(book.gettext),
            "language": language,
            "space": book.space,
            "way": _way,
            "organisation": organisation,
            "period": period,
            "title": _("Performance appraisal, {period}", period=period),
            "issued": issued,
            "dateline": " · ".join(filter(None, (_("Personal and confidential"), issued))),
            "logo": head.logo and image_name(self.config, head.logo),
            "signature": head.signature and image_name(self.config, head.signature),
            "appeal": appeal,
            "closing": book.record.closing,
            "signatory": local(head.signatory) or _("Human Resources"),
            "signatory_title": local(head.signatory_title) or organisation,
            "footer": local(head.footer),
            "acknowledgement": self.config.letter.acknowledgement,
        }

    def merged(self, text: str, person: Assessment, as_html: bool = True) -> str:
        if not self.books.fields.are_in(text):
            return text
        grade = self.config.grades[person.grade]
        values = self.books.values(vars(person), grade)
        return self.books.fields.merged(text, values, escape if as_html else str)

    def html(self, person: Assessment, version: int = 1, dates: Dates | None = None) -> str:
        shared = self.shared(person.language, dates or self.config.letter.dates, person.entity)
        letter = self.sentences(person.family, person.language).word(person)
        correction = self.books.of(person.language).correction(version) if version > 1 else ""
        try:
            html = self.environment.render(
                self.template, shared, letter=letter, correction=correction, fields=letter.fields
            )
        except InputError:
            raise
        except Exception as error:  # a template can raise anything
            raise InputError(self._blame(error)) from None
        if correction and (said := escape(correction)) not in html:  # the template leaves it out
            at = start.end() if (start := re.search(r"(?i)<body[^>]*>", html)) else len(html)
            html = f'{html[:at]}<div class="gap"><p class="correction">{said}</p></div>{html[at:]}'
        return self.merged(html, person)

    def style(self, person: Assessment) -> Style:
        head, book = self.letterhead(person.entity), self.books.of(person.language)
        footer = self.shared(person.language, Dates(), person.entity)["footer"]
        if footer:
            footer = self.merged(
                f"{footer} · {reference(self.config, book, person.id)}", person, False
            )
        return Style(person.language, head.colour, head.paper, footer_lines(footer))

    def plain_style(self, language: str, entity: str = "") -> Style:
        """For a page with no footer."""
        head = self.letterhead(entity)
        return Style(language, head.colour, head.paper, 1)

    def _blame(self, error: Exception) -> str:
        folder = self.config.letter.templates
        frames = traceback.extract_tb(error.__traceback__)
        places = [
            f"{f.filename}, line {f.lineno}" for f in frames if f.filename.startswith(folder + "/")
        ]
        what = error.message if isinstance(error, TemplateSyntaxError) else error
        what = re.sub(r"'[\w.]+Letter object'", "`letter`", str(what) or "it needs too much memory")
        if isinstance(error, TemplateNotFound):
            what = f"there is no {error.name} in the templates folder"
        elif isinstance(error, RecursionError):
            what = (
                f'a template includes itself. To extend the built-in one, name "default/{TEMPLATE}"'
            )
        place = places[-1] if places else f"{folder}/{TEMPLATE}"
        return f"{place}: {str(what).rstrip('.')}. Mend it, and try `appraisal preview ID`."

    def _css(self, style: Style) -> str:
        fonts = self.books.record(style.language).fonts
        return css(self.config, self.design, self.environment, style, fonts)

    def self_contained(self, html: str, style: Style) -> str:
        """A letter's HTML with its style and images inside it."""

        def inline(link: re.Match[str]) -> str:
            name = link[0].strip("\"' ")
            if name not in self.design.files:
                return link[0]
            data = base64.b64encode(self.design.files[name]).decode()
            return (
                f"data:{mimetypes.guess_type(name)[0] or 'application/octet-stream'};base64,{data}"
            )

        start = re.search(r"<meta charset[^>]*>|<head[^>]*>(?!\s*<meta charset)|$", html)
        at = start.end() if start else 0
        return _LINKED.sub(inline, f"{html[:at]}\n<style>\n{self.css(style)}</style>{html[at:]}")


def _way(text: str) -> Safe:
    """The attribute that sets a paragraph in its own direction."""
    return Safe(' dir="rtl"' * (direction(text) == "rtl"))


def _is_whole(template: str) -> bool:
    """Such as a copy of the built-in one, which has blocks too."""
    is_page = re.search(r"(?i)<(!doctype|html|body)\b", template)
    return bool(is_page and re.search(r"\bgrade\b(?! *%)|\binclude\b", template))
