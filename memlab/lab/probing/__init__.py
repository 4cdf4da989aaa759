"""Probes for a conversation that has none."""
