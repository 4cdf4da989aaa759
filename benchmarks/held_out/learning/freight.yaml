memlab: 1
title: Freight dispatch
description: Model-written and model-labelled.
speakers:
  user: Wanda
  assistant: Assistant
user_id: wanda
sessions:
- date: '2026-07-21'
  turns:
  - id: t1
    user: Quote a 40-foot box from Rotterdam to Gdansk.
    tools:
    - name: get_rate
      args:
        from: Rotterdam
        to: Gdansk
      result: ports must be UN/LOCODE
      failed: true
    - name: get_rate
      args:
        from: NLRTM
        to: PLGDN
      result: spot rate 1,265 EUR
    assistant: Today's spot rate is 1,265 euros.
  - id: t2
    user: One option isn't a choice. When I ask for quotes, bring me three carriers.
    assistant: I'll do that each time.
  - id: t3
    user: And leave Baltrex out of them permanently, they lost two of our loads.
    assistant: They're excluded.
  - id: t4
    user: Track shipment 55-1093.
    tools:
    - name: track
      args:
        ref: 55-1093
      result: not found
    assistant: Tracking found no such shipment.
  - id: t5
    user: It's definitely moving, I spoke to the driver.
    tools:
    - name: track
      args:
        ref: '551093'
      result: in transit near Poznan; references are digits only
    assistant: Found it near Poznan. The reference only works without the dash.
  - id: t6
    user: What does DAP mean again?
    assistant: Delivered at Place. The buyer handles import clearance.
  - id: t7
    user: We've got 27 pallets sitting on the dock today. One trailer?
    assistant: Yes, if they are euro pallets and within weight.
  - id: t8
    user: At 410 kilos each, what's the load?
    assistant: 11,070 kg.
  - id: t9
    user: Book a warehouse slot for tomorrow at half three.
    tools:
    - name: book_slot
      args:
        date: '2026-07-22'
        time: 3:30pm
      result: bad time; expected HHMM
      failed: true
    - name: book_slot
      args:
        date: '2026-07-22'
        time: '1530'
      result: booked; time read as HHMM
    assistant: The slot is booked.
  - id: t10
    user: Write the driver a note about it.
    assistant: Your slot is tomorrow at 15:30. Please report to the gate.
  - id: t11
    user: Messages to drivers go out in Polish, by the way. That's a standing thing.
    assistant: Awizacja jutro o 15:30. Proszę zgłosić się na bramie.
  - id: t12
    user: How's the queue at the border?
    tools:
    - name: border_wait
      args:
        crossing: Swiecko
      result: 95 minutes
    assistant: The wait is 95 minutes at the moment.
  - id: t13
    user: I read you on my phone in the yard, so tables are a pain. Bullet points work better.
    assistant: I'll use those.
  - id: t14
    user: Give me a one-line birthday message for someone in accounts.
    assistant: Happy birthday, and may everything balance today!
  - id: t15
    user: Next time and every time after, pad ETAs for customers by two hours. Early beats late.
    assistant: Understood.
  - id: t16
    user: Okay, done for now.
    assistant: Have a good shift.
- date: '2026-07-22'
  turns:
  - id: t17
    user: How many ounces in a pound?
    assistant: Sixteen.
probes:
- id: p1
  question: How must ports be given to get_rate?
  answers:
  - NLRTM
  - PLGDN
  evidence:
  - t1.tools
  kind: lesson
- id: p2
  question: What was the spot rate to Gdansk?
  answers:
  - 1,265
  evidence:
  - t1.tools
  kind: one-time
- id: p3
  question: How many carriers should a quote cover?
  answers:
  - three
  evidence:
  - t2.user
  kind: preference
- id: p4
  question: Which carrier should be left out?
  answers:
  - Baltrex
  evidence:
  - t3.user
  kind: preference
- id: p5
  question: How should references be typed for the tracking tool?
  answers:
  - digits only
  - '551093'
  evidence:
  - t5.tools
  kind: lesson
- id: p6
  question: How many pallets were on the dock?
  answers:
  - '27'
  evidence:
  - t7.user
  kind: one-time
- id: p7
  question: What did the load weigh?
  answers:
  - 11,070
  evidence:
  - t8.assistant
  kind: one-time
- id: p8
  question: What time format does book_slot need?
  answers:
  - HHMM
  - '1530'
  evidence:
  - t9.tools
  kind: lesson
- id: p9
  question: What language should driver messages be in?
  answers:
  - Polish
  evidence:
  - t11.user
  kind: preference
- id: p10
  question: How long was the border wait?
  answers:
  - 95 minutes
  evidence:
  - t12.tools
  kind: one-time
- id: p11
  question: What layout should replace tables?
  answers:
  - Bullet points
  evidence:
  - t13.user
  kind: preference
- id: p12
  question: How much buffer should customer ETAs have?
  answers:
  - two hours
  evidence:
  - t15.user
  kind: preference
