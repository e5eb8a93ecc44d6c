from appraisal.pipeline.jobs import run_job
from appraisal.pipeline.steps import fuse

run_job(snakemake, fuse)
