memlab: 1
title: Physio
sessions:
- turns:
  - {user: My shoulder's been playing up again since I painted the ceiling., assistant: 'Overhead work will do that. Where does it hurt?'}
  - {user: 'At the front. Before you give me a list, you should know I''ve only got a resistance band, no weights.', assistant: 'Band exercises only, then.'}
  - {user: 'Pain was about 6 out of 10 yesterday and I only managed 4,200 steps.', assistant: Let's keep it gentle today.}
  - {user: 'Those anatomical names mean nothing to me, just say where it is on the body.', assistant: 'Sure: the front of the shoulder.'}
  - {user: 'Three exercises at a time, any more and I won''t do them.', assistant: Here are three.}
  - user: Log those for me.
    assistant: Logged.
    tools:
    - name: log
      args: {exercise: band row, amount: 3x10}
      result: '{"error": "sets and reps must be separate integers"}'
    - name: log
      args: {exercise: band row, sets: 3, reps: 10}
      result: saved
  - {user: 'Go easy on me this week, I''ve got a cold.', assistant: We'll halve the sets.}
  - {user: and can you not tell me to see a doctor every single message, assistant: Fair enough.}
  - {user: I always feel better after a swim., assistant: 'Swimming is good for it, if you avoid butterfly.'}
  - {user: Reminders in the evening suit me better than first thing., assistant: I'll set them for seven.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 2 teach?
  answers: [resistance band]
  evidence: [t2]
  kind: preference
- question: What does turn 3 teach?
  answers: ['4,200']
  evidence: [t3]
  kind: one-time
- question: What does turn 4 teach?
  answers: [anatomical]
  evidence: [t4]
  kind: preference
- question: What does turn 5 teach?
  answers: [Three exercises]
  evidence: [t5]
  kind: preference
- question: What does turn 6 teach?
  answers: [reps]
  evidence: [t6]
  kind: lesson
- question: What does turn 7 teach?
  answers: [cold]
  evidence: [t7]
  kind: one-time
- question: What does turn 8 teach?
  answers: [doctor]
  evidence: [t8]
  kind: preference
- question: What does turn 10 teach?
  answers: [evening]
  evidence: [t10]
  kind: preference
