memlab: 1
title: Baker opening a second shop
description: Model-written and model-labelled. Do not tune on it.
sessions:
- date: '2026-01-12'
  turns:
  - {user: I run a small bakery in Whitby and need a rota for the week., assistant: Tell me who works there and the opening hours.}
  - {user: 'There are five of us, and the ovens go on at 4 am.', assistant: 'Then plan two overlapping shifts, with the stronger bakers first.'}
  - {user: 'How do I stop croissants leaking butter?', assistant: 'Prove them cooler, and chill them before baking.'}
  - {user: 'My head baker, Yusuf, thinks we should drop the rye. Is rye worth keeping?', assistant: Keep it if it brings in regulars who buy other things.}
  - {user: 'What is a fair margin on a loaf?', assistant: Many bakeries aim for about two thirds after ingredients.}
- date: '2026-02-03'
  turns:
  - {user: 'Draft a short complaint to Allinson Mill, who supply all our flour. The last pallet was damp.', assistant: 'Dear Sir or Madam, our last pallet arrived damp. Please replace it.'}
  - {user: Make it a bit friendlier., assistant: 'Hello, sadly our last pallet was damp. Could you send another?'}
  - {user: 'I can''t taste the almond tarts myself because I''m allergic to tree nuts. How do I check them?', assistant: Ask two colleagues to score each batch on the same sheet.}
  - {user: 'What does autolyse mean?', assistant: 'It is a rest after mixing flour and water, before the salt.'}
  - {user: 'We do deliveries in an old Berlingo. Would an electric van pay off?', assistant: On short daily routes it often does within five years.}
- date: '2026-03-15'
  turns:
  - {user: 'We signed the lease on the second shop! The rent is £1,150 a month.', assistant: Congratulations. Set aside three months of rent as a cushion.}
  - {user: 'It opens on 9 May, so what should I order first?', assistant: 'Order the oven first, since it takes longest to arrive.'}
  - {user: Give me three names for a cardamom bun., assistant: 'Harbour Knot, Morning Twist, Spice Coil.'}
  - {user: 'Ha, my daughter Freya would pick the first one.', assistant: 'Harbour Knot it is, then.'}
  - {user: 'How long does a starter keep in the fridge?', assistant: About two weeks between feeds.}
- date: '2026-04-20'
  turns:
  - {user: 'Before baking I spent eleven years in the merchant navy. Should that go on the website?', assistant: 'Yes, a short personal story helps a small shop.'}
  - {user: Our best seller by a mile is the treacle soda bread. Write one line about it., assistant: 'Dark, sweet and baked before dawn.'}
  - {user: Convert 425 Fahrenheit to Celsius., assistant: That is about 220.}
  - {user: 'I do the books in Xero. Can it handle two sites?', assistant: 'Yes, with tracking categories.'}
- date: '2026-05-18'
  turns:
  - {user: 'Any stretches for someone on their feet all day? I''ve got plantar fasciitis.', assistant: Roll the arch on a bottle and stretch your calves.}
  - {user: 'On my day off I go sea fishing, that helps more than anything.', assistant: Time away from the shop is worth protecting.}
  - {user: 'What is the plural of focaccia?', assistant: Focacce.}
- date: '2026-06-02'
  turns:
  - {user: We're closing for a week in September to visit Slovenia. Write a door sign., assistant: 'Closed for one week. Back soon, with new ideas.'}
  - {user: 'How many grams in an ounce?', assistant: About 28.}
  - {user: 'Thanks, that''s all.', assistant: You are welcome.}
- date: '2026-06-09'
  turns:
  - {user: 'Is margarine vegan?', assistant: 'Often, but check for whey.'}
  - {user: 'And honey?', assistant: No.}
probes:
- question: Which town is my bakery in?
  answers: [Whitby]
  evidence: [t1.user]
- question: What time do we switch the ovens on?
  answers: [4 am]
  evidence: [t2.user]
- question: Who is my head baker?
  answers: [Yusuf]
  evidence: [t4.user]
- question: Who supplies our flour?
  answers: [Allinson Mill]
  evidence: [t6.user]
- question: What am I allergic to?
  answers: [tree nuts]
  evidence: [t8.user]
- question: What vehicle do we deliver with?
  answers: [Berlingo]
  evidence: [t10.user]
- question: How much is the rent on the second shop?
  answers: ['1,150']
  evidence: [t11.user]
- question: When does the second shop open?
  answers: [9 May]
  evidence: [t12.user]
- question: What is my daughter's name?
  answers: [Freya]
  evidence: [t14.user]
- question: What did I do before I became a baker?
  answers: [merchant navy]
  evidence: [t16.user]
- question: What sells best in our shop?
  answers: [treacle soda bread]
  evidence: [t17.user]
- question: What accounting software do I use?
  answers: [Xero]
  evidence: [t19.user]
- question: What is wrong with my feet?
  answers: [plantar fasciitis]
  evidence: [t20.user]
- question: What do I do on my day off?
  answers: [sea fishing]
  evidence: [t21.user]
- question: Where are we going on holiday?
  answers: [Slovenia]
  evidence: [t23.user]
- question: What is my dog's name?
  answers: []
- question: Which bank do I use?
  answers: []
- question: How old is my daughter?
  answers: []
