memlab: 1
title: Translation agency
sessions:
- turns:
  - {user: 'I''ve got a contract to put into German. We always use the formal Sie with this client, and with all legal clients really.', assistant: Understood. Send the first clause.}
  - {user: 'It''s 7,850 words and they want it by Thursday, is that doable?', assistant: 'That''s about three days'' work, so just about.'}
  - user: Check the glossary for "force majeure".
    assistant: It's "höhere Gewalt".
    tools:
    - name: glossary
      args: {term: force majeure, lang: German}
      result: lang must be a locale code such as de-DE
      failed: true
    - name: glossary
      args: {term: force majeure, lang: de-DE}
      result: höhere Gewalt
  - {user: 'Could you put the source and target side by side? I find it much quicker to check that way.', assistant: Here they are in two columns.}
  - {user: 'Brand names stay in English, don''t translate them.', assistant: Got it.}
  - {user: 'For clause 9 give me a literal version as well, the lawyer''s asking.', assistant: Here's the literal one.}
  - {user: Our memory tool overwrites segments without warning if two people have the file open., assistant: That's worth knowing.}
  - {user: 'I get twitchy when I see straight quotes. Curly ones, please.', assistant: Curly quotes from now on.}
  - {user: 'I invoiced 1,099 for the last job and they haven''t paid, so always add payment terms to my quotes.', assistant: I'll add them.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: [Sie]
  evidence: [t1]
  kind: preference
- question: What does turn 2 teach?
  answers: ['7,850']
  evidence: [t2]
  kind: one-time
- question: What does turn 3 teach?
  answers: [de-DE]
  evidence: [t3]
  kind: lesson
- question: What does turn 4 teach?
  answers: [side by side]
  evidence: [t4]
  kind: preference
- question: What does turn 5 teach?
  answers: [Brand names]
  evidence: [t5]
  kind: preference
- question: What does turn 6 teach?
  answers: [literal]
  evidence: [t6]
  kind: one-time
- question: What does turn 7 teach?
  answers: [overwrites]
  evidence: [t7]
  kind: lesson
- question: What does turn 8 teach?
  answers: [Curly]
  evidence: [t8]
  kind: preference
- question: What does turn 9 teach?
  answers: ['1,099']
  evidence: [t9]
  kind: one-time
