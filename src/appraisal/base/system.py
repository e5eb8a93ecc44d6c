"""What letters need from the operating system, and how to install it."""

import ctypes.util
import os
import shutil
import subprocess
from functools import cache

from appraisal.base.errors import Failure

_MANAGERS = ("apt-get", "dnf", "brew")
PACKAGES = {  # for each manager in turn
    "Pango": ("libpango-1.0-0 libpangoft2-1.0-0 fontconfig", "pango fontconfig", "pango"),
    "HarfBuzz subset": ("libharfbuzz-subset0", "harfbuzz", "harfbuzz"),
    "Noto Sans": ("fonts-noto-core", "google-noto-sans-fonts", "font-noto-sans"),
    "Noto Sans CJK": ("fonts-noto-cjk", "google-noto-sans-cjk-fonts", "font-noto-sans-cjk"),
}


@cache
def fonts() -> list[str]:
    """Every installed font's name and version."""
    if not shutil.which("fc-list"):
        return []
    listing = ["fc-list", "--format", r"%{postscriptname} %{fontversion}\n"]
    found = subprocess.run(listing, capture_output=True, text=True, errors="replace").stdout
    return sorted(set(found.splitlines()))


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
    """Chinese fonts are asked for only when a letter holds a character that needs them."""
    if not set(lacking := missing()) - {"Noto Sans CJK"}:
        return ""
    line = " && ".join(map(" ".join, install_commands([PACKAGES[name] for name in lacking])))
    return f"Letters need {', '.join(lacking)}. To install what is missing:\n  {line}"


def require_renderer() -> None:
    if lacking := lacking_for_letters():
        raise Failure(lacking)
