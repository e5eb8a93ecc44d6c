from appraisal.pipeline.jobs import run_job
from appraisal.pipeline.steps import rough_set

run_job(snakemake, rough_set)
