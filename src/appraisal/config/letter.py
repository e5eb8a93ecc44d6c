"""The settings that give letters their house style and their languages."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field
lazy from babel import Locale, UnknownLocaleError

from appraisal.base.dates import Dates
from appraisal.base.errors import quoted
from appraisal.base.languages import BUILT_IN, Language, record_of
from appraisal.config.kinds import Day, Name, Names, Section, Wording, matching, one_or_more

Colour = Annotated[str, matching("#[0-9a-fA-F]{6}", 'Write it like "#1f4e79", with the quotes')]
Paper = Annotated[Literal["A4", "Letter", "Legal"], BeforeValidator(lambda v: str(v).capitalize())]
FontName = Annotated[Name, matching(r'[^"<>{};\\]+', "Give a font's name, or the path of its file")]


class Show(Section):
    score: bool | None = None
    median: bool = True
    statistics: bool = True
    trend: bool = True


class Letterhead(Section):
    """What each entity may have of its own."""

    logo: str | None = None
    colour: Colour = "#1f4e79"
    paper: Paper = "A4"
    signatory: Wording | None = None
    signatory_title: Wording | None = None
    signature: str | None = None
    contact: Wording | None = None
    footer: Wording | None = None


class Entity(Letterhead):
    organisation: Wording | None = None


class Letter(Letterhead):
    issued: Day | None = None
    appeal_by: Day | None = None
    templates: str = "templates"
    font: Annotated[list[FontName], one_or_more(FontName)] = []
    acknowledgement: bool = False
    show: Show = Show()

    @property
    def dates(self) -> Dates:
        return Dates(self.issued, self.appeal_by)

    def of_entity(self, entity: Entity) -> Entity:
        """Another signatory never gets this one's title or signature."""
        personal = {"signatory_title", "signature"} if entity.signatory else set()
        shared = {name: getattr(self, name) for name in Letterhead.model_fields.keys() - personal}
        own = {name: getattr(entity, name) for name in entity.model_fields_set}
        return Entity.model_construct(**(shared | own))


def a_locale(name: str) -> str:
    try:
        return str(Locale.parse(name.replace("-", "_")))
    except ValueError, UnknownLocaleError:
        raise ValueError(f"{quoted(name)} is not a locale. Write it like nl or pt_BR") from None


class OwnLanguage(Section):
    catalogue: str | None = None
    locale: Annotated[Name, AfterValidator(a_locale)] | None = None
    names: Names = []
    fonts: list[FontName] = []
    quotes: tuple[str, str] | None = None
    spaces: bool | None = None
    best_first: bool | None = None
    closing: Literal["signatory", "organisation"] | None = None
    multiples: dict[Name, Annotated[int, Field(ge=10)]] | None = None

    def record(self, tag: str) -> Language:
        """What it does not set is as in the built-in language with that tag, if there is one."""
        base = record_of(tag, BUILT_IN) or Language("")
        plain = self.model_dump(
            include={"quotes", "spaces", "best_first", "closing"}, exclude_none=True
        )
        largest_first = sorted((self.multiples or {}).items(), key=lambda each: -each[1])
        return replace(
            base,
            locale=self.locale or base.locale or tag.replace("-", "_"),
            names=(*base.names, *self.names),
            fonts=(*self.fonts, *base.fonts),
            multiples=base.multiples if self.multiples is None else tuple(largest_first),
            **plain,
        )
