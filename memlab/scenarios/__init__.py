"""The user's scenarios: the library, editing one, and choosing one to look at."""
