"""HTML to an archival PDF, through WeasyPrint's public interface."""

import logging
import mimetypes
from typing import Any
from urllib.parse import unquote

from weasyprint import CSS, HTML, Document
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import FatalURLFetchingError, URLFetcher, URLFetcherResponse

from appraisal.base.errors import InputError, quoted

# A real folder would put its path into the bytes. The name is reserved, and is never looked up.
_BASE = "https://letter.invalid/"
_VARIANT = "pdf/a-3a"


class _Fetcher(URLFetcher):  # type: ignore[misc]
    """Serves the design's files and `data:` addresses, and nothing else."""

    def __init__(self, files: dict[str, bytes]) -> None:
        super().__init__(allowed_protocols=["data"], fail_on_errors=True)
        self.files = files

    def fetch(self, url: str, headers: Any = None) -> URLFetcherResponse:
        if url.startswith("data:"):
            return super().fetch(url, headers)
        name = unquote(url.removeprefix(_BASE))
        if name not in self.files:
            raise FileNotFoundError(name)
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        return URLFetcherResponse(url, self.files[name], {"Content-Type": kind})


class _RefuseBrokenImages(logging.Handler):
    """WeasyPrint only logs an image that it cannot read, and would print letters without it."""

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith("Failed to load image") and isinstance(record.args, tuple):
            name = str(record.args[0]).removeprefix(_BASE).removeprefix("default/")
            raise InputError(
                f"The image {quoted(name)} cannot be read. Save it as PNG, JPEG or SVG."
            )


logging.getLogger("weasyprint").addHandler(_RefuseBrokenImages(logging.ERROR))


class WholeLayout:
    """Keeps the fonts, the parsed style and the images from one document to the next."""

    def __init__(self, css: str, files: dict[str, bytes]) -> None:
        self.fetcher, self.fonts = _Fetcher(files), FontConfiguration()
        self.images: dict[str, Any] = {}
        try:
            self.style = CSS(
                string=css, base_url=_BASE, url_fetcher=self.fetcher, font_config=self.fonts
            )
        except FatalURLFetchingError as error:
            raise _outside(error) from None

    def lay_out(self, html: str) -> Document:
        source = HTML(string=html, base_url=_BASE, url_fetcher=self.fetcher)
        try:
            return source.render(
                self.fonts, stylesheets=[self.style], cache=self.images, pdf_variant=_VARIANT
            )
        except FatalURLFetchingError as error:
            raise _outside(error) from None

    def pdf(self, html: str) -> tuple[bytes, str]:
        """The PDF, and the characters in it that no installed font can draw."""
        document = self.lay_out(html)
        try:
            pdf: bytes = document.write_pdf(pdf_variant=_VARIANT)
        except FatalURLFetchingError as error:
            raise _outside(error) from None
        missing = {code for font in document.fonts.values() for code in font.missing}
        return pdf, "".join(map(chr, sorted(missing)))


def _outside(error: FatalURLFetchingError) -> InputError:
    return InputError(
        f"A template refers to {quoted(error.__cause__)}, which is not in the templates folder. "
        "Put the file there, and refer to it by its name."
    )
