"""Merge fields, such as {first_name}, in the texts that a project sets.

A setting's fields become marks, and one pass at the very end fills those in. No table can hold a
mark, so nobody's own text is ever read as a field.
"""

import re
from collections.abc import Callable, Collection, Mapping

FIELD = "field:"  # before the name of each of the project's own, as a column of the roster
STANDARD = ("name", "id", "department", "manager", "grade", "period", "organisation")
# As a template would write it, too.
BLANK = re.compile(r"\{(\{)? *(?:(?:fields|letter)\.)?(?P<name>[^\W\d]\w*) *\}(?(1)\})")
_MARK = re.compile("\x01([0-9]+)\x02")  # a number, which no filter of a template alters


def blanks(text: str) -> list[str]:
    return [each["name"] for each in BLANK.finditer(text)]


class Fields:
    def __init__(self, own: Collection[str]) -> None:
        self.names = [*STANDARD, *own]

    def marked(self, text: str) -> str:
        def mark(blank: re.Match[str]) -> str:
            name = blank["name"]
            return f"\x01{self.names.index(name)}\x02" if name in self.names else blank[0]

        return BLANK.sub(mark, text)

    def are_in(self, text: str) -> bool:
        return "\x01" in text

    def merged(
        self, text: str, values: Mapping[str, str], escape: Callable[[str], str] = str
    ) -> str:
        return _MARK.sub(lambda mark: escape(values.get(self.names[int(mark[1])], "")), text)
