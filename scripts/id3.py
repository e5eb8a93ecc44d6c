from appraisal.pipeline.jobs import run_job
from appraisal.pipeline.steps import id3

run_job(snakemake, id3)
