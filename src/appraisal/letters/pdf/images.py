"""Mends what WeasyPrint would get wrong in an image. Importing this puts that into effect."""

import io
import logging
from contextlib import suppress
from typing import Any

from PIL import Image, ImageCms, ImageOps
from weasyprint.images import RasterImage

from appraisal.base.errors import InputError, quoted

# A real folder would put its path into the bytes. The name is reserved, and is never looked up.
BASE = "https://letter.invalid/"


def in_rgb(data: bytes) -> bytes:
    """A printer's CMYK image is not allowed in a PDF/A whose colours are sRGB."""
    with suppress(OSError), Image.open(io.BytesIO(data)) as image:
        if image.mode == "CMYK":
            upright, rgb = ImageOps.exif_transpose(image), None
            if profile := image.info.get("icc_profile"):
                with suppress(ImageCms.PyCMSError):
                    srgb = ImageCms.createProfile("sRGB")
                    rgb = ImageCms.profileToProfile(
                        upright, io.BytesIO(profile), srgb, outputMode="RGB"
                    )
            (rgb or upright.convert("RGB")).save(
                saved := io.BytesIO(), "JPEG", quality=95, subsampling=0
            )
            return saved.getvalue()
    return data


_plain_start = RasterImage.__init__


def _start_transparent(self: Any, image: Image.Image, *more: Any, **named: Any) -> None:
    """Pillow 13 keeps a PNG's transparency in its palette, where WeasyPrint does not look.

    An emoji would stand on a green square, and a compressed logo on a black one.
    """
    is_hidden = image.mode == "P" and image.has_transparency_data
    _plain_start(self, image.convert("RGBA") if is_hidden else image, *more, **named)


class _RefuseBrokenImages(logging.Handler):
    """WeasyPrint only logs an image that it cannot read, and would print letters without it."""

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith("Failed to load image") and isinstance(record.args, tuple):
            name = str(record.args[0]).removeprefix(BASE).removeprefix("default/")
            raise InputError(
                f"The image {quoted(name)} cannot be read. Save it as PNG, JPEG or SVG."
            )


RasterImage.__init__ = _start_transparent
logging.getLogger("weasyprint").addHandler(_RefuseBrokenImages(logging.ERROR))
