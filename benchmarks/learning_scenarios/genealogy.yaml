memlab: 1
title: Genealogy
sessions:
- turns:
  - {user: 'I''m trying to trace my great-grandmother, who came over from Galway.', assistant: Okay.}
  - user: Look for Bridget O'Malley in the 1901 census.
    assistant: Found her.
    tools:
    - name: census
      args: {surname: O'Malley, year: 1901}
      result: '{"results": []}'
    - name: census
      args: {surname: Omalley, year: 1901}
      result: '{"results": [{"name":"Bridget","age":23}]}'
  - {user: Wonderful! She always told my mother she was younger than that., assistant: Okay.}
  - {user: 'It matters a great deal to me to know where each fact came from, so give the archive reference alongside it.', assistant: Okay.}
  - {user: Women ought to appear under their maiden names., assistant: Okay.}
  - {user: 'Her passage cost 7 pounds and the ship carried 1,130 people.', assistant: Okay.}
  - {user: I never knew she had a brother., assistant: Okay.}
  - {user: That family tree you drew in text was impossible to follow. A simple indented list suits me far better., assistant: Okay.}
  - {user: 'Something I''ve found is that parish registers before 1864 give the baptism date, not the birth.', assistant: Okay.}
  - {user: 'Could you write a short paragraph about her for my cousin?', assistant: Okay.}
  - {user: 'My eyesight isn''t what it was, so no tiny footnotes, please.', assistant: Okay.}
  - {user: 'Make that paragraph a little more sentimental, it''s for her birthday card.', assistant: Okay.}
  - {user: 'If a date is only a guess, mark it with "circa".', assistant: Okay.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 2 teach?
  answers: [Omalley]
  evidence: [t2]
  kind: lesson
- question: What does turn 4 teach?
  answers: [archive reference]
  evidence: [t4]
  kind: preference
- question: What does turn 5 teach?
  answers: [maiden]
  evidence: [t5]
  kind: preference
- question: What does turn 6 teach?
  answers: ['1,130']
  evidence: [t6]
  kind: one-time
- question: What does turn 8 teach?
  answers: [indented list]
  evidence: [t8]
  kind: preference
- question: What does turn 9 teach?
  answers: [baptism]
  evidence: [t9]
  kind: lesson
- question: What does turn 11 teach?
  answers: [footnotes]
  evidence: [t11]
  kind: preference
- question: What does turn 12 teach?
  answers: [sentimental]
  evidence: [t12]
  kind: one-time
- question: What does turn 13 teach?
  answers: [circa]
  evidence: [t13]
  kind: preference
