memlab: 1
title: Dissertation
sessions:
- turns:
  - {user: I'm stuck on my literature review and it's due in three weeks., assistant: 'Let''s find the shape of it first. What are the main debates?'}
  - {user: My department uses Harvard referencing., assistant: Then I'll format references that way.}
  - user: Find papers on urban heat islands since 2020.
    assistant: I found 48.
    tools:
    - name: papers
      args: {q: urban heat islands, since: '2020'}
      result: unexpected argument 'since'; did you mean year_from?
      failed: true
    - name: papers
      args: {q: urban heat islands, year_from: 2020}
      result: 48 results
  - {user: 'This is useful, but I don''t want you writing paragraphs for me, ever. Outlines and questions only, or I''ll be in trouble with the integrity office.', assistant: Understood. Outlines and questions
      from here on.}
  - {user: My sample ended up at 212 households., assistant: That's a decent size for a survey.}
  - {user: 'Preprints make my supervisor nervous, so peer-reviewed only.', assistant: I'll leave preprints out.}
  - {user: 'I don''t want to sound like I''m attacking Oke, he founded the field.', assistant: You can build on him and still note what newer data shows.}
  - {user: 'Just for this chapter, let''s use the present tense.', assistant: Present tense for this chapter.}
  - {user: I take things in better when you start from an example and then generalise., assistant: 'Take Phoenix, then.'}
  - {user: 'The library proxy drops the link if you go through Google, you have to start from the catalogue.', assistant: Good to know.}
  - {user: 'Oh, and it''s Ms Adair in any emails to staff, I''m not a doctor yet!', assistant: Noted.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 2 teach?
  answers: [Harvard]
  evidence: [t2]
  kind: preference
- question: What does turn 3 teach?
  answers: [year_from]
  evidence: [t3]
  kind: lesson
- question: What does turn 4 teach?
  answers: [Outlines]
  evidence: [t4]
  kind: preference
- question: What does turn 5 teach?
  answers: ['212']
  evidence: [t5]
  kind: one-time
- question: What does turn 6 teach?
  answers: [peer-reviewed]
  evidence: [t6]
  kind: preference
- question: What does turn 8 teach?
  answers: [present tense]
  evidence: [t8]
  kind: one-time
- question: What does turn 9 teach?
  answers: [example]
  evidence: [t9]
  kind: preference
- question: What does turn 10 teach?
  answers: [catalogue]
  evidence: [t10]
  kind: lesson
- question: What does turn 11 teach?
  answers: [Ms Adair]
  evidence: [t11]
  kind: preference
