"""Each person's results and letter in short, for their card in the report."""

from collections.abc import Iterable, Iterator
from itertools import batched

from appraisal.letters.letter import Letter
from appraisal.letters.markup import Markup
from appraisal.records.assessment import Assessment
from appraisal.records.card import Card, Deck, Table

_DECK = 250  # people


def decks(markup: Markup, people: Iterable[Assessment], language: str) -> Iterator[Deck]:
    """The tables are in `language`, and each letter in its own."""
    for some in batched(people, _DECK, strict=False):
        yield Deck.of({person.id: _card(markup, person, language) for person in some})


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
