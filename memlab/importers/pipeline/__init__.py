"""The steps that every import takes. `reading` leads a file through them, and `findings` gathers the results.

1. `files` unpacks bytes to text, and `records` parses that text to values.
2. `detect` finds the conversations in the values, and hands each to its format.
3. The format reads its messages, mostly through `messages` and `blocks`, into a `draft`, which makes the scenario.
4. `audit` compares that scenario with the values. `left_out` is the account of all that it lacks.
"""
