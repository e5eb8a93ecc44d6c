"""Starts the next period: edits the config, and keeps its comments and its layout."""

import difflib
import io
import os
import re
import shlex
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import PlainScalarString

from appraisal.archive.release import Archive
from appraisal.base.errors import Failure, InputError, Remarks, quoted
from appraisal.base.periods import same_period, span
from appraisal.base.project import CONFIG, Project
from appraisal.base.storage import write
from appraisal.config.file import config_text, parse_config
from appraisal.config.settings import Config
from appraisal.config.tables import Sealed, Source
from appraisal.ingest.files import matches, read_file, read_table
from appraisal.ingest.tables.opening import is_pattern, open_grids

_CLEARED = "cleared-by-appraisal-next"  # its line is deleted, and the comments after it stay


class _AsWritten(VersionedResolver):
    """Every value stays text, as it does for the config's own reader."""

    @property
    def versioned_resolver(self) -> Any:
        return {"<": super().versioned_resolver.get("<", [])}  # YAML's merge key


def roll_over(project: Project, config: Config, period: str, tables: list[str]) -> Config:
    """Gives the new settings. The old ones are kept, for going back to their period."""
    archive = Archive(project.archive)
    _check_name(archive, config.period, period)
    yaml = YAML()
    yaml.Resolver, yaml.preserve_quotes, yaml.width = _AsWritten, True, 1000
    yaml.indent(mapping=2, sequence=4, offset=2)
    document = yaml.load((written := config_text(project)).replace("\r\n", "\n"))
    document["period"] = period
    _set_input(document, config.input, _next_input(project, config, period, tables))
    _add_history(yaml, document, config, archive)
    cleared = [(document, key) for key in ("overrides", "exclude") if key in document]
    cleared += [
        (document["letter"], key) for key, day in config.letter.dates._asdict().items() if day
    ]
    for section, key in cleared:
        _clear(section, key)
    yaml.dump(document, dumped := io.StringIO())
    text = re.sub(rf"(?m)^.*: {_CLEARED}\b.*\n", "", dumped.getvalue())
    following = parse_config(text, CONFIG)
    write(project.settings_of(config.period), project.config_file.read_bytes())
    write(
        project.config_file.resolve(),
        text.replace("\n", "\r\n" if "\r\n" in written else "\n").encode(),
    )
    return following


def _clear(section: Any, key: str) -> None:
    if any(key in merged for merged in section.merge):
        section[key] = PlainScalarString("null")
    elif section.fa.flow_style():
        del section[key]
    else:
        section[key] = PlainScalarString(_CLEARED)


def _check_name(archive: Archive, present: str, period: str) -> None:
    for name in dict.fromkeys([present, *archive.periods()]):
        if same_period(name, period):
            raise InputError(
                f"This project has {name} already. Name a new period, or go back to that one with "
                f"`--period {shlex.quote(name)}` on any command."
            )
    if (then := span(present)) and (now := span(period)) and now.end <= then.end - then.length:
        raise InputError(f"{period} is before {present}. Name a later period.")
    if not archive.last(present):
        raise Failure(
            f"{present} has no release, so its grades would be lost. Approve it first. To give it "
            f"another name, change `period` in {CONFIG}."
        )


def _next_input(project: Project, config: Config, period: str, given: list[str]) -> list[Source]:
    """Each new table takes the place and the settings of the old one that is named most like it."""

    def renamed(text: str) -> str:
        return text.replace(config.period, period)

    old = config.input
    paths = [p for each in given for p in _tables_at(project, each, [renamed(t.path) for t in old])]
    likeness = {
        (place, path): difflib.SequenceMatcher(
            None, Path(renamed(table.path)).name, Path(path).name
        ).ratio()
        for place, table in enumerate(old)
        for path in paths
    }
    chosen: dict[int, str] = {}
    for place, path in sorted(likeness, key=lambda pair: -likeness[pair]):
        if place not in chosen and (
            path not in chosen.values() or _shares(old, place, chosen, path)
        ):
            chosen[place] = path
    new = []
    for place, table in enumerate(old):
        found = renamed(table.path) if matches(project, renamed(table.path)) else table.path
        where = {
            heading: [period if same_period(each, config.period) else each for each in values]
            for heading, values in table.where.items()
        }
        moved = table.model_copy(update={"path": chosen.get(place, found), "where": where})
        new.append(
            _with_sheet(project, moved, [renamed(table.sheet), table.sheet])
            if table.sheet
            else moved
        )
    return new + [Source(path=path) for path in paths if path not in chosen.values()]


def _shares(old: list[Source], place: int, chosen: dict[int, str], path: str) -> bool:
    """Whether it is a further sheet of a workbook that `path` already replaces."""
    return any(old[other].path == old[place].path for other in chosen if chosen[other] == path)


def _tables_at(project: Project, given: str, known: list[str]) -> list[str]:
    """A table, or those in a folder that have the old ones' names. They stay where they are."""
    path, root = Path(os.path.abspath(project.file(given))), os.path.abspath(project.root)
    path = path.relative_to(root) if path.is_relative_to(root) else Path(given)
    if not project.file(str(path)).is_dir():
        read_table(project, str(path))
        return [str(path)]
    named = (str(path / name) for name in dict.fromkeys(Path(each).name for each in known))
    if found := [each for each in named if matches(project, each)]:
        return found
    raise InputError(f"{given} has no {quoted(Path(known[0]).name)}. Name each table with --from.")


def _with_sheet(project: Project, table: Source, names: list[str]) -> Source:
    """The first of these sheets that the file has; or else whichever has the config's columns."""
    if not project.file(table.path).is_file() or is_pattern(table.sheet):
        return table.model_copy(update={"sheet": names[0]})
    data = read_file(project.file(table.path), table.path)
    for name in names:
        with Remarks().collecting():
            next(open_grids(data, trial := table.model_copy(update={"sheet": name}), (), ()))
            return trial
    return table.model_copy(update={"sheet": None})


def _set_input(document: Any, old: list[Source], new: list[Source]) -> None:
    written = document["input"] if isinstance(document["input"], list) else [document["input"]]
    for place, (then, now) in enumerate(zip(old, new, strict=False)):
        if not isinstance(written[place], dict):
            written[place] = now.path
            continue
        written[place]["path"] = now.path
        for heading, values in now.where.items():
            if values != then.where[heading]:
                written[place]["where"][heading] = values[0] if len(values) == 1 else values
        if then.sheet and now.sheet:
            written[place]["sheet"] = now.sheet
        elif then.sheet:
            del written[place]["sheet"]
    written += [each.path for each in new[len(old) :]]
    if not isinstance(document["input"], list):
        document["input"] = written if len(written) > 1 else written[0]


def _add_history(yaml: YAML, document: Any, config: Config, archive: Archive) -> None:
    """A period that has left the archive leaves the list too."""
    written = document.get("history") if config.history else yaml.load("[]")
    if not isinstance(written, list):
        written = yaml.seq([written])
    for place, each in reversed(list(enumerate(config.history))):
        if isinstance(each, Sealed) and not any(
            same_period(each.release, n) for n in archive.periods()
        ):
            del written[place]
    entry = yaml.load("{}")
    entry["release"] = config.period
    written.append(entry)
    if "history" in document:
        document["history"] = written
    else:
        document.insert(list(document).index("input") + 1, "history", written)
