"""Running comparisons, scoring them, and drawing conclusions."""
