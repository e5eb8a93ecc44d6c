# Needs the tables that config.yaml names. Makes the roster that every later step reads.


rule ingest:
    """Read, check and join the tables, and keep only the columns that the config names."""
    output:
        roster=WORK / "roster.json",
        cells=WORK / "cells.json",
        protected=WORK / "protected.json",
    log:
        LOGS / "ingest.log",
    conda:
        own_environment
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        plan=PLAN.as_param,
    script:
        "../../scripts/ingest.py"
