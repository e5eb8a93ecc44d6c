import shlex
import sys
from pathlib import Path

from appraisal.errors import Findings, InputError, counted
from appraisal.store import write
from appraisal.versions import BUNDLE

_CONFIG = "config.yaml"
_IGNORED = b"data/\nreports/\narchive/\n.appraisal/\n.snakemake/\n*.pdf\n"
_EXAMPLE_TABLES = {
    "company": ("2026Q3.csv", "2026Q4.csv"),
    "sales-team": ("sales_team.csv",),
    "hr-evaluation": ("hr_evaluation.csv",),
}


def main(folder: str, example: str | None, table: str | None, sheet: str | None) -> None:
    project = Path(folder)
    if project.exists() and not project.is_dir():
        raise InputError(f"{project} is a file. Name a folder.")
    _refuse_to_overwrite(project, _CONFIG)
    files, advice = _from_table(project, table, sheet) if table else _example(example or "company")
    for name in files:
        _refuse_to_overwrite(project, name)
    if not (project / ".gitignore").exists():
        write(project / ".gitignore", _IGNORED)
    for name, data in files.items():
        write(project / name, data)
    print(f"Wrote {project / _CONFIG}. {advice}\n  cd {shlex.quote(folder)} && appraisal run")


def _refuse_to_overwrite(project: Path, name: str) -> None:
    if (project / name).exists() or (project / name).is_symlink():
        raise InputError(f"{project / name} exists, and is never overwritten. Name a new folder.")


def _example(name: str) -> tuple[dict[str, bytes], str]:
    paths = [f"data/{name}/{table}" for table in _EXAMPLE_TABLES[name]]
    config = BUNDLE / _CONFIG if name == "company" else BUNDLE / "data" / name / _CONFIG
    files = {path: (BUNDLE / path).read_bytes() for path in paths}
    return files | {_CONFIG: config.read_bytes()}, "Next:"


def _from_table(project: Path, table: str, sheet: str | None) -> tuple[dict[str, bytes], str]:
    from appraisal.config import Source
    from appraisal.ingest.files import read_file
    from appraisal.ingest.sheet import read_sheet
    from appraisal.start.guessing import guess
    from appraisal.start.interview import interview
    from appraisal.start.writing import config_text

    findings = Findings()
    read = read_sheet(read_file(Path(), table), Source(path=table, sheet=sheet), findings)
    for remark in (*findings.notices, *findings.problems):
        print(f"Note: {remark}")
    # The table stays where it is: a copy would go stale when the original is corrected.
    path, home = Path(table).expanduser().resolve(), project.resolve()
    source = Source(
        path=str(path.relative_to(home) if path.is_relative_to(home) else path), sheet=sheet
    )
    asked = sys.stdin.isatty() and sys.stdout.isatty()
    draft = (interview if asked else guess)(read, source, home.name or "Organisation")
    advice = (
        f"It has {counted(len(draft.indicators), 'indicator')}, and says why it leaves out "
        f"{counted(len(draft.left_out), 'column')}. "
    )
    advice += "Next:" if asked else "Check its guesses, delete its `unconfirmed` lines, and then:"
    return {_CONFIG: config_text(draft).encode()}, advice
