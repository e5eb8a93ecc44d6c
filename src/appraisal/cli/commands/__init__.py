"""One module for each command. Its `main` takes the command's arguments by name."""
