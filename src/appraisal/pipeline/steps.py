"""What each rule does. A step takes its job and the files to write, and returns a line for its log.

Libraries are imported lazily, since a job that prints letters needs no pandas, and most
others no WeasyPrint.
"""

from pathlib import Path

from appraisal.base import system
from appraisal.base.errors import InputError, counted
from appraisal.base.storage import as_json, fingerprint, load, replacing, save, write
from appraisal.letters.cache import LetterCache
from appraisal.letters.issuing import issue
from appraisal.letters.markup import Markup
from appraisal.letters.packing import Packer
from appraisal.letters.pdf.printer import Printer, no_glyph
from appraisal.letters.proofs import Proofs
from appraisal.pipeline import publishing
from appraisal.pipeline.receipt import last_receipt
from appraisal.pipeline.status import slow_letters, statuses
from appraisal.records.assessment import assessments_at, read_assessments
from appraisal.records.card import Deck
from appraisal.records.edition import Editions
from appraisal.records.feedback import line_of
from appraisal.records.files import MODEL
from appraisal.records.model import Model
from appraisal.records.packs import Team
from appraisal.records.tally import Tally
lazy from appraisal.assess.teams import teams as teams_of
lazy from appraisal.letters.cards import decks
lazy from appraisal.letters.pdf.whole import WholeLayout
lazy from appraisal.pipeline.jobs import Job
lazy from appraisal.pipeline.outcome import Outcome
lazy from appraisal.report.analysis import analysis as described
lazy from appraisal.report.findings import Findings
lazy from appraisal.report.pages.decks import with_decks
lazy from appraisal.report.pages.overview import overview_html
lazy from appraisal.report.pages.people import unrated_deck
lazy from appraisal.report.pages.summary import summary_html
lazy from appraisal.report.results import results_csv
lazy from appraisal.report.sheets import Sheets
lazy from appraisal.report.words import report_language
lazy from appraisal.report.workbook import write_workbook
lazy from appraisal.report.working.page import working_html


def _outcome(job: Job) -> Outcome:
    return Outcome.planned(job.plan, list(job.inputs.values()))


def ingest(job: Job, roster: Path, cells: Path, protected: Path, earlier: Path) -> str:
    read = _outcome(job).ingested
    save(roster, read.roster.to_json())
    save(cells, read.cells())
    save(protected, read.protected)
    save(earlier, read.earlier)
    return "\n".join([*(f"Read {line}" for line in read.read), *read.roster.notices])


def discretise(job: Job, bands: Path) -> str:
    save(bands, found := _outcome(job).bands)
    return "\n".join(f"{family}: {each.rated:,} rated rows." for family, each in found.items())


def id3(job: Job, trees: Path) -> str:
    save(trees, found := _outcome(job).trees)
    return "\n".join(
        f"{family}: {counted(len(fit.attribute), 'node')}, {fit.accuracy:.0%} right on unseen rows."
        for family, fit in found.items()
        if fit
    )


def rough_set(job: Job, rough: Path) -> str:
    save(rough, found := _outcome(job).rough)
    return "\n".join(
        f"{family}: γ = {fit.gamma:.3f}, {counted(len(fit.reducts), 'reduct')}."
        for family, fit in found.items()
        if fit
    )


def guide(job: Job, guides: Path) -> str:
    save(guides, found := _outcome(job).fitted_guides)
    return "\n".join(
        f"{family}: {counted(len(each.rules), 'rule')}; the tree is "
        f"{'smoothed' if each.smoothed_tree else 'plain'}."
        if each.likelihood
        else f"{family}: no likelihood of a grade is used."
        for family, each in found.items()
    )


def fuse(job: Job, model: Path) -> str:
    save(model, found := _outcome(job).model)
    return "\n".join(
        f"{family}: {each.weighting.distrust or 'the weights were fused'}."
        for family, each in found.items()
    )


def approved_model(job: Job, model: Path) -> str:
    write(model, _outcome(job).stored[MODEL]())
    return f"The model is that of the release with the hash {job.plan.approved}."


def assess(job: Job, assessed: Path, advice: Path, teams: Path) -> str:
    outcome, starts = _outcome(job), {}
    with replacing(assessed) as whole, replacing(advice) as aims:
        for person in outcome.assessments():
            starts[person.id] = whole.tell()
            whole.write(as_json(person) + b"\n")
            aims.write(as_json(line_of(person, outcome.config.grades, outcome.model)) + b"\n")
    save(teams, list(teams_of(outcome.config, outcome.people, starts)))
    return "\n".join(f"{n:,} {why}" for why, n in outcome.people["status"].value_counts().items())


def cards(job: Job, cards: Path) -> str:
    plan = job.plan
    markup = Markup(plan.config, load(job.inputs["model"], Model), plan.read_design())
    words = fingerprint([plan.settings, plan.design, plan.software, markup.model])
    with job.inputs["assessed"].open("rb") as lines:
        found = decks(markup, lines, report_language(plan.config), plan.deck_cache, words)
    save(cards, found)
    return f"{counted(sum(len(each.ids) for each in found), 'card')}."


def report(job: Job, **outputs: Path) -> str:
    outcome = _outcome(job)
    found = Findings(outcome.report)
    page = with_decks(summary_html(found), unrated_deck(outcome.report, outcome.cells))
    write(outputs["results"], results_csv(outcome.config, outcome.people))
    write(outputs["findings"], as_json(found.as_json(), indent=1) + b"\n")
    write(outputs["page"], page.encode())
    write(outputs["overview"], overview_html(found).encode())
    with replacing(outputs["workbook"]) as file:
        write_workbook(Sheets(found), file, scratch=job.plan.work)
    save(outputs["fairness"], outcome.report.fairness)
    save(outputs["tally"], found.tally)
    return f"{counted(found.still_open, 'thing')} to settle."


def summary(job: Job, summary: Path) -> str:
    found = load(job.inputs["cards"], list[Deck])
    write(summary, with_decks(job.inputs["page"].read_bytes().decode(), found).encode())
    return f"{counted(len(found), 'deck')} of cards."


def working(job: Job, analysis: Path, working: Path) -> str:
    outcome = _outcome(job)
    write(analysis, as_json(described(outcome.config, outcome.model), indent=1) + b"\n")
    write(working, working_html(outcome.config, outcome.model, outcome.basis).encode())
    return f"{counted(len(outcome.model), 'family', 'families')}."


def overview(job: Job, overview: Path) -> str:
    """An empty file is not published."""
    if lacking := system.lacking_for_letters():
        write(overview, b"")
        return lacking

    pdf, missing = WholeLayout("", {}).pdf(job.inputs["page"].read_text("utf-8"))
    if missing:
        raise InputError(*(no_glyph(each, "The overview") for each in missing))
    write(overview, pdf)
    return "Printed."


def letters(job: Job, manifest: Path) -> str:
    plan, assessed = job.plan, job.inputs["assessed"]
    markup = Markup(plan.config, load(job.inputs["model"], Model), plan.read_design())
    approved = plan.approved_letters()
    people = read_assessments(assessed, job.wildcards["shard"] - 1, job.wildcards["shards"])
    with assessed.open("rb") as lines:
        total = sum(1 for _ in lines)
    editions: Editions = {}
    printer = Printer(markup)
    cache = LetterCache(plan.letter_cache, plan.renderer, plan.sealed_letter)
    cache.is_sound = (
        plan.frozen and (last := last_receipt(plan)) is not None and last.is_untouched(plan)
    )
    for batch in issue(map(Proofs(markup, approved).latest, people), printer, cache):
        editions |= batch
        job.count(len(editions), total)
    job.tell(done=len(editions), total=total, rendered=printer.printed, slow=printer.slow)
    save(manifest, editions)
    counts = f"{printer.printed:,} rendered, {len(editions) - printer.printed:,} unchanged."
    return "\n".join([counts, *slow_letters(printer.slow)])


def packs(job: Job, manifest: Path) -> str:
    plan, found = job.plan, {}
    editions = {k: v for each in job.lists["manifests"] for k, v in load(each, Editions).items()}
    markup = Markup(plan.config, load(job.inputs["model"], Model), plan.read_design())
    printed, cache = (
        LetterCache(each, plan.renderer, plan.sealed_letter)
        for each in (plan.letter_cache, plan.pack_cache)
    )
    packer = Packer(Printer(markup), lambda who: printed.read(editions[who]))
    approved, hashes = plan.approved_letters(), {who: e.sha256 for who, e in editions.items()}
    teams = load(job.inputs["teams"], list[Team])
    for team in teams[job.wildcards["shard"] - 1 :: job.wildcards["shards"]]:
        people = assessments_at(job.inputs["assessed"], team.members.values())
        found[team.manager] = packer.issue(team, people, hashes, approved, cache)
    save(manifest, found)
    return f"{counted(len(found), 'pack')}."


def publish(job: Job) -> str:
    tally = load(job.inputs["tally"], Tally)
    manifests, ran = job.lists["manifests"], [each.step for each in statuses(job.plan.project)]
    are_checked = ran.count("letters") == len(manifests)
    closing = publishing.publish(job.plan, tally, manifests, job.lists["packs"], are_checked)
    job.tell(closing=closing)
    return closing
