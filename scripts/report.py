from appraisal.pipeline.jobs import run_job
from appraisal.pipeline.reporting import report

run_job(snakemake, report)
