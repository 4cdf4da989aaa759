memlab: 1
title: Used cars
sessions:
- turns:
  - user: What's the book value on the Golf, reg AB19 XYZ?
    assistant: It books at £9,450.
    tools:
    - name: valuation
      args: {reg: AB19 XYZ}
      result: 'Invalid registration: no spaces allowed'
      failed: true
    - name: valuation
      args: {reg: AB19XYZ}
      result: '{"value":9450}'
  - {user: Write the advert. I can't be doing with "first to see will buy" and that sort of cliché., assistant: 'Here''s a plain one: 2019 Golf, one owner, full history.'}
  - {user: 'Good. Mileage goes in the headline, that''s what people look for.', assistant: '2019 Golf, 41,000 miles, one owner.'}
  - {user: 'A bloke offered 8,700 this morning and I turned him down.', assistant: 'That''s well under book, so I''d hold out too.'}
  - {user: Prices should always end in 95., assistant: '£9,495, then.'}
  - {user: 'The auction site''s photos are often of a different car, so don''t go by them.', assistant: Understood.}
  - {user: It's been dead in here all week., assistant: Early January usually is. It picks up after payday.}
  - {user: Mention the new tyres on this one., assistant: Added.}
  - {user: I'd rather you told me straight when a car's a bad buy than dressed it up., assistant: I will.}
  - {user: Keep the follow-up texts to 160 characters., assistant: Will do.}
  - {user: 'Thinking about it, 300 characters is fine for the texts, nobody pays per message now.', assistant: 'Up to 300, then.'}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: ['9,450']
  evidence: [t1]
  kind: one-time
- question: What does turn 1 teach?
  answers: [no spaces, AB19XYZ]
  evidence: [t1]
  kind: lesson
- question: What does turn 2 teach?
  answers: [cliché]
  evidence: [t2]
  kind: preference
- question: What does turn 3 teach?
  answers: [Mileage]
  evidence: [t3]
  kind: preference
- question: What does turn 4 teach?
  answers: ['8,700']
  evidence: [t4]
  kind: one-time
- question: What does turn 5 teach?
  answers: ['95']
  evidence: [t5]
  kind: preference
- question: What does turn 6 teach?
  answers: [photos]
  evidence: [t6]
  kind: lesson
- question: What does turn 8 teach?
  answers: [tyres]
  evidence: [t8]
  kind: one-time
- question: What does turn 9 teach?
  answers: [straight]
  evidence: [t9]
  kind: preference
- question: What does turn 11 teach?
  answers: ['300']
  evidence: [t11]
  kind: preference
  stale: ['160']
