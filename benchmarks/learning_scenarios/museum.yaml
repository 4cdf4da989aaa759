memlab: 1
title: Museum
sessions:
- turns:
  - user: Find the Roman brooch in the collections database.
    assistant: It's catalogued as a fibula.
    tools:
    - name: collection
      args: {keyword: brooch, period: Roman}
      result: '{"total":0,"items":[]}'
    - name: collection
      args: {keyword: fibula, period: Roman}
      result: '{"total":14,"items":["1932.17"]}'
  - {user: 'Write a label for it. Labels are 50 words at the very most, visitors won''t read more.', assistant: A Roman pin for fastening a cloak.}
  - {user: We use BCE and CE here rather than BC and AD., assistant: Changed.}
  - {user: 'It''s insured for £27,000, which the lender will want to know.', assistant: I'll put that in the loan form.}
  - {user: 'I was at a conference last week and someone made a good point about how condescending museum text can be. I''d like us to steer clear of "did you know" from here on. Also the café''s closed,
      so I''m grumpy.', assistant: 'Agreed, and sorry about the café.'}
  - {user: 'Make this label playful, it''s going in the children''s corner.', assistant: 'Who needs buttons?'}
  - {user: 'Accession numbers before 1950 aren''t unique, so always check the donor too.', assistant: I will.}
  - {user: 'Alt text with every image, please.', assistant: Of course.}
  - {user: It's less work for me if you give measurements as height by width by depth., assistant: Noted.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: [fibula]
  evidence: [t1]
  kind: lesson
- question: What does turn 2 teach?
  answers: [50 words]
  evidence: [t2]
  kind: preference
- question: What does turn 3 teach?
  answers: [BCE]
  evidence: [t3]
  kind: preference
- question: What does turn 4 teach?
  answers: ['27,000']
  evidence: [t4]
  kind: one-time
- question: What does turn 5 teach?
  answers: [did you know]
  evidence: [t5]
  kind: preference
- question: What does turn 6 teach?
  answers: [playful]
  evidence: [t6]
  kind: one-time
- question: What does turn 7 teach?
  answers: [donor]
  evidence: [t7]
  kind: lesson
- question: What does turn 8 teach?
  answers: [Alt text]
  evidence: [t8]
  kind: preference
- question: What does turn 9 teach?
  answers: [height by width]
  evidence: [t9]
  kind: preference
