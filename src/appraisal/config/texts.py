"""The config's words that reach a letter, and what can be wrong with them."""

from collections.abc import Iterator
from typing import NamedTuple

from appraisal.base import limits
from appraisal.base.errors import did_you_mean, quoted
from appraisal.base.languages import record_of, written_in
from appraisal.base.merging import STANDARD, blanks
from appraisal.base.text import fold, width
from appraisal.config.kinds import Wording
from appraisal.config.letter import a_locale
from appraisal.config.settings import Config
from appraisal.config.tables import GOALS

_TRANSLATED = ("meanings", "caps", "indicators", "families")  # the rest are mostly names


class Text(NamedTuple):
    key: str  # at the top of the config
    wording: Wording
    merges: bool  # whether it may hold merge fields

    @property
    def versions(self) -> list[str]:
        return [self.wording] if isinstance(self.wording, str) else list(self.wording.values())


def texts(config: Config) -> list[Text]:
    """Those that may be given for each language."""
    found = [("organisation", config.organisation, False)]
    found += [("meanings", each, True) for each in config.meanings.values()]
    found += [("caps", each.reason, False) for each in config.caps.values()]
    found += [("entities", each.organisation or "", False) for each in config.entities.values()]
    for key, schemes in (("indicators", [config]), ("families", list(config.families.values()))):
        for each in (each for scheme in schemes for each in scheme.indicators.values()):
            found += [(key, each.label or "", False), (key, each.unit or "", False)]
            found += [(key, each.advice or "", True)]
    for key, heads in (("letter", [config.letter]), ("entities", list(config.entities.values()))):
        for head in heads:
            own = (head.signatory, head.signatory_title, head.contact, head.footer)
            found += [(key, each or "", True) for each in own]
    for mail in (config.mail.letter, config.mail.pack, config.mail.reminder):
        found += [("mail", each or "", True) for each in (mail.subject, mail.text)]
    return [Text(*each) for each in found if each[1]]


def own_words(config: Config) -> list[str]:
    """The names that letters print as the tables have them, unless `wording` has others."""
    indicators = [
        pair for s in (config, *config.families.values()) for pair in s.indicators.items()
    ]
    names = [name for name, each in indicators if not each.label]
    levels = [level for _, each in indicators for level in each.levels or []]
    headings = config.columns.comment if len(config.columns.comment) > 1 else []
    every = [*config.grades, *names, *levels, *headings, *config.adjustments, *config.families]
    return list(dict.fromkeys(every))


def untranslated(config: Config, language: str) -> list[str]:
    """The project's own words that this language's letters would give as they stand."""
    reworded = {
        fold(key)
        for key, text in config.wording.items()
        if isinstance(text, dict) and written_in(text, language)
    }
    words = [each for each in own_words(config) if fold(each) not in reworded and each != GOALS]
    worded = (each.wording for each in texts(config) if each.key in _TRANSLATED)
    words += [
        config.local(each, language)
        for each in worded
        if isinstance(each, str) or not written_in(each, language)
    ]
    return [each for each in dict.fromkeys(words) if sum(map(width, filter(str.isalpha, each))) > 3]


def text_faults(config: Config) -> Iterator[tuple[str, str]]:
    """Each fault's key, and what to do about it."""
    known = config.known_languages
    for tag, own in config.languages.items():
        try:
            a_locale(known[tag].locale)
        except ValueError as error:
            yield "languages", f"{error}, under `locale`."
        if not own.catalogue and not known[tag].catalogue:
            remedy = f"`appraisal wording {tag} --catalogue > {tag}.po` writes one to translate."
            yield "languages", f"{tag} needs a `catalogue`. {remedy}"
    worded = [*texts(config), *(Text("wording", each, False) for each in config.wording.values())]
    tags = [
        (each.key, tag) for each in worded if isinstance(each.wording, dict) for tag in each.wording
    ]
    for key, tag in dict.fromkeys([("language", config.language), *tags]):
        if not record_of(tag, known):
            remedy = f"Use {', '.join(known)}, or add it under `languages`."
            yield key, f"letters cannot be written in {quoted(tag)}. {remedy}"
    fields = [*STANDARD, *config.fields]
    for text in (each for each in texts(config) if each.merges):
        for name in (n for each in text.versions for n in blanks(each) if n not in fields):
            yield text.key, no_such_field(name, fields)
    for key, heads in (("letter", [config.letter]), ("entities", list(config.entities.values()))):
        footers = (each for head in heads for each in Text(key, head.footer or "", True).versions)
        if max(map(len, footers), default=0) > limits.FOOTER_LENGTH:
            yield key, f"a `footer` is over the limit of {limits.FOOTER_LENGTH} characters."
    if bool(config.entities) != bool(config.columns.entity):
        key = "entities" if config.entities else "columns"
        yield key, "`columns.entity` and `entities` go together. Give both, or neither."


def no_such_field(name: str, fields: list[str]) -> str:
    hint = did_you_mean(name, fields) or f" Use one of {', '.join(fields)}, or add it to `fields`."
    return f"there is no field {{{name}}}.{hint}"
