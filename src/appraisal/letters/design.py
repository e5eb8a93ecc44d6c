"""The templates, styles and images that letters are made from, read once into memory.

Rendering sees only these bytes. So a template can load nothing else, and their hash says exactly
when letters must be made again.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from appraisal.base import limits
from appraisal.base.decoding import decode_own
from appraisal.base.errors import InputError
from appraisal.base.project import Project
from appraisal.base.software import TEMPLATES
from appraisal.base.storage import digest, fingerprint, is_litter
from appraisal.config.settings import Config
from appraisal.i18n.phrases import catalogue_file

TEMPLATE, STYLE = "letter.html", "letter.css"
BUILT_IN_NAMES = {f"default/{name}": TEMPLATES / name for name in (TEMPLATE, STYLE)}
_IMAGES = (".png", ".jpg", ".jpeg", ".svg"), "PNG, JPEG or SVG"
_FONTS = (".ttf", ".otf"), "TTF or OTF"
_KINDS = {"logo": _IMAGES, "signature": _IMAGES, "font": _FONTS, "catalogue": ((".po",), ".po")}


@dataclass(frozen=True)
class Design:
    files: dict[str, bytes]  # the project's by their own names, and the product's under default/

    @classmethod
    def of(cls, project: Project, config: Config) -> Design:
        return cls({name: path.read_bytes() for name, path in cls.paths(project, config).items()})

    @staticmethod
    def paths(project: Project, config: Config) -> dict[str, Path]:
        folder = project.root / config.letter.templates
        if config.letter.templates != "templates" and not folder.is_dir():
            raise InputError(
                f"config.yaml, `letter.templates`: there is no folder {folder.name!r}."
            )
        if project.root.resolve().is_relative_to(folder.resolve()):
            raise InputError(
                "config.yaml, `letter.templates`: give the templates a folder of their own."
            )
        paths = _files_in(folder) | BUILT_IN_NAMES
        for name, (setting, given) in named_files(config).items():
            path, (suffixes, kinds) = project.root / given, _KINDS[setting.rpartition(".")[2]]
            if not path.is_file() or path.suffix.lower() not in suffixes:
                raise InputError(f"config.yaml, `{setting}`: {given} is not a {kinds} file.")
            paths[name] = path
        if sum(path.stat().st_size for path in paths.values()) > limits.DESIGN_BYTES:
            raise InputError(
                "The templates, images and fonts are over the limit of "
                f"{limits.DESIGN_BYTES >> 20} MB."
            )
        return dict(sorted(paths.items()))

    def text(self, name: str) -> str | None:
        return decode_own(self.files[name], name) if name in self.files else None

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint({name: digest(data) for name, data in sorted(self.files.items())})

    @cached_property
    def own(self) -> str:
        """A hash of the project's files, without the product's."""
        names = (name for name in sorted(self._assets) if not is_litter(name))
        return fingerprint({name: digest(self.files[name]) for name in names})

    def with_built_in(self) -> Design:
        """The project's files, with the installed product's in place of any others."""
        built_in = {name: path.read_bytes() for name, path in BUILT_IN_NAMES.items()}
        return Design(dict(sorted((self.files | built_in).items())))

    def assets_in(self, text: str) -> set[str]:
        """Hashes of the files that HTML or CSS names, and of those that they name in turn."""
        return {each for name in self._named_in(text) for each in self._with_own_assets[name]}

    def _named_in(self, text: str) -> list[str]:
        text = unquote(unescape(text)) if self._assets else ""
        return [name for name in self._assets if name.rpartition("/")[2] in text]

    @cached_property
    def _assets(self) -> list[str]:
        return [name for name in self.files if name not in BUILT_IN_NAMES]

    @cached_property
    def _with_own_assets(self) -> dict[str, set[str]]:
        hashes, found = {name: digest(self.files[name]) for name in self._assets}, {}
        for name in hashes:
            reached = [name]
            for each in reached:
                text = self.files[each].decode(errors="replace") * each.endswith((".css", ".svg"))
                reached += [other for other in self._named_in(text) if other not in reached]
            found[name] = {hashes[each] for each in reached}
        return found


def named_files(config: Config) -> dict[str, tuple[str, str]]:
    """By its name in the design, each file that the config names: its setting and its path."""
    heads = {"letter": config.letter} | {f"entities.{k}": v for k, v in config.entities.items()}
    found = {
        image_name(config, path): (f"{place}.{role}", path)
        for place, head in reversed(heads.items())
        for role, path in (("logo", head.logo), ("signature", head.signature))
        if path
    }
    found |= {name: ("letter.font", path) for name, path in font_files(config).items()}
    catalogues = ((tag, own.catalogue) for tag, own in config.languages.items() if own.catalogue)
    return found | {catalogue_file(k): (f"languages.{k}.catalogue", path) for k, path in catalogues}


def image_name(config: Config, path: str) -> str:
    stem = "logo" if path == config.letter.logo else f"image-{digest(path.encode())[:8]}"
    return f"default/{stem}{Path(path).suffix.lower()}"


def font_files(config: Config) -> dict[str, str]:
    """By its name in the design, the path of each that is a file and not a font's name."""
    paths = [each for each in config.letter.font if re.search(r"/|\.[a-z]\w+$", each.lower())]
    return {f"default/font-{n}{Path(path).suffix.lower()}": path for n, path in enumerate(paths, 1)}


def _files_in(folder: Path) -> dict[str, Path]:
    found = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if re.search(r"(^|/)\.", name) or is_litter(name):
            continue
        if not path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{folder.name}/{name} links to outside its folder. Copy the file in.")
        if path.is_file():
            found[name] = path
    return found
