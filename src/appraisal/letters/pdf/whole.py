"""HTML to an archival PDF, through WeasyPrint's public interface."""

import mimetypes
import re
from collections.abc import Callable
from contextlib import closing
from functools import cache
from typing import Any
from urllib.parse import unquote

from weasyprint import CSS, HTML, Document
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import FatalURLFetchingError, URLFetcher, URLFetcherResponse

from appraisal.base.errors import InputError, quoted
from appraisal.letters.pdf.images import BASE, in_rgb

_VARIANT = "pdf/a-3a"
_UNDESCRIBED = re.compile(r"""(?i)<img\b(?![^>]*\balt=["']?[^"'\s>])""")
_END = b"</rdf:RDF>"
# PDF/UA-1's identifier, and the description that PDF/A asks of a schema that is not its own.
_ACCESSIBLE = b"""
    <rdf:Description rdf:about="" xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/">
    <pdfuaid:part>1</pdfuaid:part></rdf:Description>
    <rdf:Description rdf:about="" xmlns:pdfaExtension="http://www.aiim.org/pdfa/ns/extension/"
    xmlns:pdfaSchema="http://www.aiim.org/pdfa/ns/schema#"
    xmlns:pdfaProperty="http://www.aiim.org/pdfa/ns/property#">
    <pdfaExtension:schemas><rdf:Bag><rdf:li rdf:parseType="Resource">
    <pdfaSchema:schema>PDF/UA identification</pdfaSchema:schema>
    <pdfaSchema:namespaceURI>http://www.aiim.org/pdfua/ns/id/</pdfaSchema:namespaceURI>
    <pdfaSchema:prefix>pdfuaid</pdfaSchema:prefix>
    <pdfaSchema:property><rdf:Seq><rdf:li rdf:parseType="Resource">
    <pdfaProperty:name>part</pdfaProperty:name>
    <pdfaProperty:valueType>Integer</pdfaProperty:valueType>
    <pdfaProperty:category>internal</pdfaProperty:category>
    <pdfaProperty:description>The part of ISO 14289</pdfaProperty:description>
    </rdf:li></rdf:Seq></pdfaSchema:property>
    </rdf:li></rdf:Bag></pdfaExtension:schemas></rdf:Description>
"""


class _Fetcher(URLFetcher):  # type: ignore[misc]
    """Serves the design's files and `data:` addresses, and nothing else."""

    def __init__(self, files: dict[str, bytes]) -> None:
        super().__init__(allowed_protocols=["data"], fail_on_errors=True)
        self.files = files

    def fetch(self, url: str, headers: Any = None) -> URLFetcherResponse:
        if url.startswith("data:"):
            with closing(super().fetch(url, headers)) as inline:
                return _served(url, inline.read(), inline.content_type)
        name = unquote(url.removeprefix(BASE))
        if name not in self.files:
            raise FileNotFoundError(name)
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        return _served(url, self.files[name], kind)


def _served(url: str, data: bytes, kind: str) -> URLFetcherResponse:
    return URLFetcherResponse(url, in_rgb(data), {"Content-Type": kind})


class WholeLayout:
    """Keeps the fonts, the parsed style and the images from one document to the next."""

    def __init__(self, css: str, files: dict[str, bytes]) -> None:
        self.fetcher, self.fonts = _Fetcher(files), FontConfiguration()
        self.images: dict[str, Any] = {}
        try:
            self.style = CSS(
                string=css, base_url=BASE, url_fetcher=self.fetcher, font_config=self.fonts
            )
        except FatalURLFetchingError as error:
            raise _outside(error) from None

    def lay_out(self, html: str, is_described: bool = True) -> Document:
        """Only one whose images are all described in words claims to be accessible."""
        source = HTML(string=html, base_url=BASE, url_fetcher=self.fetcher)
        try:
            document = source.render(
                self.fonts, stylesheets=[self.style], cache=self.images, pdf_variant=_VARIANT
            )
        except FatalURLFetchingError as error:
            raise _outside(error) from None
        about = document.metadata
        if about.title and about.lang and is_described and not _UNDESCRIBED.search(html):
            archival = about.generate_rdf_metadata
            about.generate_rdf_metadata = lambda *kind: archival(*kind).replace(
                _END, _ACCESSIBLE + _END
            )
        return document

    def pdf(self, html: str) -> tuple[bytes, str]:
        """The PDF, and the characters in it that no installed font can draw."""
        laid = cache(self.lay_out)
        document = laid(fitted(html, lambda each: len(laid(each).pages) > 1))
        try:
            pdf: bytes = document.write_pdf(pdf_variant=_VARIANT)
        except FatalURLFetchingError as error:
            raise _outside(error) from None
        missing = {code for font in document.fonts.values() for code in font.missing}
        return pdf, "".join(map(chr, sorted(missing)))


def fitted(html: str, runs_over: Callable[[str], bool]) -> str:
    """A letter that runs over its page is set more tightly, if it then fits."""
    tight = html.replace("<body>", '<body class="tight">', 1)
    return tight if tight != html and runs_over(html) and not runs_over(tight) else html


def _outside(error: FatalURLFetchingError) -> InputError:
    return InputError(
        f"A template refers to {quoted(error.__cause__)}, which is not in the templates folder. "
        "Put the file there, and refer to it by its name."
    )
