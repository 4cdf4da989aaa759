"""The Past runs page."""
