"""The analysis of any nominal table: `appraisal mine`, and the Python interface."""
