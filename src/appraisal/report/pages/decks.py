"""Puts people's cards into summary.html. They are worded while the rest of it is made."""

from collections.abc import Iterable

from markupsafe import Markup

from appraisal.records.card import Deck

_PLACE = "<!-- decks -->\n"  # in the template
_DECK = Markup("""<script type="text/plain" data-ids="{}">{}</script>\n""")


def with_decks(page: str, decks: Iterable[Deck]) -> str:
    """It keeps its place for more."""
    own = "".join(_DECK.format("\t".join(each.ids), each.cards) for each in decks)
    return page.replace(_PLACE, own + _PLACE)
