"""The steps from tables to published outputs, and all that knows of Snakemake."""
