"""What letters need from the operating system, and how to install it."""

import ctypes.util
import os
import platform
import shutil
import subprocess
from functools import cache

from appraisal.base.errors import Failure, InputError, did_you_mean, quoted
from appraisal.base.text import fold

_MANAGERS = ("apt-get", "dnf", "brew")
PACKAGES = {  # for each manager in turn
    "Pango": ("libpango-1.0-0 libpangoft2-1.0-0 fontconfig", "pango fontconfig", "pango"),
    "HarfBuzz subset": ("libharfbuzz-subset0", "harfbuzz", "harfbuzz"),
    "Noto Sans": ("fonts-noto-core", "google-noto-sans-fonts", "font-noto-sans"),
    "Noto Sans CJK": ("fonts-noto-cjk", "google-noto-sans-cjk-fonts", "font-noto-sans-cjk"),
    "Noto Color Emoji": (
        "fonts-noto-color-emoji", "google-noto-color-emoji-fonts", "font-noto-color-emoji",
    ),
}  # fmt: skip
_HOMEBREW = (
    "\nPython does not look where Homebrew puts libraries. So add this to ~/.zprofile too, and "
    "open a new terminal:\n  export DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib"
)
_ON_DEMAND = {"Noto Sans CJK", "Noto Color Emoji"}


@cache
def fonts() -> list[str]:
    """Every installed font's name and version."""
    return _listed(r"%{postscriptname} %{fontversion}\n")


def _listed(form: str) -> list[str]:
    if not shutil.which("fc-list"):
        return []
    listing = ["fc-list", "--format", form]
    found = subprocess.run(listing, capture_output=True, text=True, errors="replace").stdout
    return sorted(set(found.splitlines()))


@cache
def require_font(family: str) -> None:
    """Or else another would be drawn in its place, with nothing said."""
    installed = _listed(r"%{[]family{%{family}\n}}")
    if fold(family) not in map(fold, installed):
        raise InputError(
            f"config.yaml, `letter.font`: {quoted(family)} is not installed."
            f"{did_you_mean(family, installed, 0.8)} Install it, or give the path of its TTF file."
        )


def library_version(library: str, function: str) -> str:
    if not (path := _library(library)):
        return "missing"
    version = getattr(ctypes.CDLL(path), function)
    version.restype = ctypes.c_char_p
    return str(version().decode())


_library = cache(ctypes.util.find_library)


def missing() -> list[str]:
    present = {
        "Pango": _library("pangoft2-1.0") and shutil.which("fc-list"),
        "HarfBuzz subset": _library("harfbuzz-subset"),
        "Noto Sans": any(font.startswith("NotoSans-Regular ") for font in fonts()),
        "Noto Sans CJK": any(font.startswith("NotoSansCJK") for font in fonts()),
        "Noto Color Emoji": any(font.startswith("NotoColorEmoji") for font in fonts()),
    }
    return [name for name, found in present.items() if not found]


def install_commands(wanted: list[tuple[str, str, str]]) -> list[list[str]]:
    manager = next(filter(shutil.which, _MANAGERS), _MANAGERS[0])
    packages = " ".join(each[_MANAGERS.index(manager)] for each in wanted).split()
    if manager == "brew":
        return [[manager, "install", *packages]]
    run = ["sudo", manager] if os.geteuid() else [manager]
    return [[*run, "update"]] * (manager == "apt-get") + [[*run, "install", "-y", *packages]]


def lacking_for_letters() -> str:
    """Chinese and emoji fonts are asked for only when a letter needs them."""
    if not set(lacking := missing()) - _ON_DEMAND:
        return ""
    line = " && ".join(map(" ".join, install_commands([PACKAGES[name] for name in lacking])))
    said = f"Letters need {', '.join(lacking)}. To install what is missing:\n  {line}"
    is_apple_silicon = (platform.system(), platform.machine()) == ("Darwin", "arm64")
    return said + _HOMEBREW * (is_apple_silicon and "Pango" in lacking)


def require_renderer() -> None:
    if lacking := lacking_for_letters():
        raise Failure(lacking)
