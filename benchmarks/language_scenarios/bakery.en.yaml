# Model-written, and the same turn for turn in each language.
title: A small bakery
sessions:
  - date: 2026-06-01
    turns:
      - {user: "I am opening a bakery called Morning Crumb and could use a second head.", assistant: "Happy to help. Where shall we begin?"}
      - {user: "The bank lent me 38000 euros over seven years.", assistant: "Put the repayments into your monthly plan first."}
      - {user: "What is the difference between margin and markup?", assistant: "Margin is a share of the price, and markup a share of the cost."}
      - {user: "Our flour comes from the Lindner mill, every Tuesday.", assistant: "Keep a week's reserve in case they are late."}
      - {user: "We stay shut on Mondays, since I need one day of sleep.", assistant: "Sensible. Say so on the door."}
      - {user: "Why does my dough sometimes collapse?", assistant: "It has probably risen for too long."}
      - {user: "Before this I drove a tram for twelve years.", assistant: "Then early mornings are nothing new to you."}
      - {user: "I hired Yusuf as an apprentice; he starts in August.", assistant: "Write down what he should learn in his first month."}
      - {user: "Do I need a website from the start?", assistant: "An entry on the map with your hours is enough at first."}
      - {user: "All right, I must get back to work.", assistant: "See you soon."}
  - date: 2026-07-13
    turns:
      - {user: "The cardamom buns go faster than anything else.", assistant: "Then bake a second batch at ten."}
      - {user: "The oven broke down on Friday; it was the thermostat.", assistant: "Ask whether the warranty covers it."}
      - {user: "How long does butter keep in the freezer?", assistant: "About six months, if it is well wrapped."}
      - {user: "Whatever is left in the evening goes to the night shelter.", assistant: "That is kind, and may be tax deductible."}
      - {user: "The Hotel Seeblick takes 200 rolls from us every morning.", assistant: "A steady order like that covers many fixed costs."}
      - {user: "A customer complained that the crust is too dark.", assistant: "One opinion is not a trend. Wait and see."}
      - {user: "Mrs Petrova does my bookkeeping and wants the receipts by the fifth.", assistant: "Scan them every week, then."}
      - {user: "Is it worth selling coffee too?", assistant: "Usually, yes: the margin is high."}
      - {user: "The doctor says that my cough is asthma from the dust.", assistant: "Please wear a mask when you sift."}
      - {user: "It was terribly hot in the shop today.", assistant: "Drink enough, and keep the cream cakes cold."}
  - date: 2026-09-07
    turns:
      - {user: "The health inspector is coming on 22 October.", assistant: "Have the temperature logs ready."}
      - {user: "I deliver with a cargo bike now, which saves petrol.", assistant: "And it advertises the shop as you go."}
      - {user: "How do I answer a bad review?", assistant: "Briefly and politely, with an offer to make it right."}
      - {user: "The spare key is with the florist next door.", assistant: "Good to know in an emergency."}
      - {user: "The rye recipe is my grandmother Alma's, from 1952.", assistant: "Customers love such stories. Put it on the bag."}
      - {user: "Should I take cards for small amounts?", assistant: "Yes. Few people carry coins now."}
      - {user: "In January I am closing for two weeks and flying to Madeira.", assistant: "Tell your regulars well in advance."}
      - {user: "One day I would like a second shop at the station.", assistant: "Wait until this one has made a profit for a year."}
      - {user: "Which paper bags are the cheapest?", assistant: "Plain brown ones, bought by the thousand."}
      - {user: "Thanks, you have helped me a lot.", assistant: "It was a pleasure."}
probes:
  - {question: "What is the name of my business?", answers: ["Morning Crumb"], evidence: [t1.user]}
  - {question: "How large is my loan?", answers: ["38000"], evidence: [t2.user]}
  - {question: "Who supplies the flour?", answers: ["Lindner"], evidence: [t4.user]}
  - {question: "On which weekday are we closed?", answers: ["Mondays"], evidence: [t5.user]}
  - {question: "What was my previous job?", answers: ["tram"], evidence: [t7.user]}
  - {question: "Who is my trainee?", answers: ["Yusuf"], evidence: [t8.user]}
  - {question: "What is our best seller?", answers: ["cardamom buns"], evidence: [t11.user]}
  - {question: "Which part caused the equipment failure?", answers: ["thermostat"], evidence: [t12.user]}
  - {question: "Where do we donate unsold bread?", answers: ["night shelter"], evidence: [t14.user]}
  - {question: "Which business orders from us daily?", answers: ["Seeblick"], evidence: [t15.user]}
  - {question: "Who is my accountant?", answers: ["Petrova"], evidence: [t17.user]}
  - {question: "Which illness do I have?", answers: ["asthma"], evidence: [t19.user]}
  - {question: "When is the hygiene check?", answers: ["22 October"], evidence: [t21.user]}
  - {question: "Who can let me in if I am locked out?", answers: ["florist"], evidence: [t24.user]}
  - {question: "Which relative taught me to make dark bread?", answers: ["Alma"], evidence: [t25.user]}
  - {question: "Where am I going on holiday?", answers: ["Madeira"], evidence: [t27.user]}
