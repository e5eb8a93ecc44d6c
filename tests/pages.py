"""A letter as it is stacked, beside the same letter laid out whole."""

import io
import subprocess

import numpy as np
from project import pdf_text

SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">'
    '<circle cx="4" cy="4" r="4" fill="teal"/><text x="1" y="6" font-size="4">Ab</text></svg>'
)


class Ways:
    """The two ways to print someone's letter."""

    def __init__(self, printer, person):
        style = printer.markup.style(person)
        self.stacker, self.layout = printer.stacker(style), printer.whole(style)

    def stacked(self, html):
        return self.stacker.start(html)()

    def whole(self, html):
        return self.layout.pdf(html)[0]


def font_file(name):
    return subprocess.check_output(["fc-match", "-f", "%{file}", name], text=True)


def pixels(pdf):
    """Drawn by Poppler. PDFium shades one outline differently in a bare and in a wrapped font."""
    drawn = subprocess.run(["pdftoppm", "-r", "108"], input=pdf, capture_output=True, check=True)
    assert not drawn.stderr
    stream, pages = io.BytesIO(drawn.stdout), []
    while stream.readline():
        (width, height), _ = map(int, stream.readline().split()), stream.readline()
        page = np.frombuffer(stream.read(3 * width * height), np.uint8)
        pages.append(page.reshape(height, width, 3))
    return pages


def assert_alike(stacked, plain, label):
    ours, theirs = pixels(stacked), pixels(plain)
    assert len(ours) == len(theirs), label
    # Poppler rounds a gradient's shades by the area that it is drawn in.
    assert all(np.abs(a - b.astype(int)).max() <= 1 for a, b in zip(ours, theirs, strict=True)), (
        label
    )
    # WeasyPrint maps a bracket that Hebrew has mirrored to its twin, all through the file.
    words = [sorted(pdf_text(each).replace(")", "(").split()) for each in (stacked, plain)]
    assert words[0] == words[1], label
