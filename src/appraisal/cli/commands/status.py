from pathlib import Path
from tempfile import TemporaryDirectory

from appraisal.archive.ledger import open_ledger
from appraisal.archive.progress import Progress
from appraisal.archive.release import Archive
from appraisal.base.errors import InputError
from appraisal.base.storage import replacing
from appraisal.cli.terminal import HERE
from appraisal.config.file import load_config
from appraisal.pipeline.periods import in_period, names
from appraisal.review.standing import standing
from appraisal.review.tracking import sheets
lazy from appraisal.report.workbook import write_workbook


def main(period: str | None, sheet: str | None) -> None:
    for name in [load_config(in_period(HERE, period)).period] if period else names(HERE):
        found = standing(HERE, name)
        print(f"{name}: {found.stage}. {found.detail}")
        for line in found.teams:
            print(f"  {line}")
        if found.command:
            print(f"  Next{f', {found.advice}' if found.advice else ''}: {found.command}")
    if sheet is not None:
        _write(load_config(in_period(HERE, period)).period, sheet)


def _write(period: str, given: str) -> None:
    path, archive = Path(given or f"progress-{period}.xlsx"), Archive(HERE.archive)
    if path.suffix.lower() != ".xlsx" or HERE.guards(path):
        raise InputError(f"{path}: name an .xlsx file outside {HERE.archive} and {HERE.reports}.")
    if given and path.exists():
        raise InputError(f"{path} is there already. Name another file, or delete it.")
    archive.required(period)
    with (
        open_ledger(archive, period) as ledger,
        replacing(path) as file,
        TemporaryDirectory() as scratch,
    ):
        write_workbook(sheets(Progress(archive.releases(period), ledger)), file, Path(scratch))
    print(f"Wrote {path}.")
