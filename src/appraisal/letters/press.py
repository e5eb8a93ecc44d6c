"""Prints letters a batch at a time, in whichever languages they are in."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from appraisal.assessment import Assessment
from appraisal.errors import Findings
from appraisal.letters.markup import Markup

if TYPE_CHECKING:
    from appraisal.letters.printer import Printer

T = TypeVar("T")

# Taking a whole batch through each stage keeps that stage in the processor's cache, which saves
# about a quarter of the time.
_BATCH = 50


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, _BATCH)), [])


class Press:
    def __init__(self, markup: Markup) -> None:
        self.markup, self.findings = markup, Findings()
        self.printer = cache(self._printer)

    def _printer(self, language: str) -> "Printer":
        # Slow to import, not needed where every letter is cached, and unsafe before a fork.
        from appraisal.letters.printer import Printer

        return Printer(self.markup, language)

    def pdfs(self, letters: list[tuple[Assessment, str]]) -> dict[str, bytes]:
        """By id, from each person's HTML. Why any is missing is in `findings`."""
        started = {p.id: self.printer(p.language).start(html, p.id) for p, html in letters}
        printed = {}
        for employee, finish in started.items():
            with self.findings.collecting():
                printed[employee] = finish()
        return printed
