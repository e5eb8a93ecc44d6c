from appraisal.pipeline.jobs import run_job
from appraisal.pipeline.printing import letters

run_job(snakemake, letters)
