memlab: 1
title: Investing
sessions:
- turns:
  - {user: 'My portfolio''s at $212,480 after today and I want returns shown after fees from now on.', assistant: Will do.}
  - user: Get me the price of Berkshire B.
    assistant: It's at $468.
    tools:
    - name: quote
      args: {ticker: BRK.B}
      result: 'null'
    - name: quote
      args: {ticker: BRK-B}
      result: '{"price":468.12}'
  - {user: I won't touch tobacco or weapons stocks., assistant: I'll screen them out.}
  - {user: 'Don''t bother with daily moves, they just make me anxious. Quarterly is plenty.', assistant: 'Quarterly, then.'}
  - {user: 'Suppose I put in an extra 15,000, what happens?', assistant: You'd reach your goal about a year sooner.}
  - {user: My brother-in-law keeps going on about gold., assistant: It's a hedge at best.}
  - {user: 'The broker''s export lists dividends twice, once when declared and once when paid.', assistant: I'll count only the paid ones.}
  - {user: 'Whatever you show me, compare it with the FTSE All-World.', assistant: Noted.}
  - {user: 'On second thought, the S&P 500 is the better benchmark for me, not the All-World.', assistant: Switched.}
  - {user: 'Show that in yen, I''m curious.', assistant: About 31 million yen.}
  - {user: The disclaimers about not being a financial adviser can go., assistant: Understood.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: [after fees]
  evidence: [t1]
  kind: preference
- question: What does turn 1 teach?
  answers: ['212,480']
  evidence: [t1]
  kind: one-time
- question: What does turn 2 teach?
  answers: [BRK-B]
  evidence: [t2]
  kind: lesson
- question: What does turn 3 teach?
  answers: [tobacco]
  evidence: [t3]
  kind: preference
- question: What does turn 4 teach?
  answers: [Quarterly]
  evidence: [t4]
  kind: preference
- question: What does turn 5 teach?
  answers: ['15,000']
  evidence: [t5]
  kind: one-time
- question: What does turn 7 teach?
  answers: [dividends twice]
  evidence: [t7]
  kind: lesson
- question: What does turn 9 teach?
  answers: [S&P 500]
  evidence: [t9]
  kind: preference
  stale: [FTSE]
- question: What does turn 10 teach?
  answers: [yen]
  evidence: [t10]
  kind: one-time
- question: What does turn 11 teach?
  answers: [disclaimers]
  evidence: [t11]
  kind: preference
