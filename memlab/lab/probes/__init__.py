"""What tests a memory. There are three jobs.

- Writing questions: `generated` takes them from `follow_ups`, `rule_writer` and `model_writer`.
- Finding a log's needs: `needs` finds them by the shapes in `values`, and `risk` counts what their loss would do.
- Scoring: `scorer` asks `delivery` what each context held, and `result` marks each reply.
"""
