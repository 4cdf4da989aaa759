memlab: 1
title: Tabletop
sessions:
- turns:
  - {user: 'I''m running a campaign for my nieces, so keep the gore out of it.', assistant: Family-friendly it is.}
  - {user: Give me an innkeeper. I like my NPCs to have one secret each., assistant: 'Marla Thistle, who is secretly afraid of horses.'}
  - {user: 'The party has 1,460 gold at the moment.', assistant: 'Enough for a boat, if they pool it.'}
  - user: Roll initiative for four goblins.
    assistant: 12, 7, 18 and 3.
    tools:
    - name: roll
      args: {dice: four d20}
      result: Could not parse. Use NdM, e.g. 2d6
      failed: true
    - name: roll
      args: {dice: 4d20}
      result: '[12,7,18,3]'
  - {user: 'Please no more names starting with "El", every elf you give me is Elara.', assistant: Point taken.}
  - {user: 'Make tonight''s boss extra hard, they''ve been cocky.', assistant: He gets a second phase.}
  - {user: Read-aloud text in italics so I can spot it., assistant: Will do.}
  - {user: 'We play the 2014 rules, not the new ones.', assistant: Got it.}
  - {user: Riddles fall flat with this group., assistant: I'll use other puzzles.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: [gore]
  evidence: [t1]
  kind: preference
- question: What does turn 2 teach?
  answers: [secret]
  evidence: [t2]
  kind: preference
- question: What does turn 3 teach?
  answers: ['1,460']
  evidence: [t3]
  kind: one-time
- question: What does turn 4 teach?
  answers: [4d20, NdM]
  evidence: [t4]
  kind: lesson
- question: What does turn 5 teach?
  answers: [Elara]
  evidence: [t5]
  kind: preference
- question: What does turn 6 teach?
  answers: [extra hard]
  evidence: [t6]
  kind: one-time
- question: What does turn 7 teach?
  answers: [italics]
  evidence: [t7]
  kind: preference
- question: What does turn 8 teach?
  answers: ['2014']
  evidence: [t8]
  kind: preference
- question: What does turn 9 teach?
  answers: [Riddles]
  evidence: [t9]
  kind: preference
