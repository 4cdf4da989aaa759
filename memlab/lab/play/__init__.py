"""Playing conversations through strategies, and the record that comes of it."""
