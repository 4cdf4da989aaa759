"""The mental model: a short YAML file that an agent learns, and that goes into its instructions.

There are five ideas here, and each builds on those before it:

1. The document. `document` reads it, `changes` edits it, and `rendering` words it for an agent.
2. Its file and history. `memory_file` writes it, `ledger` and `session_log` stand beside it, and `library` names it.
3. Learning from a turn, in `learner`. `planning` turns what was learned into changes.
4. Improving it from whole past sessions, in `improving`.
5. Checking it against a source of truth, in `verify`.
"""
