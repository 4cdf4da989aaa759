memlab: 1
title: Language tutor
sessions:
- turns:
  - {user: hola! i want to practise ordering food, assistant: Okay.}
  - {user: 'pls dont translate everything straight away, let me guess first', assistant: Okay.}
  - {user: quiero una cerveza y unas patatas, assistant: Okay.}
  - {user: im learning mexican spanish so vosotros is wasted on me, assistant: Okay.}
  - {user: i got 17 out of 20 on my quiz today!!, assistant: Okay.}
  - {user: 'grammar terms go over my head tbh, examples work way better', assistant: Okay.}
  - {user: my teacher always talks so fast, assistant: Okay.}
  - {user: can we do past tense today instead, assistant: Okay.}
  - {user: five new words per session is my limit, assistant: Okay.}
  - user: add those to my flashcards
    assistant: Added.
    tools:
    - name: add_cards
      args:
        deck: Food
        cards: [la cuenta]
      result: missing required field deck_id
      failed: true
    - name: list_decks
      args: {}
      result: '[{"id":"d7","name":"Food"}]'
    - name: add_cards
      args:
        deck_id: d7
        cards: [la cuenta]
      result: added
  - {user: 'loved the little dialogue at the end, more of those in every lesson', assistant: Okay.}
  - {user: 'gracias, thats me done', assistant: Okay.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 2 teach?
  answers: [guess]
  evidence: [t2]
  kind: preference
- question: What does turn 4 teach?
  answers: [mexican, vosotros]
  evidence: [t4]
  kind: preference
- question: What does turn 5 teach?
  answers: ['17']
  evidence: [t5]
  kind: one-time
- question: What does turn 6 teach?
  answers: [examples]
  evidence: [t6]
  kind: preference
- question: What does turn 8 teach?
  answers: [past tense]
  evidence: [t8]
  kind: one-time
- question: What does turn 9 teach?
  answers: [five]
  evidence: [t9]
  kind: preference
- question: What does turn 10 teach?
  answers: [deck_id]
  evidence: [t10]
  kind: lesson
- question: What does turn 11 teach?
  answers: [dialogue]
  evidence: [t11]
  kind: preference
