from appraisal.pipeline.jobs import run_job
from appraisal.pipeline.publishing import publish

run_job(snakemake, publish)
