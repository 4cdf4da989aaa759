memlab: 1
title: Running coach
sessions:
- turns:
  - {user: 'did 21.3k this morning, legs are toast', assistant: That's a solid long run. Take tomorrow easy.}
  - {user: 'paces in min per km pls, mph does nothing for me', assistant: 'Sure. That was about 5:40 per km.'}
  - {user: 'i cant train on thursdays, kids swimming', assistant: I'll keep Thursdays free.}
  - user: pull my runs from last week
    assistant: You ran four times.
    tools:
    - name: activities
      args: {after: '2026-05-04'}
      result: '400: after must be a unix timestamp'
      failed: true
    - name: activities
      args: {after: 1777852800}
      result: 4 activities, 52.6 km
  - {user: 'stop w the cheerleading lol, just tell me what to do', assistant: Okay.}
  - {user: 'move saturdays run to sunday this week, got a wedding', assistant: Moved.}
  - {user: my watch always overreads heart rate for the first mile so ignore that bit, assistant: I'll skip the first mile.}
  - {user: 'treadmills are the worst, id take rain over that any day', assistant: Outdoors it is.}
  - {user: give me the week as a table going forward, assistant: Will do.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: ['21.3']
  evidence: [t1]
  kind: one-time
- question: What does turn 2 teach?
  answers: [per km]
  evidence: [t2]
  kind: preference
- question: What does turn 3 teach?
  answers: [thursdays]
  evidence: [t3]
  kind: preference
- question: What does turn 4 teach?
  answers: [epoch, unix]
  evidence: [t4]
  kind: lesson
- question: What does turn 5 teach?
  answers: [cheerleading]
  evidence: [t5]
  kind: preference
- question: What does turn 6 teach?
  answers: [wedding]
  evidence: [t6]
  kind: one-time
- question: What does turn 7 teach?
  answers: [overreads]
  evidence: [t7]
  kind: lesson
- question: What does turn 8 teach?
  answers: [treadmills]
  evidence: [t8]
  kind: preference
- question: What does turn 9 teach?
  answers: [table]
  evidence: [t9]
  kind: preference
