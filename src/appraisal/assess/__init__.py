"""Applies a model to people: scores, grades, reasons and next steps."""
