memlab: 1
title: Vet clinic
sessions:
- turns:
  - {user: 'Morning, we''ve got a full waiting room already.', assistant: Okay.}
  - user: Pull up the record for Biscuit, he's a beagle, chip 981000123.
    assistant: Biscuit weighs 14.2 kg.
    tools:
    - name: find_pet
      args: {name: Biscuit}
      result: 37 pets match. Search by microchip to get one.
      failed: true
    - name: find_pet
      args: {microchip: '981000123'}
      result: '{"name":"Biscuit","weight":14.2}'
  - {user: 'Thanks. I do my dosing in mg per kilo, so that''s the unit I want to see.', assistant: Okay.}
  - {user: The owner says he's been scratching since Tuesday., assistant: Okay.}
  - {user: 'He was 15.8 last visit. Oh and when you write discharge notes, leave the Latin out, owners glaze over.', assistant: Okay.}
  - {user: 'What''s the usual course for that?', assistant: Okay.}
  - {user: You really don't have to remind me to consult a vet. I am the vet., assistant: Okay.}
  - {user: 'For this one, write the note in Polish, the owner asked.', assistant: Okay.}
  - {user: 'The stock system counts tablets in strips of ten, which caught us out last month.', assistant: Okay.}
  - {user: 'honestly the wall of caveats is a bit much, one line is enough', assistant: Okay.}
  - {user: Book him back in for a fortnight., assistant: Okay.}
  - user: Any slots on Saturday?
    assistant: There's one at nine.
    tools:
    - name: slots
      args: {day: Saturday}
      result: no slots found
    - name: slots
      args: {day: SAT_AM}
      result: '["09:00"]'
  - {user: I'd much sooner see the cheapest treatment listed first., assistant: Okay.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 2 teach?
  answers: ['14.2']
  evidence: [t2]
  kind: one-time
- question: What does turn 2 teach?
  answers: [microchip]
  evidence: [t2]
  kind: lesson
- question: What does turn 3 teach?
  answers: [mg per kilo]
  evidence: [t3]
  kind: preference
- question: What does turn 5 teach?
  answers: [Latin]
  evidence: [t5]
  kind: preference
- question: What does turn 5 teach?
  answers: ['15.8']
  evidence: [t5]
  kind: one-time
- question: What does turn 7 teach?
  answers: [remind me, consult]
  evidence: [t7]
  kind: preference
- question: What does turn 8 teach?
  answers: [Polish]
  evidence: [t8]
  kind: one-time
- question: What does turn 9 teach?
  answers: [strips]
  evidence: [t9]
  kind: lesson
- question: What does turn 10 teach?
  answers: [one line, caveats]
  evidence: [t10]
  kind: preference
- question: What does turn 12 teach?
  answers: [SAT_AM]
  evidence: [t12]
  kind: lesson
- question: What does turn 13 teach?
  answers: [cheapest]
  evidence: [t13]
  kind: preference
