"""A PDF that a command writes for one person."""

from collections.abc import Callable
from pathlib import Path

from appraisal.assess.filenames import letter_names
from appraisal.base.errors import InputError
from appraisal.base.storage import write
from appraisal.base.system import require_renderer
from appraisal.cli.terminal import HERE


def write_pdf(given: str, kind: str, id: str, make: Callable[[], bytes]) -> None:
    """To the path that was given, or else to one that names its kind and the person."""
    path = Path(given or f"{kind}-{letter_names([id])[0]}")
    if path.suffix.lower() != ".pdf" or HERE.guards(path):
        raise InputError(f"{path}: name a .pdf file outside {HERE.archive} and {HERE.reports}.")
    require_renderer()
    write(path, make())
    print(f"Wrote {path}.")
