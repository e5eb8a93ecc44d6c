"""Each person's results and letter in short, for their card in the report."""

from collections.abc import Iterable
from itertools import batched
from pathlib import Path

from appraisal.base.storage import adapter, as_json, digest, load, write
from appraisal.letters.letter import Letter
from appraisal.letters.markup import Markup
from appraisal.records.assessment import Assessment
from appraisal.records.card import Card, Deck, Table

_DECK = 250  # people


def decks(
    markup: Markup, assessed: Iterable[bytes], language: str, cache: Path, words: str
) -> list[Deck]:
    """The tables are in `language`, and each letter in its own.

    A deck is kept in `cache` while its people stay the same, and the hash of all its `words`.
    """
    found = {}
    for lines in batched(assessed, _DECK, strict=False):
        path = cache / digest(b"".join((words.encode(), *lines)))
        try:
            found[path] = load(path, Deck)
        except OSError, ValueError:
            people = map(adapter(Assessment).validate_json, lines)
            found[path] = Deck.of({each.id: _card(markup, each, language) for each in people})
            write(path, as_json(found[path]), durable=False)
    for path in {*cache.glob("*")} - found.keys():
        path.unlink()
    return list(found.values())


def _card(markup: Markup, person: Assessment, language: str) -> Card:
    letter = markup.sentences(person.family, person.language).word(person)
    figures = markup.for_hr(person.family, language)
    earlier, _ = figures.earlier(person), figures.gettext
    rows = (figures.row(person, a, earlier) for a in figures.shown)
    standing = _("Against the median") if figures.has_medians else ""
    results = [
        [_("Indicator"), *map(figures.period, earlier), markup.config.period, standing],
        *([row.label, *row.earlier, row.result, row.detail or row.standing] for row in rows),
        *(
            [row.label, *row.earlier, row.points, ""]
            for row in figures.adjustments(person, earlier)
        ),
    ]
    goals: Table = [list(figures.goal(each, [])[:-1]) for each in person.goals]
    if goals:
        goals.insert(0, [_("Goal"), _("Result"), _("Target"), _("Weight"), _("Attained")])
    comment = [line for each in letter.comments for line in (each.heading, *each.paragraphs)]
    said = _said(letter, markup.books.of(person.language).space)
    text = markup.merged("\n".join(said), person, as_html=False)
    return Card(results, goals, comment or letter.comment, person.language, text.splitlines())


def _said(letter: Letter, space: str) -> list[str]:
    opening = space.join([*letter.summary, *letter.why])
    steps = space.join([letter.outlook, *letter.steps])
    return list(filter(None, (opening, letter.strengths, letter.room, steps)))
