"""The names of the files that pass between the rules, are published, and are sealed."""

ROSTER, CELLS = "roster.json", "cells.json"
BANDS, TREES, ROUGH, MODEL = "bands.json", "trees.json", "rough.json", "model.json"
GUIDES, ADVICE, FEEDBACK = "guides.json", "advice.jsonl", "feedback.jsonl"
ASSESSMENTS, FAIRNESS, EDITIONS = "assessments.jsonl", "fairness.json", "letters.json"
RESULTS, SETTINGS, LETTERS = "results.csv", "config.json", "letters"
PACKS, TEAMS = "packs.json", "teams"
PROTECTED, EARLIER = "protected.json", "earlier.json"  # for the report, and never sealed
FINDINGS, OVERVIEW = "findings.json", "overview.pdf"

REPORTS = (
    "analysis.json", RESULTS, "results.xlsx", "summary.html", FINDINGS, OVERVIEW, "working.html",
)  # fmt: skip
REPORT_FILES = (*REPORTS, FEEDBACK)  # all that is published, besides the letters
EVIDENCE = (ROSTER, CELLS, MODEL, ASSESSMENTS, FAIRNESS)

FORMAT = 2  # of the releases that are sealed now
