"""The step that writes the results, the analysis and the report for HR."""

from pathlib import Path

from appraisal.analysis import analysis
from appraisal.assess import grade_people
from appraisal.model import Model
from appraisal.pipeline.plan import Plan
from appraisal.report.findings import Report
from appraisal.report.results import results_csv
from appraisal.report.summary import summary_html
from appraisal.report.workbook import write_workbook
from appraisal.roster import Roster
from appraisal.store import as_json, load, replacing, save, write


def report(plan: Plan, roster: Path, model: Path, protected: Path, **outputs: Path) -> None:
    config, everyone, fitted = plan.config, Roster.parse(roster.read_bytes()), load(model, Model)
    people = grade_people(config, everyone, fitted)
    found = Report.of(config, everyone, fitted, people, load(protected, dict[str, list[str]]))
    write(outputs["results"], results_csv(config, people))
    write(outputs["analysis"], as_json(analysis(config, fitted), indent=1) + b"\n")
    write(outputs["summary"], summary_html(found).encode())
    with replacing(outputs["workbook"]) as file:
        write_workbook(found, file, scratch=plan.work)
    save(outputs["fairness"], found.fairness)
    save(outputs["tally"], found.tally)
