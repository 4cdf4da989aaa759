"""The Compare page, with Play."""
