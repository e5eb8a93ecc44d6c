"""Mails a release's letters, each once."""
