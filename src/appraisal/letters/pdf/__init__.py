"""From a letter's HTML to an archival PDF."""
