"""A period's ledger and register, for the commands that add to the register."""

from collections.abc import Iterator
from contextlib import contextmanager

from appraisal.archive.ledger import open_ledger
from appraisal.archive.progress import Progress
from appraisal.archive.release import Archive
from appraisal.archive.verification import require_signed
from appraisal.cli.terminal import HERE, note
from appraisal.config.file import load_config
from appraisal.pipeline.periods import in_period


@contextmanager
def recording(period: str | None) -> Iterator[Progress]:
    config = load_config(project := in_period(HERE, period))
    with project.lock(note, config.shared):
        archive = Archive(project.archive)
        require_signed(archive.required(config.period))
        with open_ledger(archive, config.period) as ledger:
            ledger.require_releases()
            yield Progress(archive.releases(config.period), ledger)
