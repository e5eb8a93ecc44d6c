"""What the Snakemake rules call, and what keeps their outputs from being stale or partial."""
