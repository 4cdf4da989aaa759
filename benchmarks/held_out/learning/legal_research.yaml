memlab: 1
title: Legal research
description: Model-written and model-labelled.
speakers:
  user: Miriam
  assistant: Assistant
user_id: miriam
sessions:
- date: '2026-06-08'
  turns:
  - id: t1
    user: Look for Court of Appeal decisions on penalty clauses.
    tools:
    - name: search_cases
      args:
        query: penalty clause
        court: Court of Appeal
      result: Unrecognised court. Use a court code.
      failed: true
    - name: search_cases
      args:
        query: penalty clause
        court: EWCA-Civ
      result: 142 decisions
    assistant: I found 142 decisions.
  - id: t2
    user: Our house style is OSCOLA, so that's how citations need to look in anything you send me.
    assistant: Understood.
  - id: t3
    user: What's the leading authority?
    assistant: Cavendish Square Holding BV v Makdessi [2015] UKSC 67.
  - id: t4
    user: A quotation without a paragraph number is useless to me. Bear that in mind for the future.
    assistant: I'll pinpoint each one.
  - id: t5
    user: Get section 11 of UCTA.
    tools:
    - name: get_statute
      args:
        act: UCTA
        section: '11'
      result: No act found
    assistant: The statute lookup returned nothing.
  - id: t6
    user: Odd. It certainly exists.
    tools:
    - name: get_statute
      args:
        act: Unfair Contract Terms Act 1977
        section: '11'
      result: 'Matched on full short title. Section 11: the reasonableness test'
    assistant: Found it. The lookup does not know abbreviations.
  - id: t7
    user: The other side offered 48,500 this morning. Draft a holding reply.
    assistant: We acknowledge your offer and are taking instructions.
  - id: t8
    user: What does "time at large" mean?
    assistant: The fixed completion date has fallen away, leaving a reasonable time.
  - id: t9
    user: I'd rather see the conclusion first in memos, reasoning after. Partners don't scroll.
    assistant: I'll structure them that way.
  - id: t10
    user: Download the bundle index for the Orrin matter.
    tools:
    - name: get_document
      args:
        matter: Orrin
        doc: index
      result: '403: purpose is required'
      failed: true
    - name: get_document
      args:
        matter: Orrin
        doc: index
        purpose: client-work
      result: index retrieved; 873 pages
    assistant: Downloaded. The bundle currently runs to 873 pages.
  - id: t11
    user: 'Add up my time today: 2.5, 1.2 and 3.1.'
    assistant: That comes to 6.8 hours.
  - id: t12
    user: Clients are to be referred to by initials only in your summaries. No exceptions.
    assistant: Understood.
  - id: t13
    user: 'Make this sentence less stiff: "We refer to the aforementioned correspondence."'
    assistant: Thank you for your letter.
  - id: t14
    user: Is "judgement" or "judgment" right for a court's decision?
    assistant: Judgment.
  - id: t15
    user: It would help if you made a habit of flagging any dissent when you summarise a case.
    assistant: I will.
  - id: t16
    user: Thanks, I'm due in a conference.
    assistant: Speak later.
- date: '2026-06-09'
  turns:
  - id: t17
    user: How long should green tea steep?
    assistant: Two to three minutes.
probes:
- id: p1
  question: What court value works for Court of Appeal searches?
  answers:
  - EWCA-Civ
  evidence:
  - t1.tools
  kind: lesson
- id: p2
  question: How many penalty clause decisions did the search return?
  answers:
  - '142'
  evidence:
  - t1.tools
  kind: one-time
- id: p3
  question: Which citation style should be used?
  answers:
  - OSCOLA
  evidence:
  - t2.user
  kind: preference
- id: p4
  question: What should each quotation come with?
  answers:
  - paragraph number
  evidence:
  - t4.user
  kind: preference
- id: p5
  question: How must an act be named in get_statute?
  answers:
  - full short title
  - Unfair Contract Terms Act 1977
  evidence:
  - t6.tools
  kind: lesson
- id: p6
  question: How much did the other side offer?
  answers:
  - 48,500
  evidence:
  - t7.user
  kind: one-time
- id: p7
  question: How should memos begin?
  answers:
  - conclusion
  evidence:
  - t9.user
  kind: preference
- id: p8
  question: What purpose value lets get_document succeed?
  answers:
  - client-work
  evidence:
  - t10.tools
  kind: lesson
- id: p9
  question: How long was the bundle?
  answers:
  - '873'
  evidence:
  - t10.tools
  kind: one-time
- id: p10
  question: How many hours were recorded that day?
  answers:
  - '6.8'
  evidence:
  - t11.assistant
  kind: one-time
- id: p11
  question: How should clients be referred to in summaries?
  answers:
  - initials
  evidence:
  - t12.user
  kind: preference
- id: p12
  question: What should be flagged in case summaries?
  answers:
  - dissent
  evidence:
  - t15.user
  kind: preference
