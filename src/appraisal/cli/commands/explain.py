from appraisal.archive.ledger import open_ledger
from appraisal.archive.progress import Progress
from appraisal.archive.release import Archive, Release
from appraisal.archive.verification import require_signed
from appraisal.base.errors import Failure
from appraisal.base.periods import same_period
from appraisal.cli.saving import write_pdf
from appraisal.cli.terminal import HERE, note
from appraisal.config.file import load_config
from appraisal.pipeline.outcome import Outcome
from appraisal.pipeline.receipt import current_plan, is_released
from appraisal.review.explanation import Explanation


def main(id: str, pdf: str | None, release: int | None, period: str | None) -> None:
    sealed: Release | None
    archive = Archive(HERE.archive)
    if release or (period and not _is_open(archive, period)):
        sealed = archive.required(_sealed_name(archive, period), release)
        outcome = Outcome.released(sealed)
    else:
        plan = current_plan(HERE)
        outcome, sealed = Outcome.planned(plan), plan.release()
        if sealed and not is_released(plan, sealed):
            note(f"for what was approved, add --release {sealed.number}.")
            sealed = None
    if sealed:
        require_signed(sealed)
    approval = sealed.approval if sealed else None
    row = outcome.row_of(id)
    progress = _progress(archive, outcome.config.period)
    print(Explanation(outcome, row, approval, "en", True, progress).text())
    if pdf is not None:
        language = outcome.people["language"].iloc[row] or outcome.config.language
        print()
        theirs = Explanation(outcome, row, approval, language, False, progress)
        write_pdf(pdf, "explanation", id, theirs.pdf)


def _progress(archive: Archive, period: str) -> Progress | None:
    try:
        with open_ledger(archive, period) as ledger:
            return Progress(chain, ledger) if (chain := archive.releases(period)) else None
    except Failure as failure:
        note(f"their history is left out. {failure}")
        return None


def _sealed_name(archive: Archive, period: str | None) -> str:
    names, period = archive.periods(), period or load_config(HERE).period
    alike = (name for name in names if period not in names and same_period(name, period))
    return next(alike, period)


def _is_open(archive: Archive, period: str) -> bool:
    """Whether it is the config's period, and has no release to be explained from."""
    has_release = archive.last(_sealed_name(archive, period))
    return not has_release and same_period(load_config(HERE).period, period)
