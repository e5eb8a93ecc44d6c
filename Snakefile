# From HR's spreadsheets to a letter for each employee.
#
# ingest → discretise ─┬─ id3 → guide ─┬─ fuse ─┬─ assess ─┬─ letters → packs (shards) ─┬─ publish
#                      └─ rough_set ───┘        │          └─ cards ─┐                  │
#                                               ├─ report ─┬─────────┴─ summary ────────┤
#                                               │          └─ overview ─────────────────┤
#                                               └─ working ─────────────────────────────┘
#
# The settings are in config.yaml, and workflow/schemas/config.schema.json describes them.
# Each rule's `key` is named by a hash of the settings, files and code that it reads. A rule runs
# when its key is missing, and so the files themselves are marked `ancient`.

from snakemake.utils import min_version

from appraisal.pipeline.wiring import wire
from appraisal.records.files import ADVICE, EVIDENCE, REPORT_FILES, REPORTS

min_version("9.27")

RUN = wire(config, workflow)
WORK, LOGS, PUBLISHED = RUN.plan.work, RUN.plan.project.logs, RUN.plan.published


report: "workflow/report/workflow.rst"


rule all:
    """Publish the period: its letters, results and report."""
    input:
        RUN.published,


include: "workflow/rules/ingest.smk"
include: "workflow/rules/approved.smk" if RUN.plan.frozen else "workflow/rules/fit.smk"
include: "workflow/rules/assess.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/letters.smk"
include: "workflow/rules/publish.smk"


onstart:
    RUN.jobs.start()


onsuccess:
    RUN.jobs.finish()


onerror:
    RUN.jobs.finish()
