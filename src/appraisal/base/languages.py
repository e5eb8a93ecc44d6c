"""The languages of letters, and the ways in which people name them."""

from appraisal.base.text import fold

_NAMES = {
    "en": "en eng english en-gb en-us en-au en-ca en-in en-sg 英文 英语 英語",
    "zh-Hans": "zh zh-cn zh-sg zh-hans zh-hans-cn chinese simplifiedchinese chinese(simplified) "
    "中文 汉语 简体 简体中文",
    "zh-Hant": "zh-tw zh-hk zh-mo zh-hant zh-hant-tw zh-hant-hk traditionalchinese "
    "chinese(traditional) 繁體 繁體中文 繁体 繁体中文 正體中文",
}
_BY_NAME = {name: language for language, names in _NAMES.items() for name in names.split()}

CHOICES = "en, zh (Simplified Chinese) or zh-Hant (Traditional)"


def language_named(name: str) -> str | None:
    return _BY_NAME.get(fold(name.replace("_", "-")))


def in_language(text: str | dict[str, str], language: str) -> str:
    """A config text for one reader: their language, else the other Chinese, else the first."""
    if isinstance(text, str):
        return text
    kin = (words for tag, words in text.items() if tag[:2] == language[:2])
    return text.get(language) or next(kin, None) or next(iter(text.values()))
