"""Breaks a column of blocks into pages, as CSS has it."""

from typing import NamedTuple

from appraisal.letters.pdf.stacking.blocks import HEAD, Place, Unstackable
from appraisal.letters.pdf.stacking.shapes import Filled


class Block(NamedTuple):
    place: Place
    filled: Filled


Placed = tuple[Block, float]  # with how far below its place in its own layout it stands


def paginate(blocks: list[Block], areas: list[tuple[float, ...]]) -> list[list[Placed]]:
    """`areas` gives the top, height, left and width inside the margins of the first three pages."""
    _require_even_columns(blocks)
    pages: list[list[Placed]] = []
    start = 0
    while start < len(blocks):
        top, room, *across = areas[len(pages) and 2 - len(pages) % 2]
        if across != list(areas[0][2:]):
            raise Unstackable("its pages have different side margins")
        heads = _repeated_heads(blocks, start)
        keeps_margin = not start or _between(blocks, start) == "page"
        placed = _filled([*heads, *blocks[start:]], room, keeps_margin, top - areas[0][0])
        end = start + len(placed) - len(heads)
        is_cut = end < len(blocks) and _between(blocks, end) != "page"
        while start < end < len(blocks) and _between(blocks, end) == "avoid":
            end -= 1
        if end <= start:
            raise Unstackable("blocks that must stay together are longer than a page")
        if is_cut and any(
            e.filled.extent.is_breakable for e in blocks[end : start + len(placed) + 1]
        ):
            raise Unstackable("a page ends inside a block")
        pages.append(placed[: len(heads) + end - start])
        start = end
    for n, page in enumerate(pages):
        if any(block.filled.extent.needs_top and (n or shift) for block, shift in page):
            raise Unstackable("something is placed by the page, or overlaps the block above it")
    return pages


def _filled(blocks: list[Block], room: float, keeps_margin: bool, top: float) -> list[Placed]:
    """As many as fit on a page. Margins that meet collapse."""
    placed: list[Placed] = []
    used, gap, is_ended = 0.0, 0.0, False
    for block in blocks:
        above, height, below, before, after, spare, *_ = block.filled.extent
        if not height:
            start = used
        else:
            start = used + (max(gap, above) + min(above, 0) if used or keeps_margin else 0)
            used, gap = start + height, below
        if used + spare > room + 1e-6 or is_ended or (placed and before == "page"):
            break
        placed.append((block, top + start - above))
        is_ended = after == "page"
    return placed


def _between(blocks: list[Block], n: int) -> str:
    wishes = blocks[n - 1].filled.extent.after, blocks[n].filled.extent.before
    if "page" in wishes:
        return "page"
    return "avoid" if "avoid" in wishes or _is_head(blocks[n - 1]) else ""


def _is_head(block: Block) -> bool:
    return any(tag.startswith(HEAD) for tag in block.place.frame.parents)


def _repeated_heads(blocks: list[Block], start: int) -> list[Block]:
    group = blocks[start].place.group
    return [each for each in blocks[:start] if each.place.group == group and _is_head(each)]


def _require_even_columns(blocks: list[Block]) -> None:
    columns = {(place.group, filled.extent.columns) for place, filled in blocks}
    if len(columns) != len(dict(columns)):
        raise Unstackable("a table's rows have different columns")
