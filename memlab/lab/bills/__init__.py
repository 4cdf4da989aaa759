"""Money: what a log was billed, which prices apply, and what a strategy would cost."""
