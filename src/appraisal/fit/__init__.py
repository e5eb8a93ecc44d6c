"""Learns a job family's model: its bands, tree, rules and weights."""
