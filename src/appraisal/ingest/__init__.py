"""From HR's files, as they are saved, to one checked roster."""
