"""HR's pages. Each is one file that works offline."""
