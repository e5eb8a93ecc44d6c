"""The command line. It parses and prints, and leaves the work to the packages below it."""
