memlab: 1
title: Bookkeeper
sessions:
- turns:
  - user: Run the VAT report for Q1.
    assistant: VAT due is £6,204.18.
    tools:
    - name: vat_report
      args: {period: Q1}
      result: 'Error: basis is required (cash or accrual)'
      failed: true
    - name: vat_report
      args: {period: Q1, basis: accrual}
      result: '{"due":6204.18}'
  - {user: 'I don''t like negatives shown with a minus, put them in parentheses.', assistant: Done.}
  - {user: 'When I ask for a client''s position, I want debtors before creditors.', assistant: I'll order it that way.}
  - {user: Leave the director's loan out for the moment., assistant: Left out.}
  - {user: 'No, that''s the wrong account. Fuel cards post to 7300, not to general motor expenses.', assistant: 'Thanks, I''ll use that.'}
  - {user: 'Is there any way you could stop rounding? I need the pennies.', assistant: 'Yes, I''ll show exact amounts.'}
  - {user: 'The bank balance was 18,902.44 at close on Friday.', assistant: That matches the ledger.}
  - {user: Chasing emails should be polite but never apologetic., assistant: Understood.}
  - user: Attach the receipt to bill 88213.
    assistant: Attached.
    tools:
    - name: attach
      args: {bill: 88213, file: scan.tif}
      result: File exceeds 5 MB
      failed: true
    - name: compress
      args: {file: scan.tif}
      result: scan.pdf
    - name: attach
      args: {bill: 88213, file: scan.pdf}
      result: attached
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: [accrual]
  evidence: [t1]
  kind: lesson
- question: What does turn 1 teach?
  answers: ['6,204.18']
  evidence: [t1]
  kind: one-time
- question: What does turn 2 teach?
  answers: [parentheses]
  evidence: [t2]
  kind: preference
- question: What does turn 3 teach?
  answers: [debtors]
  evidence: [t3]
  kind: preference
- question: What does turn 4 teach?
  answers: [director's loan]
  evidence: [t4]
  kind: one-time
- question: What does turn 5 teach?
  answers: ['7300']
  evidence: [t5]
  kind: lesson
- question: What does turn 6 teach?
  answers: [pennies, rounding]
  evidence: [t6]
  kind: preference
- question: What does turn 7 teach?
  answers: ['18,902.44']
  evidence: [t7]
  kind: one-time
- question: What does turn 8 teach?
  answers: [apologetic]
  evidence: [t8]
  kind: preference
- question: What does turn 9 teach?
  answers: [5 MB, compress]
  evidence: [t9]
  kind: lesson
