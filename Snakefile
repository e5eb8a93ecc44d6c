# From HR's spreadsheets to a letter for each employee.
#
# ingest → discretise ─┬─ id3 ───────┬─ fuse ─┬─ assess → letters (shards) ─┬─ publish
#                      └─ rough_set ─┘        └─ report ────────────────────┘
#
# The settings are in config.yaml. Every path below holds a hash of all that its file depends on:
# inputs, settings, templates, code, libraries and fonts.

from snakemake.utils import min_version

from appraisal.pipeline.jobs import LOGS
from appraisal.pipeline.receipt import EVIDENCE, REPORT_FILES
from appraisal.pipeline.wiring import own_environment, wire

min_version("9.27")

WIRING = wire(config, workflow)
PLAN = WIRING.plan
WORK = PLAN.work


rule all:
    input:
        WIRING.receipt,
        [WORK / name for name in EVIDENCE + REPORT_FILES],


include: "workflow/rules/ingest.smk"
include: "workflow/rules/approved.smk" if PLAN.frozen else "workflow/rules/fit.smk"
include: "workflow/rules/assess.smk"
include: "workflow/rules/letters.smk"
include: "workflow/rules/publish.smk"
