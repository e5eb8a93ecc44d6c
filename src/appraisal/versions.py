"""Which code, libraries and fonts are at work. A change in any of them can change the outputs."""

import platform
import zlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

from appraisal import __version__, system
from appraisal.store import file_digest, fingerprint

PACKAGE = Path(__file__).parent
# The Snakefile, its scripts and the examples are inside the wheel, and at the top of a clone.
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
_SOURCE = {".py", ".html", ".css", ".js", ".po", ".smk"}


@cache
def software() -> dict[str, str]:
    return {"appraisal": __version__, "code": _code()} | {name: version(name) for name in _ANALYSIS}


@cache
def renderer() -> dict[str, str]:
    return {name: version(name) for name in _RENDERING} | {
        "code": software()["code"],
        "python": platform.python_version(),
        "zlib": zlib.ZLIB_RUNTIME_VERSION,
        "pango": system.library_version("pango-1.0", "pango_version_string"),
        "harfbuzz": system.library_version("harfbuzz", "hb_version_string"),
        "fonts": fingerprint(system.fonts()),
    }


def _code() -> str:
    """The same in a clone and in a wheel that was built from it."""
    sources = {"Snakefile": BUNDLE / "Snakefile"}
    for folder in (PACKAGE, BUNDLE / "workflow", BUNDLE / "scripts"):
        for path in folder.rglob("*"):
            name = path.relative_to(folder.parent).as_posix()
            if path.suffix in _SOURCE and not name.startswith("appraisal/bundled/"):
                sources[name] = path
    return fingerprint({name: file_digest(path) for name, path in sorted(sources.items())})
