"""Reads config.yaml, and words what is wrong with it by line."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from appraisal.base import limits
from appraisal.base.decoding import decode_own
from appraisal.base.errors import InputError, did_you_mean, quoted
from appraisal.base.project import CONFIG, Project
from appraisal.base.text import lookalikes
from appraisal.config import settings as sections
from appraisal.config.checks import contradictions
from appraisal.config.kinds import Section
from appraisal.config.letter import Entity, Letter, OwnLanguage
from appraisal.config.settings import PROJECT_WIDE, Config
from appraisal.config.tables import Source

_DEEPEST = 30
_MOST_ERRORS = 200

Place = tuple[str | int, ...]


def load_config(project: Project, overrides: Mapping[str, Any] | None = None) -> Config:
    """The project's settings, with `overrides` in place of its top-level keys."""
    if not project.earlier:
        return parse_config(config_text(project), CONFIG, overrides)
    present = load_config(project.present).model_dump(include=PROJECT_WIDE, exclude_unset=True)
    standing = dict.fromkeys(PROJECT_WIDE) | present | dict(overrides or {})
    return parse_config(config_text(project), _name(project), standing)


def _name(project: Project) -> str:
    return str(project.config_file.relative_to(project.root))


def config_text(project: Project) -> str:
    path = project.config_file
    if not path.is_file():
        raise InputError(
            f"There is no {CONFIG} in this folder. Go to a project, or start one with "
            "`appraisal init DIR`."
        )
    if path.stat().st_size > limits.CONFIG_BYTES:
        raise InputError(f"{_name(project)} is over the limit of {limits.CONFIG_BYTES >> 20} MB.")
    return decode_own(path.read_bytes(), _name(project))


def parse_config(text: str, name: str, overrides: Mapping[str, Any] | None = None) -> Config:
    document = _Document(text, name)
    config = document.validated(overrides or {})
    faults = [
        f"{document.locate(place)}: {text}{document.hint(place) * (place[0] != 'unconfirmed')}"
        for place, text in contradictions(config)
    ]
    if faults:
        raise InputError(*faults)
    return config


def parse_settings(text: str, name: str) -> Config:
    """Each is valid, though they may not yet fit together."""
    return _Document(text, name).validated({})


def source_of(path: str, options: Mapping[str, str | None]) -> Source:
    """A table that is named on the command line."""
    try:
        return Source.model_validate({"path": path, **options})
    except ValidationError as error:
        raise InputError(
            *(f"--{each['loc'][0]}: {_wording(each)}" for each in error.errors())
        ) from None


class _Document:
    """YAML with every value kept as text, so that `00123`, `no` and `2026.10` stay as written."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.lines: dict[Place, int] = {}
        self.written, self.size = text.splitlines(), 0
        try:
            _check_size(text, name)
            settings = self._value(yaml.compose(text, yaml.CBaseLoader), ())
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            start = error.context_mark.line + 1 if error.context_mark else line
            # YAML often notices a line only when the next one begins.
            odd = next((n for n in (line, line - 1, start) if self._hint(n)), None)
            remedy = self._hint(odd or 0) or (
                " Indent with spaces, close each bracket, and put quotes around text that holds a "
                "colon or starts with a symbol."
            )
            raise InputError(f"{name}, line {odd or line}: {error.problem}.{remedy}") from None
        except yaml.YAMLError:
            raise InputError(f"{name} cannot be read as YAML. Save it as plain text.") from None
        if not isinstance(settings, dict):
            raise InputError(
                f"{self.name} must hold settings such as `period: 2026Q4`, one on a line."
                + lookalikes(text)
            )
        self.settings: dict[str, Any] = settings

    def validated(self, overrides: Mapping[str, Any]) -> Config:
        try:
            return Config.model_validate({**self.settings, **overrides})
        except ValidationError as error:
            errors = error.errors(include_url=False)[:_MOST_ERRORS]
            raise InputError(*self.explain(errors)) from None

    def _value(self, node: yaml.Node | None, place: Place) -> Any:
        if node is None:
            return None
        line = self.lines.setdefault(place, node.start_mark.line + 1)
        # An alias repeats all that it names, so a few lines can stand for billions of values.
        self.size += 1 + len(node.value) // 100
        if self.size > limits.CONFIG_VALUES or len(place) > _DEEPEST:
            raise _too_large(self.name, line)
        if isinstance(node, yaml.ScalarNode):
            blank = not node.style and node.value in ("", "~", "null", "Null", "NULL")
            return None if blank else node.value
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*place, i)) for i, item in enumerate(node.value)]
        mapping: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            name, line = key.value, key.start_mark.line + 1
            if not isinstance(name, str):
                raise InputError(
                    f"{self.name}, line {line}: a setting's name cannot be a list or a group. Put "
                    "quotes around a name that starts with a bracket."
                )
            self.size += len(name) // 100
            parts = value.value if isinstance(value, yaml.SequenceNode) else [value]
            if name == "<<" and all(isinstance(each, yaml.MappingNode) for each in parts):
                for part in reversed(parts):
                    merged |= self._value(part, (*place, name))
                continue
            if name in mapping:
                raise InputError(
                    f"{self.name}, lines {self.lines[(*place, name)]} and {line}: {quoted(name)} "
                    "is set twice. Remove one."
                )
            self.lines[(*place, name)] = line
            mapping[name] = self._value(value, (*place, name))
        return merged | mapping

    def _hint(self, line: int) -> str:
        written = self.written[line - 1] if 0 < line <= len(self.written) else ""
        return lookalikes(re.sub(r"(^| )#.*", "", written))

    def _known(self, place: Place) -> Place:
        """The deepest part of `place` that the user wrote."""
        known: Place = ()
        for part in place:
            known = (*known, part) if (*known, part) in self.lines else known
        return known

    def hint(self, place: Place) -> str:
        return self._hint(self.lines[known]) if (known := self._known(place)) else ""

    def locate(self, place: Place) -> str:
        """The file, the line and the key."""
        if not (known := self._known(place)):
            return self.name + "".join(f", `{part}`" for part in place[:1])
        keys = ".".join(part for part in known if isinstance(part, str))
        return f"{self.name}, line {self.lines[known]}, `{keys}`"

    def explain(self, errors: Sequence[ErrorDetails]) -> list[str]:
        """One message for each place. Of a union's complaints, the most particular is kept."""
        messages: dict[str, str] = {}
        for error in sorted(errors, key=lambda each: each["type"].endswith("_type")):
            place = self.locate(error["loc"])
            if error["type"] == "missing":
                place = f"{self.locate(error['loc'][:-1])}: `{error['loc'][-1]}`"
                messages[place] = f"{place} is missing. Add it.{self.hint(error['loc'][:-1])}"
            elif not any(other.startswith(place[:-1] + ".") for other in messages):
                messages.setdefault(place, f"{place}: {_wording(error)}{self.hint(error['loc'])}")
        return list(messages.values())


def _check_size(text: str, name: str) -> None:
    """Before it is composed, which recurses in C."""
    depth = 0
    for count, event in enumerate(yaml.parse(text, yaml.CBaseLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST or count > 3 * limits.CONFIG_VALUES:
            raise _too_large(name, event.start_mark.line + 1 if event.start_mark else 1)


def _too_large(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line}: the settings come to over {limits.CONFIG_VALUES:,} values, or are "
        f"nested over {_DEEPEST} deep, which is the limit. Remove aliases that repeat each other."
    )


def _wording(error: ErrorDetails) -> str:
    kind, given = error["type"], error["input"]
    if kind == "extra_forbidden":
        keys = _keys_at(error["loc"][:-1])
        hint = did_you_mean(str(error["loc"][-1]), keys)
        return "there is no such setting." + (hint or f" Use one of: {', '.join(keys)}.")
    if kind == "value_error":
        return error["msg"].removeprefix("Value error, ") + "."
    if kind in ("model_type", "dict_type"):
        return "this should hold `key: value` settings."
    if kind == "list_type":
        return "this should be a list, like [first, second]."
    if kind == "string_type":
        return "this should be text. Fill it in, with quotes if it holds a colon or brackets."
    wanted = error["msg"].replace("Input should", "it should").replace(" after validation", "")
    found = f"{quoted(given)} cannot be used: " if isinstance(given, str) else ""
    return f"{found}{wanted[0].lower()}{wanted[1:]}."


def _keys_at(place: Place) -> list[str]:
    """The settings that are allowed in the section at `place`."""
    named: dict[str | int, type[Section]] = {
        "indicators": sections.Indicator,
        "families": sections.Scheme,
        "caps": sections.Cap,
        "entities": Entity,
        "languages": OwnLanguage,
    }
    if not place:
        return list(Config.model_fields)
    if place in (("mail", "letter"), ("mail", "pack"), ("mail", "reminder")):
        return list(sections.MailText.model_fields)
    if len(place) > 1 and place[-2] in named:
        return list(named[place[-2]].model_fields)
    plain = {kind.__name__.lower(): kind for kind in Section.__subclasses__()} | {"letter": Letter}
    return list(plain.get(str(place[-1]), Source).model_fields)
