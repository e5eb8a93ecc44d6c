"""What every other package stands on: errors, limits, text, storage, the system and the project."""
