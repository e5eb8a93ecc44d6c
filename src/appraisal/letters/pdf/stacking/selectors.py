"""Finds the rules of a style sheet that would tell a block alone from that block in its letter."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import tinycss2

from appraisal.letters.pdf.stacking.blocks import Unstackable

_BY_POSITION = re.compile(r"(?i)\s*[+~]|:(?:nth\b|has\(|(?:first|last|only)-(?:child|of-type))")
_BY_VALUE = re.compile(r"(?i)\[\s*(?:title|style)\b")
_INNER = re.compile(r"(?i)(?:tr|td|th|li)(?![\w-])")


def counts_siblings(css: str, body_classes: Iterable[str]) -> bool:
    """Whether it picks by position within a block. It may not pick among the blocks themselves."""
    outer = re.compile("|".join(["html|body|:|\\*|&|\\[", *(rf"\.{e}\b" for e in body_classes)]))
    found = False
    for selector in _selectors(tinycss2.parse_stylesheet(css)):
        if position := _BY_POSITION.search(selector):
            *ancestors, own = re.split(r"[\s>]+", selector[: position.start()])
            found = True
        is_inside = not position or _INNER.match(own) or not all(map(outer.match, ancestors))
        if _BY_VALUE.search(selector) or not is_inside:
            raise Unstackable(f"the style `{selector}` picks a block by where it stands")
    return found


def _selectors(rules: Iterable[Any]) -> Iterator[str]:
    for rule in rules:
        if rule.type in ("qualified-rule", "at-rule") and rule.content:
            yield from map(str.strip, tinycss2.serialize(rule.prelude).split(","))
            yield from _selectors(tinycss2.parse_blocks_contents(rule.content))
