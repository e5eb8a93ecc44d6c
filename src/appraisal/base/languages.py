"""The languages of letters, and the ways in which people name them.

A language is its record here, or in a project's config, and its catalogue of sentences.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

lazy from babel import Locale, UnknownLocaleError, numbers

from appraisal.base.text import fold


@dataclass(frozen=True)
class Language:
    locale: str  # gives its dates, numbers and lists
    catalogue: str = ""  # the built-in one that it starts from
    names: tuple[str, ...] = ()
    fonts: tuple[str, ...] = ("Noto Sans", "Noto Sans CJK SC")
    quotes: tuple[str, str] = ("“", "”")
    spaces: bool = True  # between sentences, and before units
    best_first: bool = False  # in a list of the grades
    closing: str = "signatory"  # or "organisation": on the right, with the date below
    multiples: tuple[tuple[str, int], ...] = ()  # the words that sums of money are counted in


def _named(names: str) -> tuple[str, ...]:
    return tuple(names.split())


_CHINESE = Language("", spaces=False, best_first=True, closing="organisation")
BUILT_IN = {
    "en": Language(
        "en_GB", "en", _named("eng english en-gb en-us en-au en-ca en-in en-sg 英文 英语 英語 "
                              "englisch anglais inglés"),
    ),
    "de": Language(
        "de", "de", _named("deu ger german deutsch allemand alemán 德语 德文"), quotes=("„", "“")
    ),
    "es": Language(
        "es", "es", _named("spa spanish español espanol castellano spanisch espagnol 西班牙语"),
        quotes=("«", "»"),
    ),
    "fr": Language(
        "fr", "fr", _named("fra fre french français francais französisch francés 法语 法文"),
        quotes=("«\xa0", "\xa0»"),
    ),
    "zh-Hans": replace(
        _CHINESE, locale="zh_Hans", catalogue="zh_Hans", fonts=("Noto Sans CJK SC", "Noto Sans"),
        multiples=(("亿", 10**8), ("万", 10**4)),
        names=_named("zh zh-cn zh-sg zh-hans-cn chinese simplifiedchinese 中文 汉语 简体 简体中文"),
    ),
    "zh-Hant": replace(
        _CHINESE, locale="zh_Hant", catalogue="zh_Hant", fonts=("Noto Sans CJK TC", "Noto Sans"),
        multiples=(("億", 10**8), ("萬", 10**4)), quotes=("「", "」"),
        names=_named(
            "zh-tw zh-hk zh-mo zh-hant-tw zh-hant-hk traditionalchinese chinese(traditional) "
            "chinese(taiwan) chinese(hongkong) 繁體 繁體中文 繁体 繁体中文 正體中文 中文(繁體) "
            "中文(繁体) 中文(台灣) 中文(香港)"
        ),
    ),
}  # fmt: skip

TAG = r"[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,2}"


def language_named(name: str, known: Mapping[str, Language] = BUILT_IN) -> str | None:
    """Its tag. That has a region only if the region writes its numbers otherwise, like es-MX."""
    by_name = {_key(each): tag for tag, own in known.items() for each in (*own.names, tag)}
    whole = re.sub(r"\.utf-?8$", "", _key(name))
    for key in (whole, re.sub(r",.*\)", ")", whole), re.sub(r"\(.*\)", "", whole)):
        if key in by_name:
            return by_name[key]
    return _regional(whole, known) if re.fullmatch(TAG, whole) and "-" in whole else None


def _key(name: str) -> str:
    return fold(name.replace("_", "-"))


def _regional(name: str, known: Mapping[str, Language]) -> str | None:
    try:
        locale = Locale.parse(name, sep="-")
    except ValueError, UnknownLocaleError:
        return language_named(name.partition("-")[0], known)
    tags = (f"{locale.language}-{locale.script}", locale.language)
    if not (tag := next((each for each in tags if each in known), None)):
        return None
    is_alike = numbers.get_decimal_symbol(locale) == numbers.get_decimal_symbol(known[tag].locale)
    return tag if is_alike else f"{tag}-{locale.territory}"


def record_of(tag: str, known: Mapping[str, Language] = BUILT_IN) -> Language | None:
    if tag in known:
        return known[tag]
    wider = known.get(tag.rpartition("-")[0])
    return wider and replace(wider, locale=tag.replace("-", "_"), names=())


def in_language(text: str | dict[str, str], *languages: str) -> str:
    """A config text in the first of these languages, or its kin, that it has; else as it begins."""
    if isinstance(text, str):
        return text
    return next(filter(None, (*(written_in(text, each) for each in languages), *text.values())))


def written_in(text: dict[str, str], language: str) -> str | None:
    kin = (words for tag, words in text.items() if tag.split("-")[0] == language.split("-")[0])
    return text.get(language) or next(kin, None)
