"""The English that the built-in reader knows."""
