"""Letters for those with no address: a file for each team, ready to print."""

from collections.abc import Iterator
from pathlib import Path

from appraisal.assess.filenames import letter_names
from appraisal.base.storage import write
from appraisal.mail.drafts import unused_path
from appraisal.mail.sending import Mailing
lazy from appraisal.letters.pdf.splicing import on_new_sheets


def print_out(mailing: Mailing, due: list[str], folder: Path) -> Iterator[tuple[Path, int]]:
    """Yields each file and its number of letters, once the ledger has them."""
    release, teams = mailing.release, dict[str, list[str]]()
    managers, period = release.managers(), release.approval.period
    for who in due:
        teams.setdefault(managers[who], []).append(who)
    taken = mailing.files()
    names = letter_names([each or "no manager" for each in teams])
    for members, name in zip(teams.values(), names, strict=True):
        stem = f"{period} {name.removesuffix('.pdf')}"
        path = unused_path(folder, stem, ".pdf", taken)
        letters = (release.letter(mailing.editions[who].sha256) for who in members)
        write(path, on_new_sheets(stem, letters))
        mailing.ledger.record_all([mailing.parcels[who] for who in members], "printed", str(path))
        yield path, len(members)
