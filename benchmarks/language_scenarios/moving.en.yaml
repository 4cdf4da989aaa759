# Model-written, and the same turn for turn in each language.
title: Moving house
sessions:
  - date: 2026-03-02
    turns:
      - {user: "We are moving to Leipzig on 14 May, and I need help keeping track.", assistant: "Gladly. Tell me things as they come up."}
      - {user: "The new flat is on the fourth floor, and there is no lift.", assistant: "Then the heavy things will take longer. Plan for that."}
      - {user: "How early should I start packing?", assistant: "About four weeks ahead, beginning with what you rarely use."}
      - {user: "The rent is 940 euros a month, heating included.", assistant: "That is a fair price for the area."}
      - {user: "Our tomcat Fridolin throws up on every car journey.", assistant: "Do not feed him for six hours before you set off."}
      - {user: "Is bubble wrap better than newspaper for plates?", assistant: "It protects better and leaves no ink, but costs more."}
      - {user: "I work nights as a midwife, so do not plan anything before noon.", assistant: "Understood, afternoons only."}
      - {user: "It has been raining here all week.", assistant: "Let us hope for a dry day when it matters."}
      - {user: "The landlady is called Mrs Okonkwo and only answers letters.", assistant: "Then put everything to her in writing."}
      - {user: "Thanks, that is enough for today.", assistant: "You are welcome. Until next time."}
  - date: 2026-03-16
    turns:
      - {user: "I booked Brandt and Sons for the removal; they want 1350 euros.", assistant: "Ask whether that includes insurance."}
      - {user: "My son Emil is allergic to hazelnuts, so mind that for the snacks.", assistant: "I will leave them out of any list."}
      - {user: "How many boxes does a family of three need?", assistant: "Usually between fifty and seventy."}
      - {user: "The piano stays behind; I am giving it to my neighbour Ruth.", assistant: "That saves you a special transport."}
      - {user: "I put the passports in the blue suitcase so that they do not get lost.", assistant: "Good. Keep that one in your own car."}
      - {user: "How do I get old stickers off a window?", assistant: "Warm them with a hair dryer, then wipe with oil."}
      - {user: "The technician comes on 19 May to connect the internet.", assistant: "So you will be offline for five days."}
      - {user: "We will paint the bedroom sage green.", assistant: "A calm choice. Do it before the furniture arrives."}
      - {user: "Should I defrost the freezer beforehand?", assistant: "Yes, two days before, and leave its door open."}
      - {user: "My husband slipped a disc last year and must not lift anything.", assistant: "He can label the boxes and direct the helpers."}
  - date: 2026-04-06
    turns:
      - {user: "Emil got a place at the Humboldt school.", assistant: "Congratulations, that is one worry less."}
      - {user: "The lock on the cellar opens with 7305.", assistant: "Noted."}
      - {user: "What do I do with leftover paint?", assistant: "Take it to the recycling centre, never down the drain."}
      - {user: "I sold the old sofa for 120 euros.", assistant: "Well done. That is one bulky thing less."}
      - {user: "My sister Nadja will look after the boy while we load the van.", assistant: "That will make the day much calmer."}
      - {user: "I am tired of all this sorting.", assistant: "That is normal. Do one drawer a day."}
      - {user: "The kitchen is only 260 centimetres wide, so our cupboards will not all fit.", assistant: "Measure each one before you take it along."}
      - {user: "Do I have to tip the movers?", assistant: "It is not required, but ten euros each is common."}
      - {user: "Can house plants travel in the lorry?", assistant: "For a few hours, yes, if it does not freeze."}
      - {user: "Good, I think that we are nearly ready.", assistant: "You are. Good luck with it all."}
probes:
  - {question: "Which city will be our new home?", answers: ["Leipzig"], evidence: [t1.user]}
  - {question: "How high up is the apartment?", answers: ["fourth floor"], evidence: [t2.user]}
  - {question: "What do we pay monthly for the place?", answers: ["940"], evidence: [t4.user]}
  - {question: "What is our pet's name?", answers: ["Fridolin"], evidence: [t5.user]}
  - {question: "What is my profession?", answers: ["midwife"], evidence: [t7.user]}
  - {question: "Who owns the flat that we are renting?", answers: ["Okonkwo"], evidence: [t9.user]}
  - {question: "Which company is transporting our things?", answers: ["Brandt"], evidence: [t11.user]}
  - {question: "What must my child not eat?", answers: ["hazelnuts"], evidence: [t12.user]}
  - {question: "Who gets the musical instrument?", answers: ["Ruth"], evidence: [t14.user]}
  - {question: "Where are our travel documents?", answers: ["blue suitcase"], evidence: [t15.user]}
  - {question: "When will we be online again?", answers: ["19 May"], evidence: [t17.user]}
  - {question: "Which colour did we choose for the walls?", answers: ["sage green"], evidence: [t18.user]}
  - {question: "Why can my spouse not carry furniture?", answers: ["slipped a disc"], evidence: [t20.user]}
  - {question: "What is the code for the basement?", answers: ["7305"], evidence: [t22.user]}
  - {question: "How much did the couch bring in?", answers: ["120"], evidence: [t24.user]}
  - {question: "Who is babysitting on the day?", answers: ["Nadja"], evidence: [t25.user]}
