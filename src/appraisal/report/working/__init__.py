"""The two articles' steps, on a family's own rows."""
