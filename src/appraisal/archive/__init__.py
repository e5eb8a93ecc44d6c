"""The sealed format: signed BagIt bags in `archive/<period>/<n>/`."""
