"""A letter's style sheet: its paper, colours and fonts."""

import io
import math
from typing import NamedTuple

from jinja2 import Environment
lazy from fontTools.ttLib import TTFont

from appraisal.base.errors import InputError
from appraisal.base.text import width
from appraisal.config.settings import Config
from appraisal.letters.design import STYLE, Design, font_files

_OTHER_SCRIPTS = ("Noto Sans Arabic", "Noto Sans Thai", "Noto Sans Hebrew")
_OWN = "House"  # what the project's font files are known by
_FOOTER_LINE = 90  # characters that surely fit


class Style(NamedTuple):
    """All that one letter's style sheet may differ in from another's."""

    language: str
    colour: str
    paper: str
    footer_lines: int
    is_pack: bool = False  # which has no footer, and none of the project's own style sheet


def footer_lines(footer: str) -> int:
    return max(math.ceil(width(footer) / _FOOTER_LINE), 1)


def installed_fonts(config: Config) -> list[str]:
    """Those that the config gives by name."""
    return [name for name in config.letter.font if name not in font_files(config).values()]


def css(
    config: Config, design: Design, jinja: Environment, style: Style, fonts: tuple[str, ...]
) -> str:
    """`fonts` are the language's, which draw whatever the project's own cannot."""
    colour, files = bytes.fromhex(style.colour[1:]), font_files(config)
    families = [*[_OWN] * bool(files), *installed_fonts(config), *fonts, *_OTHER_SCRIPTS]
    built_in = (
        jinja.overlay(autoescape=False)
        .get_template(f"default/{STYLE}")
        .render(
            paper=style.paper,
            is_pack=style.is_pack,
            footer_lines=style.footer_lines,
            fonts=", ".join([*(f'"{name}"' for name in families), "sans-serif"]),
            colour=style.colour,
            ink=_legible(colour),
            tint=_mixed(colour, 255, 0.92),
            rule=_mixed(colour, 255, 0.7),
        )
    )
    faces = "".join(_face(name, design.files[name], path) for name, path in files.items())
    return f"{built_in}\n{faces}{own_css(design, style)}"


def own_css(design: Design, style: Style) -> str:
    return "" if style.is_pack else design.text(STYLE) or ""


def all_own_css(design: Design, style: Style) -> str:
    """With every sheet that the project's template could link to."""
    sheets = (data for name, data in design.files.items() if name.endswith(".css"))
    return "" if style.is_pack else b"\n".join(sheets).decode(errors="replace")


def _face(name: str, data: bytes, path: str) -> str:
    try:
        metrics = TTFont(io.BytesIO(data), lazy=True)["OS/2"]
        weight, is_italic = metrics.usWeightClass, metrics.fsSelection & 1
    except Exception:  # a damaged font can raise anything
        raise InputError(
            f"config.yaml, `letter.font`: {path} cannot be read as a font. Use a TTF or OTF file."
        ) from None
    return (
        f'@font-face {{ font-family: "{_OWN}"; src: url({name}); '
        f"font-weight: {min(max(round(weight, -2), 100), 900)}; "
        f"font-style: {'italic' if is_italic else 'normal'}; }}\n"
    )


def _mixed(colour: bytes, grey: int, share: float) -> str:
    return "#" + bytes(round(part + (grey - part) * share) for part in colour).hex()


def _legible(colour: bytes) -> str:
    """The colour, darkened until it has WCAG's contrast of 4.5 to 1 with white."""

    def luminance(shade: str) -> float:
        parts = [((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(shade[1:])]
        return float(0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2])

    shades = (_mixed(colour, 0, step / 20) for step in range(21))
    return next(shade for shade in shades if 1.05 / (luminance(shade) + 0.05) >= 4.5)
