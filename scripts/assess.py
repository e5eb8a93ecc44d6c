from appraisal.pipeline.jobs import run_job
from appraisal.pipeline.steps import assess

run_job(snakemake, assess)
