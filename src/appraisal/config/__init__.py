"""A project's settings: their model, their file, and what must fit together."""
