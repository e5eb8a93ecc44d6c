"""Words, numbers and dates in a reader's language."""
