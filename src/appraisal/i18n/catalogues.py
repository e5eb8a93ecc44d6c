"""Each language's sentences: the built-in ones, under a project's catalogue and its `wording`."""

import gettext
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from babel.messages import Catalog, pofile

from appraisal.base.decoding import decode_own
from appraisal.base.errors import InputError, counted, did_you_mean, quoted, some
from appraisal.base.languages import BUILT_IN, written_in
from appraisal.base.merging import STANDARD, blanks
from appraisal.base.software import PACKAGE
from appraisal.base.text import fold
from appraisal.config.settings import Config
from appraisal.config.texts import Text, no_such_field, own_words

CATALOGUES = PACKAGE / "translations"
SOURCE = "en"  # the language that the code words its sentences in


def _one_or_many(count: int) -> int:
    return int(count != 1)


@dataclass(frozen=True)
class Catalogue:
    forms: dict[str, tuple[str, ...]]  # by the English sentence, or its singular
    plural: Callable[[int], int] = _one_or_many  # which form a count takes
    words: dict[str, str] = field(default_factory=dict)  # for the project's grades and other names


@cache
def built_in(name: str) -> Catalogue:
    return parsed((CATALOGUES / f"{name}.po").read_text("utf-8"), name)


@cache
def parsed(text: str, name: str) -> Catalogue:
    try:
        catalog = pofile.read_po(io.StringIO(text), abort_invalid=True)
        plural = gettext.c2py(catalog.plural_expr)
    except (pofile.PoFileError, ValueError, IndexError) as error:
        raise InputError(
            f"{name} is not a gettext catalogue ({error}). "
            "`appraisal wording --catalogue` gives one to start from."
        ) from None
    forms = {}
    for message in (each for each in catalog if each.id and not each.fuzzy):
        ids, strings = (
            (e,) if isinstance(e, str) else e or () for e in (message.id, message.string)
        )
        if strings and all(strings):
            forms[ids[0]] = tuple(re.sub(r"[\0-\x1f]", " ", each) for each in strings)
    return Catalogue(forms, plural)


def of_project(
    config: Config, language: str, beneath: Catalogue, read: Callable[[str], bytes]
) -> Catalogue:
    """`read` gives the project's file for a tag. A region has its language's too."""
    for tag in (language.rpartition("-")[0], language):
        if (own := config.languages.get(tag)) and own.catalogue:
            over = parsed(decode_own(read(tag), own.catalogue), own.catalogue)
            beneath = replace(over, forms=beneath.forms | over.forms) if over.forms else beneath
    return beneath


def reworded(catalogue: Catalogue, config: Config, tag: str) -> Catalogue:
    forms, is_only = dict(catalogue.forms), not config.columns.language
    for key, text in config.wording.items():
        in_use = {english for english, own in catalogue.forms.items() if _is_among(key, own)}
        for english in in_use or _sentences_for(key):
            # One text is in the language of what it replaces, so it reaches no other's letters.
            if (
                new := written_in(text, tag)
                if isinstance(text, dict)
                else (in_use or is_only) and text
            ):
                old = forms.get(english, (english,))
                places = [_is_among(key, (each,)) for each in old] if in_use else [True] * len(old)
                forms[english] = tuple(
                    new if is_meant else each for each, is_meant in zip(old, places, strict=True)
                )
    own = ((_own_word(config, key), text) for key, text in config.wording.items())
    words = {k: written_in(text, tag) if isinstance(text, dict) else text for k, text in own}
    return replace(
        catalogue, forms=forms, words={k: text for k, text in words.items() if k and text}
    )


def _is_among(key: str, forms: tuple[str, ...]) -> bool:
    return _loosely(key) in map(_loosely, forms)


@cache
def _loosely(sentence: str) -> str:
    """As someone might type it, with or without its full stop."""
    return fold(sentence).replace("’", "'").rstrip(".:。")


def _sentences_for(key: str) -> set[str]:
    """The English sentences that it is, in any built-in language."""
    for language in BUILT_IN.values():
        forms = built_in(language.catalogue).forms
        if found := {english for english, own in forms.items() if _is_among(key, own)}:
            return found
    return set()


def _own_word(config: Config, key: str) -> str | None:
    return next((each for each in own_words(config) if fold(each) == fold(key)), None)


def wording_faults(config: Config, catalogues: list[Catalogue]) -> Iterator[str]:
    """`catalogues` are those of the project's language, and of any that it adds."""
    fields = [*STANDARD, *config.fields]
    sentences = [each for c in catalogues for forms in c.forms.values() for each in forms]
    for key, text in config.wording.items():
        place = f"config.yaml, `wording`, {quoted(key)}: "
        english = {e for c in catalogues for e, own in c.forms.items() if _is_among(key, own)}
        english = english or _sentences_for(key)
        if not english and not _own_word(config, key):
            known = [*sentences, *built_in(SOURCE).forms, *own_words(config)]
            hint = did_you_mean(key, known) or " `appraisal wording` lists them."
            yield f"{place}no letter has these words.{hint}"
            continue
        allowed = [*(name for each in english for name in _blanks_of(each)), *fields]
        for each in Text("wording", text, True).versions:
            for name in (name for name in blanks(each) if name not in allowed):
                yield place + no_such_field(name, allowed)


def _blanks_of(english: str) -> list[str]:
    return [name for each in built_in(SOURCE).forms[english] for name in blanks(each)]


def catalogue_faults(catalogue: Catalogue, name: str, tag: str) -> Iterator[str]:
    """Where it would let English, or a raw blank, into a letter."""
    wanted = built_in(SOURCE).forms
    if missing := [quoted(each) for each in wanted if each not in catalogue.forms]:
        yield (
            f"{name} lacks {counted(len(missing), 'sentence')}: {some(missing, 3)}. "
            f"`appraisal wording {tag} --catalogue` gives it with those added, to translate."
        )
    for english in wanted.keys() & catalogue.forms.keys():
        used = {each for form in catalogue.forms[english] for each in blanks(form)}
        for each in sorted(used - {*_blanks_of(english), *STANDARD}):
            yield f"{name}: {quoted(english)} has no blank {{{each}}}. Keep the English names."


def as_po(catalogue: Catalogue, locale: str) -> bytes:
    """Every sentence, with what the catalogue has for it."""
    catalog = Catalog(locale.replace("-", "_"), header_comment="", project="appraisal", fuzzy=False)
    for english, source in built_in(SOURCE).forms.items():
        forms = catalogue.forms.get(english, ("",) * catalog.num_plurals)
        catalog.add(*((source, forms) if len(source) > 1 else (english, forms[0])))
    pofile.write_po(written := io.BytesIO(), catalog, width=0)
    return written.getvalue()
