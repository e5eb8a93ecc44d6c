"""Which code, libraries and fonts are at work. A change in any of them can change the outputs."""

import platform
import zlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

from appraisal.base import system
from appraisal.base.storage import file_digest, fingerprint
from appraisal.base.version import __version__

PACKAGE = Path(__file__).parents[1]
TEMPLATES = PACKAGE / "templates"
# The workflow and the examples are inside the wheel, and at the top of a clone.
BUNDLE = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]

_ANALYSIS = (
    "babel",
    "chardet",
    "jinja2",
    "lxml",
    "numpy",
    "pandas",
    "scipy",
    "xlrd",
    "xlsxwriter",
)
_RENDERING = ("fonttools", "pillow", "pydyf", "uharfbuzz", "weasyprint")
_FRONT = ("cli/", "mail/", "review/", "wizard/")
_OF_LETTERS = ("letters/", "templates/letter.", "templates/pack.", "translations/")
_OF_THE_REPORT = ("report/", "mining/", "templates/report/", "translations/report/")
NOT_IN_LETTERS, NOT_IN_THE_REPORT = (*_FRONT, *_OF_THE_REPORT), _FRONT
NOT_IN_THE_WORKING = (*_FRONT, "letters/")
NOT_IN_THE_MODEL = (*NOT_IN_LETTERS, *_OF_LETTERS, "i18n/")
_SOURCE = {".py", ".html", ".css", ".js", ".po", ".smk"}
_DATA = {".json", ".rst", ".yaml"}


@cache
def libraries() -> dict[str, str]:
    return {"appraisal": __version__, "code": code()} | {name: version(name) for name in _ANALYSIS}


@cache
def renderer() -> dict[str, str]:
    return {name: version(name) for name in _RENDERING} | {
        "code": code(*NOT_IN_LETTERS),
        "python": platform.python_version(),
        "zlib": zlib.ZLIB_RUNTIME_VERSION,
        "pango": system.library_version("pango-1.0", "pango_version_string"),
        "harfbuzz": system.library_version("harfbuzz", "hb_version_string"),
        "fonts": fingerprint(system.fonts()),
    }


def code(*without: str) -> str:
    """A hash of the product's source, less the parts of the package that start so."""
    left_out = tuple(f"appraisal/{part}" for part in without)
    return fingerprint({k: each for k, each in _sources().items() if not k.startswith(left_out)})


@cache
def _sources() -> dict[str, str]:
    return {name: file_digest(path) for name, path in files().items() if path.suffix not in _DATA}


def files() -> dict[str, Path]:
    """All that the product runs on. They are the same in a clone and in a wheel built from it."""
    found = {"Snakefile": BUNDLE / "Snakefile"}
    for folder in (PACKAGE, BUNDLE / "workflow", BUNDLE / "profiles"):
        for path in folder.rglob("*"):
            name = path.relative_to(folder.parent).as_posix()
            if path.suffix in _SOURCE | _DATA and not name.startswith("appraisal/bundled/"):
                found[name] = path
    return dict(sorted(found.items()))
