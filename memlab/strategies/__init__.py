"""One file per memory strategy, and the parts that they share."""
