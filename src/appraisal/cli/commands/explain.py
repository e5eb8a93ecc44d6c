from pathlib import Path

from appraisal.archive.keys import trusted_keys
from appraisal.archive.release import Archive, Release
from appraisal.archive.verification import signature_faults
from appraisal.assess.filenames import letter_names
from appraisal.base.errors import Failure, InputError
from appraisal.base.storage import write
from appraisal.base.system import require_renderer
from appraisal.cli.terminal import HERE, note
from appraisal.config.file import load_config
from appraisal.pipeline.outcome import Outcome
from appraisal.pipeline.receipt import current_plan, is_released
from appraisal.review.explanation import Explanation


def main(id: str, pdf: str | None, release: int | None, period: str | None) -> None:
    sealed: Release | None
    if release or period:
        sealed = Archive(HERE.archive).required(period or load_config(HERE).period, release)
        outcome = Outcome.released(sealed)
    else:
        plan = current_plan(HERE)
        outcome, sealed = Outcome.planned(plan), plan.release()
        if sealed and not is_released(plan, sealed):
            note(f"for what was approved, add --release {sealed.number}.")
            sealed = None
    if sealed and (problems := list(signature_faults(sealed, trusted_keys()))):
        raise Failure(*problems)
    approval = sealed.approval if sealed else None
    row = outcome.row_of(id)
    print("\n".join(Explanation(outcome, row, approval, "en", for_hr=True).lines()))
    if pdf is not None:
        language = outcome.people["language"].iloc[row] or outcome.config.language
        path = Path(pdf or f"explanation-{letter_names([id])[0]}")
        _write_pdf(Explanation(outcome, row, approval, language, for_hr=False), path)
        print(f"\nWrote {path}.")


def _write_pdf(explanation: Explanation, path: Path) -> None:
    guarded = any(
        path.resolve().is_relative_to(each.resolve()) for each in (HERE.archive, HERE.reports)
    )
    if path.suffix.lower() != ".pdf" or guarded:
        raise InputError(f"{path}: name a .pdf file outside {HERE.archive} and {HERE.reports}.")
    require_renderer()
    write(path, explanation.pdf())
