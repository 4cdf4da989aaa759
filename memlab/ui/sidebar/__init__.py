"""The sidebar, which shows the live mental model on every page."""
