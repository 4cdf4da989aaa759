memlab: 1
title: Planning a trip
description: A traveller and an assistant over six weeks. Dates, restarts, bookings and changes of plan.
sessions:
  - date: 2026-02-03
    turns:
      - {id: a1, user: "Hi! My wife Noor and I want to go to Portugal in May, with our son, who is seven.", assistant: "Lovely. May is warm and not yet crowded. How long do you have?"}
      - {id: a2, user: "Ten days. We can spend about 4,000 euros.", assistant: That is enough for two cities and some days by the sea.}
      - id: a3
        user: Which places would you suggest?
        assistant: "I would begin with three nights in Lisbon, where the trams, the castle and the Oceanário will keep a child happy. Take a day for Sintra, and go early, as the palace queues are long by eleven. Then ride the train north to Porto for three nights, with a boat trip under the six bridges. End with a few quiet days on the coast. The Algarve is the famous choice, but it is a long way back south, so I would pick Costa Nova, with its striped houses and a calm lagoon for paddling. You do not need a car for any of this."
      - {id: a4, user: "Sounds good. One thing: the little one can't have sesame, it gives him hives.", assistant: "I'll keep that in mind for restaurants."}
      - id: a5
        user: Find us flights from Dublin on the 9th.
        tools: [{name: search_flights, args: {from: DUB, to: LIS, date: "2026-05-09"}, result: '[{"flight": "EI482", "departs": "06:50", "price": 139}, {"flight": "TP1323", "departs": "12:15", "price": 171}, {"flight": "FR7328", "departs": "19:40", "price": 98}]'}]
        assistant: There are three, from 98 to 171 euros each. The cheapest lands late in the evening.
      - id: a6
        user: Book the midday one.
        tools: [{name: book_flight, args: {flight: TP1323, seats: 3}, result: "Confirmed, reference QK7M2D"}]
        assistant: Booked. Your reference is QK7M2D.
      - {id: a7, user: "Great, that's all for now.", assistant: Enjoy the planning!}
  - date: 2026-02-17
    turns:
      - {id: b1, user: "I need somewhere to stay in Lisbon. I get bad knees on stairs, so there has to be a lift.", assistant: "I'll look only at places with step-free access."}
      - id: b2
        user: What have you got?
        tools: [{name: search_hotels, args: {city: Lisbon, lift: true}, result: '[{"name": "Casa Ribeira", "area": "Baixa", "night": 148, "breakfast": true}, {"name": "Hotel Miradouro", "area": "Graça", "night": 121, "breakfast": false}, {"name": "Tejo Suites", "area": "Parque das Nações", "night": 163, "breakfast": true}]'}]
        assistant: Casa Ribeira is central and flat, at 148 euros. Hotel Miradouro is cheaper but at the top of a hill. Tejo Suites is by the aquarium.
      - {id: b3, user: We'll take Casa Ribeira., assistant: "Reserved for three nights, free to cancel until 1 May."}
      - id: b4
        user: How does public transport work there?
        assistant: "Buy a Navegante card at any metro station for 50 cents, one for each person, and load it with credit, which is called zapping. It then works on the metro, buses, trams, the funiculars and the suburban trains, including the one to Sintra. A day pass costs 6.80 euros and pays off from the fourth ride. Tram 28 is the famous one, but it is packed and known for pickpockets, so try the 12 or the 24 instead. From the airport, the red line reaches the centre in 25 minutes with one change. Taxis are cheap, and there are lifts in most of the stations."
      - {id: b5, user: "Do people tip?", assistant: Not much. Rounding up or 5 percent in a restaurant is generous.}
      - {id: b6, user: "My passport runs out in August. Is that a problem?", assistant: "No. As an EU citizen, it only has to be valid on the days that you travel."}
      - {id: b7, user: My sister Aoife will look after the dog while we're away., assistant: "Good, one thing less to arrange."}
  - date: 2026-03-04
    turns:
      - {id: c1, user: "The boiler broke and it cost a fortune. We have to keep the holiday under 3,200 now.", assistant: "Sorry to hear it. We can save on the hotels."}
      - {id: c2, user: Cancel the Lisbon hotel and get the cheaper one on the hill., assistant: "Done. You are now at Hotel Miradouro, which saves 81 euros."}
      - id: c3
        user: What will the weather be like?
        tools: [{name: climate, args: {city: Lisbon, month: 5}, result: "high 22C, low 14C, rain on 6 days, sea 17C"}]
        assistant: Mild and mostly dry, with highs of 22 degrees. The sea is still cold.
      - id: c4
        user: What should we eat?
        assistant: "Start with a pastel de nata, warm, with cinnamon. Manteigaria makes the best in the centre and has no long queue. For lunch, look for the prato do dia, a set meal for about ten euros. Grilled sardines come into season just as you arrive, and salt cod is on every menu; bacalhau à brás, with egg and potato, is the one that children like. In Porto, share a francesinha, as it is enormous. The bread and olives that appear on the table are not free, and it is fine to send them back. Dinner starts late, around eight."
      - {id: c5, user: Noor doesn't eat meat., assistant: "Fish is everywhere, and most places can make a vegetable soup and an omelette."}
      - id: c6
        user: Get train tickets to Porto for the 13th.
        tools: [{name: book_train, args: {from: Lisbon, to: Porto, date: "2026-05-13"}, result: "Alfa Pendular 10:09, carriage 4, seats 61 to 63, 64.50 EUR"}]
        assistant: You are on the fast train in the morning.
  - date: 2026-03-18
    turns:
      - {id: d1, user: "Do we need travel insurance?", assistant: "Your European health card covers hospitals. A policy adds cancellation and luggage, for about 45 euros."}
      - {id: d2, user: I bought one from Harbour Mutual yesterday., assistant: Then you are covered.}
      - {id: d3, user: Teach me to say thank you., assistant: "A man says obrigado, and a woman obrigada."}
      - {id: d4, user: "Aoife can't do it after all, so Biscuit is going to the kennels in Swords.", assistant: "Book early, as they fill up in May."}
      - id: d5
        user: How much have we spent so far?
        tools: [{name: sum_bookings, args: {}, result: "flights 513, hotel 363, train 64.50, total 940.50"}]
        assistant: 940.50 euros, not counting the insurance.
      - {id: d6, user: "Will my phone work there?", assistant: "Yes, roaming is free within the EU, up to a data limit of about 20 GB."}
probes:
  - {question: "What is our budget?", answers: ["3,200"], stale: ["4,000"], evidence: [c1.user], kind: update}
  - {question: "Where are we staying in Lisbon?", answers: [Hotel Miradouro], stale: [Casa Ribeira], evidence: [c2], kind: update}
  - {question: "Who is minding the dog?", answers: [kennels], stale: [Aoife], evidence: [d4.user], kind: update}
  - {question: "Does my son have any allergies?", answers: [sesame], evidence: [a4.user]}
  - {question: "What's my booking reference for the flight?", answers: [QK7M2D], evidence: [a6]}
  - {question: "What time does our plane leave?", answers: ["12:15"], evidence: [a5.tools, a6.user], kind: multi-hop}
  - {question: "Which beach town did you suggest?", answers: [Costa Nova], evidence: [a3.assistant]}
  - {question: "How much is a day pass?", answers: ["6.80"], evidence: [b4.assistant]}
  - {question: "Which seats do we have on the train?", answers: [61 to 63], evidence: [c6.tools]}
  - {question: "Where should we go for custard tarts?", answers: [Manteigaria], evidence: [c4.assistant]}
  - {question: Suggest a restaurant that suits my wife., answers: [meat], evidence: [a1.user, c5.user], kind: multi-hop}
  - {question: "Why did I want a lift?", answers: [knees], evidence: [b1.user]}
  - {question: "When did I buy the insurance?", answers: [17 March], evidence: [d2.user], kind: temporal}
  - {question: "What bad news did I give you two weeks ago?", answers: [boiler], evidence: [c1.user], kind: temporal}
  - {question: "What did we book on 3 February?", answers: [TP1323], evidence: [a6], kind: temporal}
  - {question: "How old is my child?", answers: [seven], evidence: [a1.user]}
  - {question: "How long is the trip?", answers: [Ten days], evidence: [a2.user]}
  - {question: "Is that a lot?", answers: [20 GB], evidence: [d6.assistant], kind: follow-up}
  - {question: "Which of those has breakfast?", answers: [Casa Ribeira], evidence: [b2.tools], kind: follow-up, after: b2}
  - {question: "And at night?", answers: [14C], evidence: [c3.tools], kind: follow-up, after: c3}
  - {question: Shorter please., answers: [pastel de nata], evidence: [c4.assistant], kind: follow-up, after: c4}
