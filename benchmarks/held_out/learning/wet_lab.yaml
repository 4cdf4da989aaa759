memlab: 1
title: Molecular biology lab
description: Model-written and model-labelled.
speakers:
  user: Ingrid
  assistant: Assistant
user_id: ingrid
sessions:
- date: '2026-04-14'
  turns:
  - id: t1
    user: Do we have any Taq left?
    tools:
    - name: search_inventory
      args:
        query: Taq
      result: No results. Items are indexed by catalogue number.
    - name: search_inventory
      args:
        query: M0273
      result: 'Found by catalogue number: Taq polymerase, freezer B'
    assistant: Yes, in freezer B.
  - id: t2
    user: The Nanodrop gave 186 ng/ul for this morning's prep. Enough for a digest?
    assistant: Plenty.
  - id: t3
    user: How much buffer for the reaction?
    assistant: 0.005 mL of the 10x stock.
  - id: t4
    user: I think in microlitres, so give me volumes that way from here on.
    assistant: 'Of course: 5 µL.'
  - id: t5
    user: Book the confocal for Thursday at two.
    tools:
    - name: book_instrument
      args:
        instrument: confocal
        slot: Thu 14:00
      result: unknown instrument
      failed: true
    assistant: The booking system refused the instrument name.
  - id: t6
    user: It's listed under its model, the LSM900.
    tools:
    - name: book_instrument
      args:
        instrument: LSM900
        slot: Thu 14:00
      result: confirmed
    assistant: Booked.
  - id: t7
    user: Protocols are much easier to follow with gloves on when they're numbered steps. Paragraphs are hopeless at the bench.
    assistant: I'll lay them out that way.
  - id: t8
    user: What's the incubator reading?
    tools:
    - name: read_sensor
      args:
        id: incubator-2
      result: 36.8 C
    assistant: 36.8 degrees.
  - id: t9
    user: Remind me what EDTA does in TE.
    assistant: It chelates the magnesium that nucleases need.
  - id: t10
    user: Get me yesterday's plate reader data.
    tools:
    - name: export_plate
      args:
        run: latest
        format: xlsx
      result: xlsx export is not licensed
      failed: true
    - name: export_plate
      args:
        run: latest
        format: tsv
      result: exported; mean OD 0.642
    assistant: Got it. The mean OD was 0.642.
  - id: t11
    user: Whenever you cite a paper, include the DOI. I've been burned by made-up references.
    assistant: Understood.
  - id: t12
    user: I counted 45 and 53 colonies on the two plates. Total?
    assistant: That makes 98 colonies.
  - id: t13
    user: Don't ever plot SEM for me. Error bars in this group are standard deviation.
    assistant: Noted.
  - id: t14
    user: 'Turn this into a subject line: freezer defrost on Friday, move your boxes.'
    assistant: 'Friday freezer defrost: please move your boxes.'
  - id: t15
    user: Oh, and for future master mixes, could you build in 10% extra? I keep running short on the last tube.
    assistant: I'll include that.
  - id: t16
    user: That's it, off to the cold room.
    assistant: Good luck.
- date: '2026-04-15'
  turns:
  - id: t17
    user: What's a good word for "very small" in a toast?
    assistant: Minuscule.
probes:
- id: p1
  question: What should the inventory be searched by?
  answers:
  - catalogue number
  - M0273
  evidence:
  - t1.tools
  kind: lesson
- id: p2
  question: What concentration did the morning's prep have?
  answers:
  - '186'
  evidence:
  - t2.user
  kind: one-time
- id: p3
  question: What unit should volumes be given in?
  answers:
  - microlitres
  evidence:
  - t4.user
  kind: preference
- id: p4
  question: What name does the booking tool use for the confocal?
  answers:
  - LSM900
  evidence:
  - t6.tools
  kind: lesson
- id: p5
  question: How should protocols be laid out?
  answers:
  - numbered steps
  evidence:
  - t7.user
  kind: preference
- id: p6
  question: What did the incubator read?
  answers:
  - '36.8'
  evidence:
  - t8.tools
  kind: one-time
- id: p7
  question: Which export format works on the plate reader?
  answers:
  - tsv
  evidence:
  - t10.tools
  kind: lesson
- id: p8
  question: What was the mean OD on the plate?
  answers:
  - '0.642'
  evidence:
  - t10.tools
  kind: one-time
- id: p9
  question: What must come with a cited paper?
  answers:
  - DOI
  evidence:
  - t11.user
  kind: preference
- id: p10
  question: How many colonies were there in total?
  answers:
  - '98'
  evidence:
  - t12.assistant
  kind: one-time
- id: p11
  question: What should error bars show?
  answers:
  - standard deviation
  evidence:
  - t13.user
  kind: preference
- id: p12
  question: How much overage should master mixes have?
  answers:
  - 10%
  evidence:
  - t15.user
  kind: preference
