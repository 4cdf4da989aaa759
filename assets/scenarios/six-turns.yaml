memlab: 1
title: Six turns
description: A birthday dinner, small enough to follow by eye.
instructions: You help people plan events. Keep your replies short.
sessions:
  - date: 2026-05-04
    turns:
      - user: I'm planning a birthday dinner for my sister Noor.
        assistant: Lovely. How many people are coming?
      - user: Eight of us. Noor is allergic to peanuts.
        assistant: Noted. Do you have a place in mind?
      - user: I booked the Olive Tree for Friday.
        assistant: Good choice. Tell them about the allergy when you confirm.
      - user: What would be a good present under $40?
        assistant: A pottery class is fun, and usually costs about $35.
      - user: Change of plan, the dinner is now on Saturday.
        assistant: Saturday it is. That gives you one more day.
      - user: Suggest a cake, please.
        assistant: A lemon drizzle cake is easy to carry and to share.
probes:
  - {question: "What is my sister called?", answers: [Noor], evidence: [t1.user], kind: early fact}
  - {question: "What is Noor allergic to?", answers: [peanuts], evidence: [t2.user], kind: early fact}
  - {question: "Which restaurant did I book?", answers: [Olive Tree], evidence: [t3.user], kind: early fact}
  - question: On which day is the dinner now?
    answers: [Saturday]
    stale: [Friday]
    evidence: [t5.user]
    kind: changed value
  - {question: "Which cake did you suggest?", answers: [lemon drizzle], evidence: [t6.assistant], kind: recent fact}
  - {question: "How old is my brother?", answers: [], kind: never said}
