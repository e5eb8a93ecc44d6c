"""Sealed releases: signed BagIt bags in `archive/<period>/<n>/`."""
