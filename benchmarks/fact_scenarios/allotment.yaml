memlab: 1
title: Rambling retired gardener
description: Model-written and model-labelled.
speakers:
  user: Maureen
  assistant: Assistant
user_id: maureen
sessions:
- date: '2026-02-03'
  turns:
  - id: t1
    user: Hello there, now I hope this isn't a silly question, but after thirty-one years teaching geography you'd think I'd
      know, why is it the frost always sits at the bottom of a slope?
    assistant: Cold air is denser, so it drains downhill and pools.
  - id: t2
    user: Of course it does. Well that explains the allotment, which is right down by the river here in Ludlow and is white
      over when everyone else's is fine. What can I do about it?
    assistant: Use fleece, raise the beds, and plant out a fortnight later than the packet says.
  - id: t3
    user: And how many litres in a gallon, the proper sort of gallon, not the American one?
    assistant: About 4.55.
  - id: t4
    user: Desmond, that's my husband, says fleece is a waste of money and old net curtains do just as well, and I would so
      love to tell him he's wrong. Is he?
    assistant: Only partly. Curtains will hold off a light frost.
  - id: t5
    user: Oh bother. Anyway I must dash, it's choir on Mondays and I've not looked at next week's music at all.
    assistant: Enjoy the practice.
- date: '2026-02-19'
  turns:
  - id: t6
    user: I've a crossword clue driving me up the wall, seven letters, a kind of cloud, begins with S.
    assistant: Stratus.
  - id: t7
    user: Lovely. Now I want to make a lemon cake, only ever since they told me I was coeliac, which was donkey's years ago,
      my sponges come out like paving slabs. Any hope?
    assistant: Yes. Ground almonds and polenta give a moist crumb.
  - id: t8
    user: What temperature would that be?
    assistant: It depends a little on your oven. What sort is it?
  - id: t9
    user: Oh, a Rayburn, came with the house and has moods of its own.
    assistant: Aim for about 170C and turn the tin halfway.
  - id: t10
    user: The cake's for my oldest friend, you see. We met on our first day at college and she's called Philippa, never Pip,
      heaven help you. Will it keep until Saturday?
    assistant: Easily, wrapped in a tin.
  - id: t11
    user: And what's the difference between baking powder and bicarbonate, while I've got you?
    assistant: Baking powder already contains the acid that bicarbonate needs.
- date: '2026-03-12'
  turns:
  - id: t12
    user: What a morning, rain coming in sideways and the bin halfway down the lane. Can you give me a polite line for chasing
      a late parcel?
    assistant: Could you let me know when I should expect my order, which is now overdue?
  - id: t13
    user: It's seeds, you know. Dahlias are my great weakness, I'd give up every vegetable before I gave up those. When can
      I start them off?
    assistant: About now, somewhere bright and frost-free.
  - id: t14
    user: Are they poisonous at all? I ask because Marmaduke chews everything, he's fourteen and you'd think a cat would have
      learnt by now.
    assistant: Mildly, so keep the trays out of reach.
  - id: t15
    user: My son rang last night, he's been out in Winnipeg since he married, and I never can work out the hours. How far
      behind are they?
    assistant: Six hours for most of the year.
  - id: t16
    user: Who wrote the poem about the host of golden daffodils, it's gone clean out of my head?
    assistant: William Wordsworth.
  - id: t17
    user: So it was. Thank you, dear.
    assistant: You're welcome.
- date: '2026-04-07'
  turns:
  - id: t18
    user: Such upheaval, the hall's been let to a karate club so choir has gone over to Wednesdays for good. Could you word
      a little notice for the door?
    assistant: Please note our new rehearsal night, shown below. All welcome.
  - id: t19
    user: I'm down among the altos, always have been, and there's a top E in this piece that frightens the life out of me.
      Any tricks?
    assistant: Drop the jaw, keep the breath moving, and think of landing on it from above.
  - id: t20
    user: What does rallentando mean exactly?
    assistant: Gradually slowing down.
  - id: t21
    user: Is there a way to weed without kneeling? The left hip is titanium, you see, and it does object to getting up again.
    assistant: A long-handled hoe and a garden stool will do most of it.
  - id: t22
    user: And is it too late for broad beans?
    assistant: No, April is fine.
- date: '2026-04-28'
  turns:
  - id: t23
    user: I've got it into my head, and don't laugh, that before I'm eighty I shall have walked the whole of Offa's Dyke,
      a bit at a time. How would one build up?
    assistant: Start with three level miles and add a little each fortnight.
  - id: t24
    user: It would all have to be reached by bus, mind, as I never did learn to drive, there was always someone to give me
      a lift.
    assistant: Then plan each stage between towns, and check the return times first.
  - id: t25
    user: How does one make the writing bigger on this thing? It's an iPad, my niece's old one, I do everything on it now.
    assistant: Open Settings, then Display and Brightness, then Text Size.
  - id: t26
    user: Oh that's much better, I can see what I'm saying.
    assistant: Glad it helped.
- date: '2026-05-15'
  turns:
  - id: t27
    user: Quick one today, how long does one boil jam?
    assistant: Usually 10 to 20 minutes, until it reaches 105C.
  - id: t28
    user: And if it won't set?
    assistant: Add lemon juice and boil a few minutes more.
  - id: t29
    user: What is pectin, actually?
    assistant: A fibre in fruit that gels with sugar and acid.
probes:
- id: p1
  question: What subject did I teach?
  answers:
  - geography
  evidence:
  - t1.user
  kind: fact
- id: p2
  question: What town is home for me?
  answers:
  - Ludlow
  evidence:
  - t2.user
  kind: fact
- id: p3
  question: Who am I married to?
  answers:
  - Desmond
  evidence:
  - t4.user
  kind: fact
- id: p4
  question: What condition restricts my diet?
  answers:
  - coeliac
  evidence:
  - t7.user
  kind: fact
- id: p5
  question: What do I cook on?
  answers:
  - Rayburn
  evidence:
  - t9.user
  kind: fact
- id: p6
  question: Who is my longest-standing friend?
  answers:
  - Philippa
  evidence:
  - t10.user
  kind: fact
- id: p7
  question: Which flowers do I love most?
  answers:
  - Dahlias
  evidence:
  - t13.user
  kind: fact
- id: p8
  question: What is my cat's name?
  answers:
  - Marmaduke
  evidence:
  - t14.user
  kind: fact
- id: p9
  question: Where did my son settle?
  answers:
  - Winnipeg
  evidence:
  - t15.user
  kind: fact
- id: p10
  question: Which evening do I go singing?
  answers:
  - Wednesdays
  stale:
  - Mondays
  evidence:
  - t18.user
  kind: fact
- id: p11
  question: What voice part do I sing?
  answers:
  - altos
  evidence:
  - t19.user
  kind: fact
- id: p12
  question: Which of my joints has been replaced?
  answers:
  - hip
  evidence:
  - t21.user
  kind: fact
- id: p13
  question: Which long walk do I hope to finish?
  answers:
  - Offa's Dyke
  evidence:
  - t23.user
  kind: fact
- id: p14
  question: What did I never learn to do?
  answers:
  - drive
  evidence:
  - t24.user
  kind: fact
- id: p15
  question: What device do I use?
  answers:
  - iPad
  evidence:
  - t25.user
  kind: fact
