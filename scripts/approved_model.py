from appraisal.pipeline.jobs import run_job
from appraisal.pipeline.steps import approved_model

run_job(snakemake, approved_model)
