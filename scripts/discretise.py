from appraisal.pipeline.jobs import run_job
from appraisal.pipeline.steps import discretise

run_job(snakemake, discretise)
