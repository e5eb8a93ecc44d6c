import sys
from pathlib import Path

from appraisal.archive.keys import trusted_keys
from appraisal.archive.release import ARCHIVE, Release, required_release
from appraisal.archive.verification import signature_faults
from appraisal.config_file import load_config
from appraisal.errors import Failure, InputError
from appraisal.explanation import Explanation
from appraisal.filenames import letter_names
from appraisal.outcome import Outcome
from appraisal.pipeline.plan import REPORTS
from appraisal.pipeline.receipt import current_plan, is_released
from appraisal.store import write
from appraisal.system import require_renderer


def main(id: str, pdf: str | None, release: int | None, period: str | None) -> None:
    sealed: Release | None
    if release or period:
        sealed = required_release(period or load_config(Path()).period, release)
        outcome = Outcome.released(sealed)
    else:
        plan = current_plan()
        outcome, sealed = Outcome.planned(plan), plan.release()
        if sealed and not is_released(plan, sealed):
            print(f"Note: for what was approved, add --release {sealed.number}.", file=sys.stderr)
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
    guarded = any(path.resolve().is_relative_to(each.resolve()) for each in (ARCHIVE, REPORTS))
    if path.suffix.lower() != ".pdf" or guarded:
        raise InputError(f"{path}: name a .pdf file outside {ARCHIVE} and {REPORTS}.")
    require_renderer()

    from appraisal.letters.design import BUILT_IN
    from appraisal.letters.markup import Markup
    from appraisal.letters.plain import PlainPrinter
    from appraisal.letters.printer import print_plainly

    outcome, language = explanation.outcome, explanation.book.language
    markup = Markup(outcome.config, outcome.model, outcome.design)
    template = markup.environment.from_string((BUILT_IN / "explanation.html").read_text("utf-8"))
    html = template.render(markup.shared(language), explanation=explanation)
    printer = PlainPrinter(markup.css(language), outcome.design.files)
    write(path, print_plainly(printer, html, explanation.person["id"]))
