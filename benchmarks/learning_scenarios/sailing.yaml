memlab: 1
title: Sailing
sessions:
- turns:
  - user: What's the tide at Poole tomorrow?
    assistant: High water is at 10:42.
    tools:
    - name: tides
      args: {place: Poole}
      result: Timeout
      failed: true
    - name: tides
      args: {place: Poole}
      result: Place names are not supported, pass a station id
      failed: true
    - name: stations
      args: {near: Poole}
      result: '[{"id":"0036A"}]'
    - name: tides
      args: {station: 0036A}
      result: HW 10:42 2.1m
  - {user: 'Wind in Beaufort for me, I never got the hang of metres per second.', assistant: Force 4 from the south-west.}
  - {user: 'She draws 1.8 metres, so rule out any harbour shallower than that.', assistant: I'll leave those out.}
  - {user: 'The marina charged me £61.20 last night, daylight robbery.', assistant: That's steep for the time of year.}
  - {user: I'm not one for night passages these days., assistant: 'Daylight only, then.'}
  - {user: You gave me those times in UTC and I nearly missed the lock. The tables don't add the summer hour., assistant: Sorry. I'll add it.}
  - {user: 'Bearings as true, never magnetic.', assistant: Noted.}
  - {user: 'Plan tomorrow''s leg via Weymouth, we''re picking up a friend.', assistant: That adds about two hours.}
  - {user: 'What I really appreciate is a bolt-hole for each leg, in case it turns nasty.', assistant: I'll give one with each plan.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: [station]
  evidence: [t1]
  kind: lesson
- question: What does turn 2 teach?
  answers: [Beaufort]
  evidence: [t2]
  kind: preference
- question: What does turn 3 teach?
  answers: ['1.8']
  evidence: [t3]
  kind: preference
- question: What does turn 4 teach?
  answers: ['61.20']
  evidence: [t4]
  kind: one-time
- question: What does turn 5 teach?
  answers: [night passages]
  evidence: [t5]
  kind: preference
- question: What does turn 6 teach?
  answers: [summer hour]
  evidence: [t6]
  kind: lesson
- question: What does turn 7 teach?
  answers: ['true']
  evidence: [t7]
  kind: preference
- question: What does turn 8 teach?
  answers: [Weymouth]
  evidence: [t8]
  kind: one-time
- question: What does turn 9 teach?
  answers: [bolt-hole]
  evidence: [t9]
  kind: preference
