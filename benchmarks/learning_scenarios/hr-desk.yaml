memlab: 1
title: HR desk
sessions:
- turns:
  - user: How much leave has employee 40817 got left?
    assistant: She has 11 days.
    tools:
    - name: leave
      args: {employee: '40817'}
      result: Employee ids start with E-
      failed: true
    - name: leave
      args: {employee: E-40817}
      result: '{"days":11}'
  - {user: Thank you. Please bear in mind that salaries must never appear in anything you draft for line managers., assistant: Of course.}
  - {user: 'Her new salary is 54,300, for the letter.', assistant: I've put it in the letter.}
  - {user: I would prefer gender-neutral wording throughout our job adverts., assistant: Certainly.}
  - {user: '"Rockstar" and "ninja" have no place in them either.', assistant: Agreed.}
  - {user: 'Part-timers'' leave is held in hours rather than days, which trips everyone up.', assistant: Thanks for the warning.}
  - {user: 'As an exception, send this offer by post.', assistant: I'll prepare a printed copy.}
  - {user: We have two people starting on Monday and no laptops., assistant: I can draft a request to IT.}
  - {user: It would save me a lot of time if each policy answer came with the handbook section., assistant: I'll include it each time.}
  - user: Find the policy on working from home.
    assistant: It's called the flexible location policy.
    tools:
    - name: policies
      args: {q: working from home}
      result: '{"hits": 0}'
    - name: policies
      args: {q: flexible location}
      result: '{"hits": 3}'
  - {user: 'Rejection emails: warm, short, and never any reasons.', assistant: Understood.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: [E-]
  evidence: [t1]
  kind: lesson
- question: What does turn 1 teach?
  answers: ['40817']
  evidence: [t1]
  kind: one-time
- question: What does turn 2 teach?
  answers: [salaries]
  evidence: [t2]
  kind: preference
- question: What does turn 3 teach?
  answers: ['54,300']
  evidence: [t3]
  kind: one-time
- question: What does turn 4 teach?
  answers: [gender-neutral]
  evidence: [t4]
  kind: preference
- question: What does turn 5 teach?
  answers: [ninja]
  evidence: [t5]
  kind: preference
- question: What does turn 6 teach?
  answers: [hours]
  evidence: [t6]
  kind: lesson
- question: What does turn 7 teach?
  answers: [by post]
  evidence: [t7]
  kind: one-time
- question: What does turn 9 teach?
  answers: [handbook section]
  evidence: [t9]
  kind: preference
- question: What does turn 10 teach?
  answers: [flexible location]
  evidence: [t10]
  kind: lesson
- question: What does turn 11 teach?
  answers: [never any reasons]
  evidence: [t11]
  kind: preference
