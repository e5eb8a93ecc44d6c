"""The part of a file that letters of one outline share: its pages, forms, tags and links."""

from functools import lru_cache

from appraisal.letters.pdf import objects
from appraisal.letters.pdf.objects import INFO, PAGES, File, Object, references, string
from appraisal.letters.pdf.stacking.painting import (
    FONTS,
    OWN_NUMBER,
    Form,
    Link,
    Mark,
    Painting,
    Paper,
    Tag,
)
from appraisal.letters.pdf.stacking.typesetting import number

POINTS = 0.75  # in a CSS pixel
_PROFILE, _METADATA, _ROOT, _DOCUMENT = range(INFO + 1, INFO + 5)

# For each page's blocks: the painting, the list or table, and where it stands if it has links.
Outline = tuple[tuple[tuple[Painting, int, float], ...], ...]


@lru_cache(512)
def start_of(paper: Paper, outline: Outline, is_tagged: bool) -> tuple[File, bytes]:
    """All that holds no slot's text; and the entries for the fonts that its forms embed.

    It refers by position to what follows: the dictionary of fonts, and each page's content.
    """
    made = _Objects(paper)
    pages = [made.add() for _ in outline]
    firsts = [[made.reserve(painting.form) for painting, *_ in blocks] for blocks in outline]
    if is_tagged:
        for page, blocks, starts in zip(pages, outline, firsts, strict=True):
            made.add_structure(page, blocks, starts)
    resources = made.add()
    fonts, forms, own_fonts = resources + 1, [], dict[str, int]()
    size = b" ".join(number(POINTS * each) for each in (paper.width, paper.height))
    for n, page in enumerate(pages):
        made[page] = (
            b"<</Type/Page/Parent %d 0 R/MediaBox[0 0 %b]/Tabs/S/StructParents %d"
            b"/Resources %d 0 R/Contents %d 0 R/Annots%b>>"
        ) % (PAGES, size, page, resources, fonts + 1 + n, references(made.links.get(page, ())))
        for k, ((painting, *_), first) in enumerate(zip(outline[n], firsts[n], strict=True)):
            if form := painting.form:
                made.objects[first : first + len(form.objects)] = _moved(form, first, fonts)
                forms.append(b"/B%d-%d %d 0 R" % (n, k, first + len(form.objects)))
                own_fonts |= {name: first + each for name, each in form.fonts.items()}
    alphas = sorted({name for page in outline for each, *_ in page for name in each.alphas})
    states = "".join(f"/{e}<</{'CA' if e[0] == 'A' else 'ca'} {e[1:]}>>" for e in alphas).encode()
    made[resources] = b"<</Font %d 0 R/ExtGState<<%b>>/XObject<<%b>>>>" % (
        fonts,
        states,
        b"".join(forms),
    )
    entries = "".join(f"/{name} {each} 0 R" for name, each in own_fonts.items())
    return File().plus(made.finished(pages)), entries.encode()


def _moved(form: Form, first: int, fonts: int) -> list[Object]:
    def moved(number: int) -> int:
        return fonts if number == FONTS else first + number

    return [
        (objects.renumbered(head, moved).replace(OWN_NUMBER, b"%d" % n), data)
        for n, (head, data) in enumerate(form.objects, first + 1)
    ]


class _Objects:
    """With the tree that screen readers follow. That knows a page or a form by its number."""

    def __init__(self, paper: Paper) -> None:
        self.paper, self.objects = paper, [(b"", b"")] * _DOCUMENT
        self.top: list[int] = []
        self.owners: dict[int, dict[int, int]] = {}  # of each mark, by its page or form
        self.links: dict[int, list[int]] = {}  # by page
        self.linked: dict[int, int] = {}  # each one's owner

    def __setitem__(self, number: int, data: bytes) -> None:
        self.objects[number - 1] = data, b""

    def add(self) -> int:
        self.objects.append((b"", b""))
        return len(self.objects)

    def reserve(self, form: Form | None) -> int:
        first = len(self.objects)
        self.objects += form.objects if form else ()
        return first

    def add_structure(
        self, page: int, blocks: tuple[tuple[Painting, int, float], ...], firsts: list[int]
    ) -> None:
        owners = self.owners[page] = {}

        def add(tag: Tag, parent: int) -> int:
            own, kids = self.add(), []
            for kid in tag.kids:
                if isinstance(kid, Tag):
                    kids.append(b"%d 0 R" % add(kid, own))
                elif isinstance(kid, int):
                    kids.append(b"%d" % kid)
                    owners[kid] = own
                elif isinstance(kid, Mark):
                    kids.append(b"<</Type/MCR/Stm %d 0 R/MCID %d>>" % kid)
                    self.owners.setdefault(kid.stream, {})[kid.number] = own
                else:
                    kids.append(b"<</Type/OBJR/Obj %d 0 R>>" % self._link(kid, page, own))
            entries = (tag.name, parent, page, tag.entries, b" ".join(kids))
            self[own] = b"<</S/%b/P %d 0 R/Pg %d 0 R%b/K[%b]>>" % entries
            return own

        tags, marked, last = list[Tag](), 0, -1
        for (painting, group, shift), first in zip(blocks, firsts, strict=True):
            for tag in (_placed(each, marked, first, shift) for each in painting.tags):
                tags.append(_joined(tags.pop(), tag) if group == last else tag)
            marked += painting.slots
            last = group if painting.tags else last
        self.top += [add(tag, _DOCUMENT) for tag in tags]

    def _link(self, link: Link, page: int, owner: int) -> int:
        height, own, corners = self.paper.height, self.add(), list[float]()
        for left, top, right, bottom in link.areas:
            corners += (left, height - bottom, right, height - bottom)
            corners += (right, height - top, left, height - top)
        area = (f(corners[axis::2]) for f in (min, max) for axis in (0, 1))
        rectangle, quads = (b" ".join(number(POINTS * v) for v in e) for e in (area, corners))
        self[own] = (
            b"<</Type/Annot/Subtype/Link/F 4/BS<</W 0>>/StructParent %d/Rect[%b]/QuadPoints[%b]"
            b"/Contents%b/A<</S/URI/URI%b>>>>"
        ) % (own, rectangle, quads, string(link.address), string(link.address))
        self.links.setdefault(page, []).append(own)
        self.linked[own] = owner
        return own

    def finished(self, pages: list[int]) -> list[Object]:
        parents = {own: b"%d 0 R" % owner for own, owner in self.linked.items()} | {
            key: references(each for _, each in sorted(marks.items()))
            for key, marks in self.owners.items()
        }
        self[_ROOT] = b"<</Type/StructTreeRoot/K[%d 0 R]/ParentTree<</Nums[%b]>>>>" % (
            _DOCUMENT,
            b" ".join(b"%d %b" % each for each in sorted(parents.items())),
        )
        self[_DOCUMENT] = b"<</S/Document/P %d 0 R/K%b>>" % (_ROOT, references(self.top))
        catalogue = (
            b"/Lang%b/Metadata %d 0 R/StructTreeRoot %d 0 R/MarkInfo<</Marked true>>"
            b"/ViewerPreferences<</DisplayDocTitle true>>/OutputIntents[<</Type/OutputIntent"
            b"/S/GTS_PDFA1/DestOutputProfile %d 0 R/OutputConditionIdentifier(sRGB)>>]"
        ) % (string(self.paper.language), _METADATA, _ROOT, _PROFILE)
        roots = objects.roots(self.paper.title, pages, catalogue)
        return [*roots, self.paper.colour_profile, self.paper.metadata, *self.objects[_METADATA:]]


@lru_cache(4096)
def _placed(tag: Tag, marked: int, first: int, shift: float) -> Tag:
    """With its slots, its form and its links as they are numbered and placed on the page."""
    kids: list[Tag | Mark | Link | int] = []
    for kid in tag.kids:
        match kid:
            case Tag():
                kids.append(_placed(kid, marked, first, shift))
            case Mark():
                kids.append(Mark(first + kid.stream, kid.number))
            case Link():
                areas = tuple((a, b + shift, c, d + shift) for a, b, c, d in kid.areas)
                kids.append(Link(kid.address, areas))
            case _:
                kids.append(marked + kid)
    return tag._replace(kids=tuple(kids))


def _joined(first: Tag, second: Tag) -> Tag:
    """Two parts of one list or table."""
    last, next = first.kids[-1], second.kids[0]
    if (
        isinstance(last, Tag)
        and isinstance(next, Tag)
        and last.name == next.name in (b"THead", b"TBody")
    ):
        return first._replace(kids=(*first.kids[:-1], _joined(last, next)))
    return first._replace(kids=first.kids + second.kids)
