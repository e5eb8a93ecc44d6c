from appraisal.pipeline.jobs import run_job
from appraisal.pipeline.steps import ingest

run_job(snakemake, ingest)
