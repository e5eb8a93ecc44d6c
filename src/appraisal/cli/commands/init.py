import os
import shlex
import sys
from pathlib import Path

from appraisal.base.errors import InputError
from appraisal.base.project import CONFIG, Project
from appraisal.base.software import BUNDLE
from appraisal.base.storage import write
from appraisal.cli.terminal import HERE
lazy from appraisal.config.file import source_of
lazy from appraisal.wizard.speech import Speech
lazy from appraisal.wizard.starting import one_letter, outcome_of, start

_SCHEMA = "workflow/schemas/config.schema.json"
_FOR_EDITORS = f"# yaml-language-server: $schema={_SCHEMA}\n".encode()
_IGNORED = b"data/\nreports/\narchive/\nperiods/\n.appraisal/\n.snakemake/\n*.pdf\n*.eml\n"
_EXAMPLE_TABLES = {
    "company": ("2026Q3.csv", "2026Q4.csv"),
    "sales-team": ("sales_team.csv",),
    "hr-evaluation": ("hr_evaluation.csv",),
    "scorecard": ("scorecard.csv",),
    "goals": ("staff.csv", "goals.csv", "peers.csv"),
}


def main(
    folder: str,
    example: str | None,
    tables: list[str],
    language: str | None,
    **settings: str | None,
) -> None:
    project = Path(folder)
    if project.exists() and not project.is_dir():
        raise InputError(f"{project} is a file. Name a folder.")
    _refuse_to_overwrite(project, CONFIG)
    if tables:
        _from_tables(project, tables, language, settings)
    else:
        _write(project, _example(example or "company"))
        print(f"Wrote {project / CONFIG}. Next:")
    print("  " + f"cd {shlex.quote(folder)} && " * (project != Path()) + "appraisal run")


def _write(project: Path, files: dict[str, bytes]) -> None:
    for name in files:
        _refuse_to_overwrite(project, name)
    if not (project / ".gitignore").exists():
        write(project / ".gitignore", _IGNORED)
    if not (project / _SCHEMA).exists():
        write(project / _SCHEMA, (BUNDLE / _SCHEMA).read_bytes())
    if not files[CONFIG].startswith(_FOR_EDITORS):
        files[CONFIG] = _FOR_EDITORS + files[CONFIG]
    for name, data in files.items():
        write(project / name, data)


def _refuse_to_overwrite(project: Path, name: str) -> None:
    if (project / name).exists() or (project / name).is_symlink():
        raise InputError(f"{project / name} exists, and is never overwritten. Name a new folder.")


def _example(name: str) -> dict[str, bytes]:
    paths = [f"data/{name}/{table}" for table in _EXAMPLE_TABLES[name]]
    config = BUNDLE / CONFIG if name == "company" else BUNDLE / "data" / name / CONFIG
    files = {path: (BUNDLE / path).read_bytes() for path in paths}
    return files | {CONFIG: config.read_bytes()}


def _from_tables(
    project: Path, tables: list[str], language: str | None, settings: dict[str, str | None]
) -> None:
    asking = sys.stdin.isatty() and sys.stdout.isatty()
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    language = language or ("zh" if locale.startswith("zh") else None)
    say, given = Speech(language == "zh"), source_of(tables[0], settings)
    started = start(HERE, project.resolve(), tables, given, say, asking, language)
    for remark in dict.fromkeys(started.notes):
        print(f"Note: {remark}")
    _write(project, {CONFIG: started.text.encode()})
    if asking:
        try:
            lines = list(one_letter(outcome_of(Project(project))))
            print(f"\n{say('One letter will read:')}", *lines, "", sep="\n")
        except InputError as error:
            print(f"\n{say('Before a run, this needs mending:')}\n{error}\n")
    print(
        say("Wrote {path}.", path=project / CONFIG),
        say(
            "It has {count} of the columns as indicators, and says why it leaves out others.",
            count=len(started.draft.indicators),
        ),
        say("Next:" if asking else "Check its guesses, delete its `unconfirmed` lines, and then:"),
    )
