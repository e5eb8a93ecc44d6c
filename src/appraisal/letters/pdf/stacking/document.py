"""Assembles stacked pages into a tagged PDF/A-3a file."""

import io
from functools import lru_cache
from typing import Any, NamedTuple

import pydyf

from appraisal.letters.pdf.stacking.fonts import Face, Glyphs, Written, deflated
from appraisal.letters.pdf.stacking.layout import (
    FIRST_IMAGE_OBJECT,
    POINTS,
    Paper,
    Shape,
    Tag,
    operators,
)

_PARENTS = {
    "<ul>": "L",
    '<table class="indicators">': "Table",
    "<thead>": "THead",
    "<tbody>": "TBody",
}


class Placed(NamedTuple):
    shape: Shape
    operators: bytes
    glyphs: Glyphs
    top: float
    parents: tuple[str, ...]
    group: int


class Page(NamedTuple):
    blocks: list[Placed]
    footer: bytes
    footer_glyphs: Glyphs


Outline = tuple[tuple[tuple[Tag, tuple[str, ...], int], ...], ...]  # each page's blocks


def assemble(paper: Paper, pages: list[Page], is_tagged: bool = True) -> bytes:
    pdf, blocks = pydyf.PDF(), [block for page in pages for block in page.blocks]
    resources: dict[str, Any] = {}
    if forms := {name: form for block in blocks for name, form in block.shape.forms.items()}:
        resources["XObject"] = pydyf.Dictionary(forms).data
        for data in (data for block in blocks for data in block.shape.objects):
            pdf.add_object(Written(data))
    outline = tuple(
        tuple((b.shape.tag, b.parents, b.group) for b in page.blocks if is_tagged) for page in pages
    )
    fixed = _fixed_objects(paper, outline, len(pdf.objects))
    pdf.objects += fixed.objects
    pdf.objects[1:FIRST_IMAGE_OBJECT] = fixed.roots
    pdf.info["Title"] = _string(paper.title)

    # The fixed objects refer to these by position: the resources, then each page's content.
    pdf.add_object(shared := pydyf.Dictionary(resources))
    for page in pages:
        pdf.add_object(Written(deflated(_content(paper, page))))
    states = {name: state for block in blocks for name, state in block.shape.states.items()}
    used: dict[Face, dict[int, str]] = {}
    drawn = ((*(block.glyphs for block in page.blocks), page.footer_glyphs) for page in pages)
    for face, own in (each for page in drawn for glyphs in page for each in glyphs):
        if own or face not in used:  # as in WeasyPrint, a glyph's first text holds
            used[face] = own | used.get(face, {})
    shared["ExtGState"] = pydyf.Dictionary(states).data
    shared["Font"] = pydyf.Dictionary(
        {face.key: face.embed(pdf, own) for face, own in used.items()}
    ).data
    output = io.BytesIO()
    pdf.write(output, "1.7", identifier=True)
    return output.getvalue()


def _content(paper: Paper, page: Page) -> bytes:
    parts = [_matrix(POINTS, -POINTS, POINTS * paper.height), page.footer]
    marked = 0
    for block in page.blocks:
        numbers = tuple(range(marked, marked := marked + len(block.shape.baselines)))
        parts += (b"q", _matrix(1, 1, block.top), block.operators % numbers, b"Q")
    return b"\n".join(parts)


_string = lru_cache(16)(lambda text: pydyf.String(text).data)


@lru_cache(4096)
def _matrix(across: float, down: float, shift: float) -> bytes:
    stream = pydyf.Stream()
    stream.set_matrix(across, 0, 0, down, 0, shift)
    return operators(stream)


class _Fixed(NamedTuple):
    objects: list[Written]  # already numbered
    roots: list[Written]  # the page tree and the catalogue


@lru_cache(512)
def _fixed_objects(paper: Paper, outline: Outline, first: int) -> _Fixed:
    """What holds no text of the letter: its pages, structure, colour profile and metadata."""
    pdf = pydyf.PDF()
    pdf.objects += [None] * (first - len(pdf.objects))
    pdf.add_object(profile := Written(paper.colour_profile))
    pdf.add_object(metadata := Written(paper.metadata))
    size = pydyf.Array([0, 0, POINTS * paper.width, POINTS * paper.height])
    pages = [
        pydyf.Dictionary(
            {
                "Type": "/Page",
                "Parent": pdf.pages.reference,
                "MediaBox": size,
                "Tabs": "/S",
                "StructParents": number,
            }
        )
        for number in range(len(outline))
    ]
    for page in pages:
        pdf.add_page(page)
    structure = _add_structure(pdf, pages, outline)
    for number, page in enumerate(pages, 1):
        page["Resources"] = f"{len(pdf.objects)} 0 R"
        page["Contents"] = f"{len(pdf.objects) + number} 0 R"
    intent = pydyf.Dictionary({
        "Type": "/OutputIntent", "S": "/GTS_PDFA1", "DestOutputProfile": profile.reference,
        "OutputConditionIdentifier": pydyf.String("sRGB"),
    })  # fmt: skip
    catalog = {
        "Lang": pydyf.String(paper.language).data,
        "Metadata": metadata.reference,
        "OutputIntents": pydyf.Array([intent]).data,
        "StructTreeRoot": structure,
        "MarkInfo": pydyf.Dictionary({"Marked": "true"}).data,
        "ViewerPreferences": pydyf.Dictionary({"DisplayDocTitle": "true"}).data,
    }
    pdf.catalog.update(catalog)
    written = [each and Written(each.data, each.number) for each in pdf.objects[1:]]
    return _Fixed(written[first - 1 :], written[: FIRST_IMAGE_OBJECT - 1])


def _add_structure(pdf: pydyf.PDF, pages: list[pydyf.Dictionary], outline: Outline) -> bytes:
    """The tree that screen readers follow, and the map from marked content back into it."""

    def element(name: str, parent: pydyf.Dictionary) -> pydyf.Dictionary:
        pdf.add_object(
            made := pydyf.Dictionary({"S": f"/{name}", "P": parent.reference, "K": pydyf.Array()})
        )
        parent["K"].append(made.reference)
        return made

    def add(
        tag: Tag, parent: pydyf.Dictionary, page: pydyf.Dictionary, owners: pydyf.Array
    ) -> None:
        made = element(tag.name, parent)
        if tag.scope:
            made["A"] = pydyf.Dictionary({"O": "/Table", "Scope": f"/{tag.scope}"})
        for kid in tag.kids:
            if isinstance(kid, Tag):
                add(kid, made, page, owners)
            else:
                made["Pg"] = page.reference
                made["K"].append(len(owners))
                owners.append(made.reference)

    numbers = pydyf.Array()
    root = pydyf.Dictionary(
        {
            "Type": "/StructTreeRoot",
            "K": pydyf.Array(),
            "ParentTree": pydyf.Dictionary({"Nums": numbers}),
        }
    )
    pdf.add_object(root)
    document = element("Document", root)
    for number, (page, blocks) in enumerate(zip(pages, outline, strict=True)):
        numbers += [number, owners := pydyf.Array()]
        containers: dict[tuple[int, str], pydyf.Dictionary] = {}
        for tag, parents, group in blocks:
            parent = document
            for opening in parents:
                if (group, opening) not in containers:
                    containers[group, opening] = element(_PARENTS[opening], parent)
                parent = containers[group, opening]
            add(tag, parent, page, owners)
    reference: bytes = root.reference
    return reference
