"""Discretisers, ID3, rough sets and weights. Nothing here knows of HR, files or Snakemake."""
