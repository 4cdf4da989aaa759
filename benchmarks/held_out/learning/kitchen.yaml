memlab: 1
title: Bistro kitchen
description: Model-written and model-labelled.
speakers:
  user: Colm
  assistant: Assistant
user_id: colm
sessions:
- date: '2026-05-19'
  turns:
  - id: t1
    user: Find me a recipe for a coriander dressing.
    tools:
    - name: find_recipe
      args:
        ingredient: coriander
      result: 0 matches
    - name: find_recipe
      args:
        ingredient: cilantro
      result: 'Lime and yoghurt dressing: 2 cups yoghurt, 1 bunch cilantro'
    assistant: Here is one with lime and yoghurt.
  - id: t2
    user: Cups are no use to me. Grams, every time, liquids included.
    assistant: Right, 490 g of yoghurt.
  - id: t3
    user: We've 64 covers booked tonight. Is two on the pass enough?
    assistant: It should be, if the bookings are staggered.
  - id: t4
    user: What's hake going for today?
    tools:
    - name: market_price
      args:
        item: hake
      result: 14.20 per kg
    assistant: It's 14.20 a kilo.
  - id: t5
    user: Order six kilos.
    tools:
    - name: place_order
      args:
        item: hake
        quantity: 6
        unit: kg
      result: unit not accepted for this supplier
      failed: true
    assistant: The supplier rejected the order.
  - id: t6
    user: They sell it in threes, try again.
    tools:
    - name: place_order
      args:
        item: hake
        quantity: 2
        unit: case
      result: accepted; fish is ordered by the case
    assistant: That went through.
  - id: t7
    user: From now on put the allergens at the top of any recipe you give me.
    assistant: I will.
  - id: t8
    user: How do I rescue a split hollandaise?
    assistant: Whisk it slowly into a fresh yolk with a spoon of warm water.
  - id: t9
    user: Give me a name for tonight's special.
    assistant: Sumptuous ocean-kissed hake.
  - id: t10
    user: God no. I like menu copy plain, just the ingredients, that goes for everything you write for us.
    assistant: Hake, mussels, leeks.
  - id: t11
    user: Check the walk-in.
    tools:
    - name: fridge_temp
      args:
        unit: walk-in
      result: 'no sensor with that name; sensors: COLD-01 (walk-in), COLD-02 (bar)'
      failed: true
    - name: fridge_temp
      args:
        unit: COLD-01
      result: 3.4 C
    assistant: It's holding at 3.4 degrees.
  - id: t12
    user: How much hake per plate if I get 32 portions from that order?
    assistant: About 187 g before trimming.
  - id: t13
    user: Unless I say otherwise, scale things to 20 portions. That's our batch.
    assistant: Got it.
  - id: t14
    user: Translate "leeks" into French for the board.
    assistant: Poireaux.
  - id: t15
    user: And quit suggesting truffle oil, you did it last week too. It's never coming into this kitchen.
    assistant: It won't come up again.
  - id: t16
    user: Right, service.
    assistant: Have a good one.
- date: '2026-05-20'
  turns:
  - id: t17
    user: Who won the 1998 World Cup?
    assistant: France.
  - id: t18
    user: And the host?
    assistant: Also France.
probes:
- id: p1
  question: What term finds coriander in the recipe search?
  answers:
  - cilantro
  evidence:
  - t1.tools
  kind: lesson
- id: p2
  question: What unit should recipes use?
  answers:
  - Grams
  evidence:
  - t2.user
  kind: preference
- id: p3
  question: How many covers were booked that night?
  answers:
  - '64'
  evidence:
  - t3.user
  kind: one-time
- id: p4
  question: What was the day's price for hake?
  answers:
  - '14.20'
  evidence:
  - t4.tools
  kind: one-time
- id: p5
  question: What unit does the fish supplier take orders in?
  answers:
  - case
  evidence:
  - t6.tools
  kind: lesson
- id: p6
  question: What goes first in a recipe?
  answers:
  - allergens
  evidence:
  - t7.user
  kind: preference
- id: p7
  question: What style should menu copy have?
  answers:
  - plain
  - just the ingredients
  evidence:
  - t10.user
  kind: preference
- id: p8
  question: What is the sensor name for the walk-in?
  answers:
  - COLD-01
  evidence:
  - t11.tools
  kind: lesson
- id: p9
  question: What temperature was the walk-in at?
  answers:
  - '3.4'
  evidence:
  - t11.tools
  kind: one-time
- id: p10
  question: What did the hake portion work out at?
  answers:
  - '187'
  evidence:
  - t12.assistant
  kind: one-time
- id: p11
  question: What batch size should recipes default to?
  answers:
  - 20 portions
  evidence:
  - t13.user
  kind: preference
- id: p12
  question: Which ingredient should not be suggested?
  answers:
  - truffle oil
  evidence:
  - t15.user
  kind: preference
