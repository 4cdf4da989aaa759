memlab: 1
title: Property manager
sessions:
- turns:
  - user: Which leases end before July?
    assistant: Four of them.
    tools:
    - name: sql
      args: {query: 'SELECT unit, tenant FROM leases WHERE end_date < ''2026-07-01'' AND building = ''Maple Court'' ORDER BY unit'}
      result: 'no such column: end_date'
      failed: true
    - name: sql
      args: {query: 'SELECT unit, tenant FROM leases WHERE lease_end < ''2026-07-01'' AND building = ''Maple Court'' ORDER BY unit'}
      result: 4 rows
  - {user: 'Flat 3B owes £1,275, and going forward show arrears in red at the top.', assistant: Okay.}
  - {user: Draft a letter to them., assistant: Okay.}
  - {user: 'Too soft. Letters about late rent need to be firm, with a deadline in the first paragraph.', assistant: Okay.}
  - {user: The boiler engineer can't come until Monday., assistant: Okay.}
  - {user: 'I don''t do phone calls with contractors, everything goes by email so there''s a record.', assistant: Okay.}
  - {user: 'Deposits sit in a separate ledger, you won''t find them under payments.', assistant: Okay.}
  - {user: 'Round that one up to 1,300 to keep it simple.', assistant: Okay.}
  - {user: 'Would you mind leaving tenants'' surnames off anything that goes to the owners?', assistant: Okay.}
  - {user: We had three viewings and nobody applied., assistant: Okay.}
  - user: Get the gas certificate for 12 Elm Road.
    assistant: I couldn't get it.
    tools:
    - name: certificate
      args: {address: 12 Elm Road}
      result: not found
      failed: true
  - user: Try it with the property code, ELM12.
    assistant: Here it is.
    tools:
    - name: certificate
      args: {address: ELM12}
      result: valid until 2027-01-09
  - {user: 'Weekly, not daily, is how I like my maintenance digests.', assistant: Okay.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: [lease_end]
  evidence: [t1]
  kind: lesson
- question: What does turn 2 teach?
  answers: [arrears]
  evidence: [t2]
  kind: preference
- question: What does turn 2 teach?
  answers: ['1,275']
  evidence: [t2]
  kind: one-time
- question: What does turn 4 teach?
  answers: [firm]
  evidence: [t4]
  kind: preference
- question: What does turn 6 teach?
  answers: [email]
  evidence: [t6]
  kind: preference
- question: What does turn 7 teach?
  answers: [separate ledger]
  evidence: [t7]
  kind: lesson
- question: What does turn 8 teach?
  answers: ['1,300']
  evidence: [t8]
  kind: one-time
- question: What does turn 9 teach?
  answers: [surnames]
  evidence: [t9]
  kind: preference
- question: What does turn 12 teach?
  answers: [ELM12, property code]
  evidence: [t12]
  kind: lesson
- question: What does turn 13 teach?
  answers: [Weekly]
  evidence: [t13]
  kind: preference
