"""Letters: an assessment is worded, poured into the template, and printed as a PDF."""
