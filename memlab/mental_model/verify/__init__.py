"""Checking a mental model against a source of truth: a database, its key files or the last sessions."""
