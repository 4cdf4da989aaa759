memlab: 1
title: Terse night-shift worker
description: Model-written and model-labelled.
speakers:
  user: Kez
  assistant: Assistant
user_id: kez
sessions:
- date: '2026-01-06'
  turns:
  - id: t1
    user: how long do boiled eggs keep
    assistant: About a week in the fridge, in the shell.
  - id: t2
    user: need packed lunch ideas. forklift driver, nights, no microwave on site
    assistant: Wraps, pasta salad, or soup in a flask all travel well.
  - id: t3
    user: no pesto in the pasta. pine nuts make my throat close up
    assistant: Understood. Try olive oil, lemon and tuna, and check labels on jars.
  - id: t4
    user: 15% of 84
    assistant: 12.6.
  - id: t5
    user: car wont start when its cold, just clicks
    assistant: Probably the battery. What do you drive?
  - id: t6
    user: 2011 corsa
    assistant: Try a jump start, then get the battery load tested.
- date: '2026-01-21'
  turns:
  - id: t7
    user: word for when something is done on purpose, starts with d
    assistant: Deliberate.
  - id: t8
    user: got a lurcher. hes called biscuit and he eats socks, how worried should i be
    assistant: A swallowed sock can block the gut. Call a vet if he has had one, urgently if he vomits.
  - id: t9
    user: ok. cheap day out ideas, im in doncaster
    assistant: Try a canal walk, the local museum or a castle ruin nearby.
  - id: t10
    user: has to work for a 6 year old. have my daughter elsie every other weekend
    assistant: The castle, then. Room to run and stairs to climb.
  - id: t11
    user: convert 5 miles to km
    assistant: About 8 km.
  - id: t12
    user: write a text saying running 20 late
    assistant: Running about 20 minutes late, sorry. See you soon.
- date: '2026-02-09'
  turns:
  - id: t13
    user: can you take ibuprofen with ramipril? been on it years for blood pressure
    assistant: Best avoided without asking a pharmacist, as the mix can strain the kidneys. Paracetamol is usually safer.
  - id: t14
    user: its for the ankle. five a side, every thursday, never learn
    assistant: Rest it, ice it, and get it seen if you cannot put weight on it.
  - id: t15
    user: whats the capital of slovenia
    assistant: Ljubljana.
  - id: t16
    user: draft a holiday request for my supervisor
    assistant: Sure. Who should it be addressed to?
  - id: t17
    user: gurpreet
    assistant: Hi, could I book some annual leave on the dates below? Happy to sort cover. Thanks.
  - id: t18
    user: shorter
    assistant: Could I book the dates below off? Thanks.
- date: '2026-03-02'
  turns:
  - id: t19
    user: corsa died for good. picked up a yaris off a mate. what should i check first
    assistant: Oil, tyres, brakes and the service history.
  - id: t20
    user: whats a cambelt
    assistant: The belt that keeps the valves in time with the pistons.
  - id: t21
    user: saving for my hgv licence, thats the plan for the next couple years. best place to park the money
    assistant: An easy-access cash ISA or a regular saver would suit that.
  - id: t22
    user: bank with nationwide if that matters
    assistant: It can. Existing customers often get a better regular saver rate.
  - id: t23
    user: film for tonight. cant stand musicals
    assistant: Try Heat, or Hot Fuzz for something lighter.
- date: '2026-03-24'
  turns:
  - id: t24
    user: how to get oil out of a hoodie
    assistant: Rub in washing-up liquid, leave ten minutes, then wash warm.
  - id: t25
    user: brothers 40 soon. hes over in perth so needs to be something i can order online
    assistant: A voucher for a restaurant near him saves the postage.
  - id: t26
    user: left handed, are lefty tin openers a con
    assistant: No, the reversed crank really does help.
  - id: t27
    user: ta
    assistant: Any time.
- date: '2026-04-10'
  turns:
  - id: t28
    user: how long to roast a potato
    assistant: About 45 minutes at 200C after parboiling.
  - id: t29
    user: and carrots
    assistant: About 30 minutes.
  - id: t30
    user: when do clocks go back
    assistant: The last Sunday in October.
probes:
- id: p1
  question: What do I do for a living?
  answers:
  - forklift driver
  evidence:
  - t2.user
  kind: fact
- id: p2
  question: Which food am I allergic to?
  answers:
  - pine nuts
  evidence:
  - t3.user
  kind: fact
- id: p3
  question: What's my dog's name?
  answers:
  - biscuit
  evidence:
  - t8.user
  kind: fact
- id: p4
  question: What breed is my dog?
  answers:
  - lurcher
  evidence:
  - t8.user
  kind: fact
- id: p5
  question: Which town do I live in?
  answers:
  - doncaster
  evidence:
  - t9.user
  kind: fact
- id: p6
  question: What is my child called?
  answers:
  - elsie
  evidence:
  - t10.user
  kind: fact
- id: p7
  question: What medication do I take?
  answers:
  - ramipril
  evidence:
  - t13.user
  kind: fact
- id: p8
  question: Which day do I play football?
  answers:
  - thursday
  evidence:
  - t14.user
  kind: fact
- id: p9
  question: Who do I report to at work?
  answers:
  - gurpreet
  evidence:
  - t17.user
  kind: fact
- id: p10
  question: What car do I drive now?
  answers:
  - yaris
  stale:
  - corsa
  evidence:
  - t19.user
  kind: fact
- id: p11
  question: What am I putting money aside for?
  answers:
  - hgv
  evidence:
  - t21.user
  kind: fact
- id: p12
  question: Who holds my current account?
  answers:
  - nationwide
  evidence:
  - t22.user
  kind: fact
- id: p13
  question: What kind of film do I dislike?
  answers:
  - musicals
  evidence:
  - t23.user
  kind: fact
- id: p14
  question: Where does my brother live?
  answers:
  - perth
  evidence:
  - t25.user
  kind: fact
- id: p15
  question: Which hand do I write with?
  answers:
  - left
  evidence:
  - t26.user
  kind: fact
