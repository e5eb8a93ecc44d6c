"""Starts a project from a table: guesses what each column is, asks, and writes the config."""
