"""Sentences, numbers, levels and conditions in a reader's language."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from babel import Locale, dates, lists, numbers

from appraisal.base.languages import BUILT_IN, Language, record_of
from appraisal.base.merging import BLANK, FIELD, Fields, blanks
from appraisal.base.quantities import DURATIONS, LEADING_SIGNS, affix, is_currency, write_duration
from appraisal.base.text import width
from appraisal.config.settings import Config
from appraisal.i18n import catalogues
from appraisal.i18n.catalogues import SOURCE, Catalogue, built_in
from appraisal.records.model import Scale


@cache
def phrasebook(language: str) -> Phrasebook:
    """As it is built in, for what HR reads."""
    record = BUILT_IN[language]
    return Phrasebook(language, record, built_in(record.catalogue), Fields([]))


def catalogue_file(language: str) -> str:
    """The name that a project's own catalogue has among the design's files."""
    return f"default/{language}.po"


class Phrasebooks:
    """A project's, by language."""

    def __init__(self, config: Config, files: Mapping[str, bytes]) -> None:
        self.config, self.files, self.fields = config, files, Fields(config.fields)
        self.of: Callable[[str], Phrasebook] = cache(self._of)

    def _of(self, language: str) -> Phrasebook:
        catalogue = catalogues.reworded(self.catalogue(language), self.config, language)
        return Phrasebook(language, self.record(language), catalogue, self.fields)

    def record(self, language: str) -> Language:
        record = record_of(language, self.config.known_languages)
        assert record, "everyone's language is one that the config knows"
        return record

    def catalogue(self, language: str) -> Catalogue:
        """Before any rewording."""
        name = self.record(language).catalogue
        found = built_in(name) if name else Catalogue({})
        return catalogues.of_project(
            self.config, language, found, lambda k: self.files[catalogue_file(k)]
        )

    def values(self, person: Mapping[str, Any], grade: str) -> dict[str, str]:
        """Of the merge fields. `person` is a row of the roster, or an assessment's fields."""
        config, book = self.config, self.of(person["language"])
        entity = config.entities.get(person.get("entity", ""))
        return {
            **{name: person[name] for name in ("name", "id", "department", "manager")},
            "grade": book.word(grade),
            "period": config.period,
            "organisation": config.local(
                (entity and entity.organisation) or config.organisation, book.language
            ),
            **{k.removeprefix(FIELD): each for k, each in person.items() if k.startswith(FIELD)},
            **person.get("fields", {}),
        }

    def faults(self) -> Iterator[str]:
        config = self.config
        for tag, own in config.languages.items():
            if own.catalogue:
                yield from catalogues.catalogue_faults(self.catalogue(tag), own.catalogue, tag)
        if config.wording:
            in_use = map(self.catalogue, [config.language, *config.languages])
            yield from catalogues.wording_faults(config, list(in_use))


class Phrasebook:
    def __init__(
        self, language: str, record: Language, catalogue: Catalogue, fields: Fields
    ) -> None:
        self.language, self.record, self.catalogue, self.fields = (
            language,
            record,
            catalogue,
            fields,
        )
        self.locale, self.space = Locale.parse(record.locale), " " * record.spaces
        self.symbols = str.maketrans(
            {
                ".": numbers.get_decimal_symbol(self.locale),
                ",": numbers.get_group_symbol(self.locale),
            }
        )
        self._percent = re.sub("[#,0]+", "{}", self.locale.percent_formats[None].pattern, count=1)
        self._sign_leads = self.locale.currency_formats["standard"].pattern.startswith("¤")
        self.listed, self._pattern = lru_cache(4096)(self._listed), cache(self._compiled)

    def gettext(self, message: str, /, **values: object) -> str:
        """Any merge field in it is left as a mark."""
        return self._pattern(message, 0).format_map(values)

    def ngettext(self, one: str, many: str, count: int, /, **values: object) -> str:
        form = self._pattern(one, self.catalogue.plural(count))
        return form.format(count=self.number(count), **values)

    def _compiled(self, message: str, form: int) -> str:
        """For `str.format`, with the message's own blanks alone."""
        source = built_in(SOURCE).forms.get(message, ())
        forms = self.catalogue.forms.get(message) or source or (message,)
        own, text = (
            {name for each in source for name in blanks(each)},
            forms[min(form, len(forms) - 1)],
        )
        text = BLANK.sub(lambda b: f"\0{b['name']}\x03" if b["name"] in own else b[0], text)
        text = self.fields.marked(text).replace("{", "{{").replace("}", "}}")
        return text.replace("\0", "{").replace("\x03", "}")

    def word(self, own: str) -> str:
        """A name of the project's, such as a grade or a level, as `wording` may have it."""
        return self.catalogue.words.get(own, own)

    def quoted(self, text: str) -> str:
        """A mark such as A or B+, or a number, reads better without."""
        is_bare = (width(text) <= 2 and text.isascii()) or text.replace(".", "").isdigit()
        return text if is_bare else text.join(self.record.quotes)

    def joined(self, *sentences: str) -> str:
        return self.space.join(filter(None, sentences))

    def correction(self, version: int) -> str:
        return self.gettext(
            "This is version {version} of your letter. "
            "It replaces any earlier version for this period.",
            version=version,
        )

    def number(self, value: float) -> str:
        return f"{Decimal(f'{value:.15g}'):,f}".translate(self.symbols)

    def tenths(self, tenths: int) -> str:
        return f"{tenths / 10:.1f}".translate(self.symbols)

    def percent(self, number: str) -> str:
        return self._percent.format(number)

    def date(self, day: date) -> str:
        return dates.format_date(day, "long", self.locale)

    def _listed(self, items: tuple[str, ...]) -> str:
        return lists.format_list(items, locale=self.locale)

    def series(self, items: Sequence[str]) -> str:
        """A list with no "and"."""
        return str(self.locale.list_patterns["standard"]["middle"].format("", "").join(items))

    def amount(self, scale: Scale, value: float, unit: str = "") -> str:
        if scale.percent and scale.unit not in DURATIONS:
            text = self.percent(self.number(value))
            return text if unit in ("", "%") or scale.attainment else self._beside(text, unit)
        return self.with_unit(value, scale.unit if scale.unit in DURATIONS else unit or scale.unit)

    def with_unit(self, value: float, unit: str) -> str:
        if unit in DURATIONS:
            return write_duration(value, unit)
        if unit == "%":
            return self.percent(self.number(value))
        for word, size in self.record.multiples if _is_money(unit) else ():
            if abs(value) >= size and round(value / size, 2) == value / size:
                return self._beside(self.number(value / size) + word, unit)
        return self._beside(self.number(value), unit)

    def _beside(self, number: str, unit: str) -> str:
        if not unit or (self._sign_leads and unit[-1] in LEADING_SIGNS):
            return unit + number
        return number + "\xa0" * self.record.spaces + unit

    def value(self, scale: Scale, value: float | str, unit: str = "") -> str:
        """Rounded for reading, but never across a cut: 89.996 is not shown as 90."""
        if isinstance(value, str):
            return value
        if scale.kind == "levels":
            return self.word(scale.names[int(value)])
        cuts = [*scale.cuts, *[100.0] * scale.attainment]
        for digits in range(2 - scale.attainment, 16):
            shown = round(value, digits)
            if shown == value or (
                abs(shown - value) <= abs(value) / 200
                and all(_side(scale, shown, cut) == _side(scale, value, cut) for cut in cuts)
            ):
                break
        return self.amount(scale, shown, unit)

    def span(self, scale: Scale, low: int, high: int, unit: str = "") -> str:
        """The values whose levels run from `low` to `high`, such as "at least 4"."""
        _, top = self.gettext, scale.size - 1
        if scale.kind != "numbers":
            worst, best = self.word(scale.names[low]), self.word(scale.names[high])
            if low == high:
                return worst
            if high == top:
                return _("{level} or better", level=worst)
            return (
                _("{low} to {high}", low=worst, high=best)
                if low
                else _("{level} or lower", level=best)
            )
        if scale.better == "lower":
            low, high = top - high, top - low
        start = self.amount(scale, scale.cuts[low - 1], unit) if low else None
        end = self.amount(scale, scale.cuts[high], unit) if high < top else None
        if scale.attainment and scale.better == "lower" and (start or end):
            if start and end:
                return _("over {low} and at most {high}", low=start, high=end)
            return _("over {value}", value=start) if start else _("at most {value}", value=end)
        if start and end:
            return _("{low} to under {high}", low=start, high=end)
        if start or end:
            return _("at least {value}", value=start) if start else _("under {value}", value=end)
        return _("any value")

    def branch(self, scale: Scale, values: Sequence[int], missing: str = "(missing)") -> str:
        """The name of a tree's branch or a rule's value, for HR. `Scale.size` means missing."""
        levels = [value for value in values if value < scale.size]
        if len(levels) == 1 and scale.kept:
            kept = scale.kept[::-1] if scale.better == "lower" else scale.kept
            names = [self.amount(scale, kept[levels[0]])]
        elif scale.better == "none":
            names = [self.span(scale, level, level) for level in levels]
        else:
            names = [self.span(scale, min(levels), max(levels))] if levels else []
        return ", ".join(names + [missing] * (len(levels) < len(values)))


def _is_money(unit: str) -> bool:
    """And is not counted in thousands or the like already."""
    read = affix(unit)
    return bool(read and read.unit and not read.power and is_currency(read.unit))


def _side(scale: Scale, value: float, cut: float) -> bool:
    return value > cut if scale.attainment and scale.better == "lower" else value >= cut
