"""Finds what would stop the letters from being printed, by printing as few of them as show it."""

import re
from collections import deque
from collections.abc import Iterable
from html import escape, unescape

import pandas as pd

from appraisal.base.merging import FIELD
from appraisal.config.settings import Config
from appraisal.config.texts import own_words, texts
from appraisal.letters.issuing import issue
from appraisal.letters.pdf.printer import Printer, no_glyph
from appraisal.letters.proofs import Proof, Proofs
from appraisal.records.assessment import Assessment
from appraisal.records.roster import NO_GRADE, Roster

# Whatever makes the renderer load a file.
_REFERENCE = re.compile(
    r"""(?i)\b(?:src|srcset|href|data)\s*=\s*("[^"]*"|'[^']*'|\S+)|url\([^)]*|@import[^;]*"""
)
_OWN_TEXTS = ("id", "name", "family", "department", "manager", "comment")


def telling_rows(people: pd.DataFrame, roster: Roster) -> list[int]:
    """Under the built-in template, those whose letters hold all that anyone's own texts do."""
    if goals := [each for cohort in roster.cohorts.values() for each in cohort.goals.values()]:
        every = pd.concat(goals)
        words = every["title"] + every["unit"]
        odd = every.assign(words=words)[~words.map(str.isascii).astype(bool)]
        titles = odd.groupby("row")["words"].sum()
        people = people.assign(goals=titles.reindex(people.index, fill_value=""))
    graded = people[people["grade"] != NO_GRADE]
    first: dict[object, int] = {}
    kinds = ["language", "grade_source", "family", *people.filter(["entity"]).columns]
    for kind, alike in graded.groupby(kinds):
        first[kind] = int(alike.index[0])
        for name in [*_OWN_TEXTS, *people.filter(regex=f"^(rater$|cap$|goals$|{FIELD})").columns]:
            seen: set[str] = set()
            for row, text in zip(alike.index.tolist(), alike[name].tolist(), strict=True):
                if not text.isascii() and not seen.issuperset(text):
                    first |= {(kind[:2], name, each): row for each in set(text) - seen}
                    seen.update(text)
    return sorted(set(first.values()))


def try_letters(proofs: Proofs, people: Iterable[Assessment]) -> None:
    """Raises what printing these people's letters would.

    Each is worded. Printing can then fail only on a file that a letter refers to, or on a
    character. So one letter is printed for each set of references, and one for each character that
    a page of them all shows to be missing.
    """
    markup = proofs.markup
    printer = Printer(markup)
    printed: dict[object, Assessment] = {}
    holders: dict[str, dict[str, Assessment]] = {}  # by language and character
    for person in people:
        html = _worded(proofs, person).html
        printed.setdefault((person.language, *(m[0] for m in _REFERENCE.finditer(html))), person)
        seen = holders.setdefault(person.language, {})
        seen |= dict.fromkeys(set(_beyond_ascii(unescape(html))) - seen.keys(), person)
    units = "".join(scale.unit for each in markup.model.values() for scale in each.scales)
    for language, seen in holders.items():
        worded = set(_beyond_ascii(_wording(markup.config, language)))
        for each in _undrawn(printer, language, {*worded, *units, *seen}):
            if each in worded or each in units:
                holder = "config.yaml" if each in worded else "A column's currency"
                printer.remarks.problems.append(no_glyph(each, holder))
            else:
                printed[language, each] = seen[each]
    chosen = {person.id: person for person in printed.values()}.values()
    deque(issue((_worded(proofs, person) for person in chosen), printer), 0)


def _worded(proofs: Proofs, person: Assessment) -> Proof:
    """Even if their letter is carried, since they may stand for someone whose letter is not."""
    proof = proofs.latest(person)
    return proofs.as_approved(person, proof.edition) if proof.is_carried else proof


def _wording(config: Config, language: str) -> str:
    """The config's words that only some letters hold."""
    worded = [
        *(each.wording for each in texts(config) if each.key != "mail"),
        *config.wording.values(),
    ]
    return "".join([*own_words(config), *(config.local(each, language) for each in worded)])


def _beyond_ascii(text: str) -> str:
    return "" if text.isascii() else re.sub(r"[\0-\x7f]+", "", text)


def _undrawn(printer: Printer, language: str, characters: set[str]) -> list[str]:
    listed = sorted(characters)
    lines = (escape(" ".join(listed[start : start + 20])) for start in range(0, len(listed), 20))
    _, missing = printer.whole(printer.markup.plain_style(language)).pdf(
        f'<html lang="{language}"><p>' + "<p>".join(lines)
    )
    return [each for each in missing if each in characters]
