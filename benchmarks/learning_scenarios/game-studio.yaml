memlab: 1
title: Game studio
sessions:
- turns:
  - {user: 'write me some barks for the blacksmith npc. also just so it''s said, we never use modern slang in dialogue', assistant: '"Steel''s hot. Mind your fingers."'}
  - user: push those to the string table
    assistant: Pushed.
    tools:
    - name: strings_put
      args: {key: Blacksmith Bark 1, text: Steel's hot.}
      result: '422: keys must be snake_case'
      failed: true
    - name: strings_put
      args: {key: blacksmith_bark_1, text: Steel's hot.}
      result: ok
  - {user: 'we hit 18,450 wishlists overnight!!', assistant: 'Congratulations, that''s a real jump.'}
  - {user: lines gotta be under 80 chars or they overflow the box, assistant: Got it.}
  - {user: 'make this next one really over the top, its for the trailer', assistant: '"I forged the very sun!"'}
  - {user: 'not loving the ellipses everywhere, can we lose them', assistant: They're gone.}
  - {user: 'the build server silently skips files with spaces in the name, took us a day to figure out', assistant: Ouch. I'll avoid them.}
  - {user: when i paste code i just want the diff back not the whole file, assistant: Will do.}
  - {user: brb standup, assistant: See you shortly.}
  - {user: three variants per line is the sweet spot, assistant: Three it is.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: [slang]
  evidence: [t1]
  kind: preference
- question: What does turn 2 teach?
  answers: [snake_case, blacksmith_bark]
  evidence: [t2]
  kind: lesson
- question: What does turn 3 teach?
  answers: ['18,450']
  evidence: [t3]
  kind: one-time
- question: What does turn 4 teach?
  answers: ['80']
  evidence: [t4]
  kind: preference
- question: What does turn 5 teach?
  answers: [over the top]
  evidence: [t5]
  kind: one-time
- question: What does turn 6 teach?
  answers: [ellipses]
  evidence: [t6]
  kind: preference
- question: What does turn 7 teach?
  answers: [spaces]
  evidence: [t7]
  kind: lesson
- question: What does turn 8 teach?
  answers: [diff]
  evidence: [t8]
  kind: preference
- question: What does turn 10 teach?
  answers: [three variants]
  evidence: [t10]
  kind: preference
