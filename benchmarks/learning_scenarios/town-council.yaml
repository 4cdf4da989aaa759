memlab: 1
title: Town council
sessions:
- turns:
  - user: Get me the minutes about the skate park.
    assistant: They're filed as the wheeled sports facility.
    tools:
    - name: archive
      args: {text: skate park}
      result: No documents found.
    - name: archive
      args: {text: skatepark}
      result: No documents found.
    - name: archive
      args: {text: wheeled sports}
      result: 6 documents
  - {user: 'The grant came through at £48,500.', assistant: That covers most of the first phase.}
  - {user: Councillors are always referred to as Cllr followed by the surname., assistant: Noted.}
  - {user: 'Draft the notice. Residents complain when we use officialese, so plain language in anything public.', assistant: 'We''re building a skate park, and we''d like your views.'}
  - {user: 'Agendas have to be published three clear days ahead, otherwise the meeting isn''t valid.', assistant: I'll count back from the meeting date.}
  - {user: 'Put the planning item first on this agenda, the applicant has to leave early.', assistant: Moved to the top.}
  - {user: 'I''ve never liked the way you number things 1.1.1, two levels is as deep as I want to go.', assistant: Two levels from now on.}
  - {user: The mayor will want to say a few words., assistant: I'll allow five minutes.}
  - {user: 'Minutes record decisions, not who said what.', assistant: Understood.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: [wheeled sports]
  evidence: [t1]
  kind: lesson
- question: What does turn 2 teach?
  answers: ['48,500']
  evidence: [t2]
  kind: one-time
- question: What does turn 3 teach?
  answers: [Cllr]
  evidence: [t3]
  kind: preference
- question: What does turn 4 teach?
  answers: [plain language]
  evidence: [t4]
  kind: preference
- question: What does turn 5 teach?
  answers: [three clear days]
  evidence: [t5]
  kind: lesson
- question: What does turn 6 teach?
  answers: [planning item]
  evidence: [t6]
  kind: one-time
- question: What does turn 7 teach?
  answers: [two levels]
  evidence: [t7]
  kind: preference
- question: What does turn 9 teach?
  answers: [decisions]
  evidence: [t9]
  kind: preference
