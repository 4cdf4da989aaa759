memlab: 1
title: Orchard
sessions:
- turns:
  - {user: 'We picked 23 bins of Braeburn yesterday, which is down on last year, and the packhouse is already on my back about it. I''ve been meaning to say that I work in hectares, the acres you keep quoting
      just make me reach for a calculator. Anyway, what''s the forecast for the rest of the week?', assistant: 'Hectares from here on. It''s dry until Thursday, then showers.'}
  - user: Check the soil moisture in the north block.
    assistant: It's at 31%.
    tools:
    - name: sensor
      args: {block: north}
      result: 'Block not recognised. Valid blocks: N1, N2, S1'
      failed: true
    - name: sensor
      args: {block: N1}
      result: '{"moisture":31}'
  - {user: 'We''re certified organic, so there''s no sense recommending synthetic sprays.', assistant: Understood.}
  - {user: 'Diesel''s gone up to 1.89 a litre, can you redo the costs?', assistant: 'The season comes to 14,200 now.'}
  - {user: That frost alert service is always about two degrees too warm for our valley., assistant: I'll allow for that.}
  - {user: A spray plan is only any good to me if it fits on one page for the shed wall., assistant: Here it is on one page.}
  - {user: 'I''d prefer to spray on Wednesday this time, the contractor''s busy.', assistant: Wednesday it is.}
  - {user: The pickers never turn up when it rains., assistant: That makes Thursday the deadline.}
  - {user: 'Rainfall in millimetres, by the way.', assistant: Sure.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: [hectares]
  evidence: [t1]
  kind: preference
- question: What does turn 1 teach?
  answers: [23 bins]
  evidence: [t1]
  kind: one-time
- question: What does turn 2 teach?
  answers: [N1]
  evidence: [t2]
  kind: lesson
- question: What does turn 3 teach?
  answers: [organic]
  evidence: [t3]
  kind: preference
- question: What does turn 4 teach?
  answers: ['1.89']
  evidence: [t4]
  kind: one-time
- question: What does turn 5 teach?
  answers: [two degrees]
  evidence: [t5]
  kind: lesson
- question: What does turn 6 teach?
  answers: [one page]
  evidence: [t6]
  kind: preference
- question: What does turn 7 teach?
  answers: [Wednesday]
  evidence: [t7]
  kind: one-time
- question: What does turn 9 teach?
  answers: [millimetres]
  evidence: [t9]
  kind: preference
