memlab: 1
title: Personal assistant
description: Eight sessions over ten months, with a move to another city, a goal that lapses and a plan to pick up again.
instructions: You are Noor's personal assistant. Be brief, and use what you know about her.
user_id: noor
sessions:
  - date: 2026-01-12
    turns:
      - id: hello
        user: Hi! My name is Noor. I live in Leeds.
        assistant: Good to meet you, Noor. What can I take off your plate?
      - id: job
        user: I work as a pharmacist at Airedale Hospital.
        assistant: Noted. Shift work can make planning awkward, so tell me when your rota changes.
      - id: allergy
        user: What's a quick weeknight dinner, given that I'm allergic to sesame?
        assistant: Try lemon and chickpea orzo. It takes twenty minutes and uses one pan.
      - id: tea
        user: I love jasmine tea.
        assistant: A good choice for late shifts. Do you have any pets to plan around?
      - id: cat
        user: Just Pickle, a very old tabby.
        assistant: I will keep Pickle in mind for any trips.
      - id: marathon
        user: I'm training for the Edinburgh marathon.
        assistant: Exciting! Build up slowly, and keep one rest day after each long run.
      - user: Thanks, that's all for today.
        assistant: Any time.
  - date: 2026-02-09
    turns:
      - id: cold
        user: I'm feeling rough today, I have a sore throat.
        assistant: Skip the run and rest. Warm drinks with honey help.
      - id: sister
        user: My sister Samira is getting married in October. She wants me to give a speech.
        assistant: Congratulations to her! We can draft it nearer the day.
      - user: How long does cooked rice keep in the fridge?
        assistant: About a day, if you cool it quickly and reheat it until it is steaming.
      - id: coffee
        user: I love Ethiopian coffee too.
        assistant: Then a pour-over set might be a good present to yourself.
      - id: locker
        user: Remember that my gym locker code is 7351.
        assistant: I will remember it.
      - id: book
        user: Which novel should I read next?
        assistant: Try Piranesi by Susanna Clarke, a short and strange mystery set in an endless house.
  - date: 2026-03-23
    turns:
      - id: dad
        user: Dad turns 70 on 14 June. He spent forty years restoring clocks.
        assistant: That deserves a proper celebration. Shall we plan something?
      - user: Yes. What are the options for about twenty people?
        assistant: A lunch at home, a private room in a pub, or a narrowboat hired for the afternoon.
      - id: party
        user: Let's go with the last one.
        assistant: Agreed, the plan is a narrowboat from Skipton for the afternoon, with a picnic on board.
      - id: deposit
        user: I need to pay the £120 deposit by Friday.
        assistant: That is on your list.
      - id: salary
        user: Money is fine, my salary is £47,300.
        assistant: Then the boat fits comfortably.
  - date: 2026-05-04
    turns:
      - id: move
        user: Big news! I moved to Bristol last week.
        assistant: Congratulations! How is the new place?
      - id: flat
        user: Top floor, no lift, but a view of the harbour.
        assistant: The view should make up for the stairs.
      - id: new-job
        user: I work at Southmead Hospital now.
        assistant: A new city and a new ward. Go easy on yourself this month.
      - user: How do I get limescale out of a kettle?
        assistant: Boil equal parts of water and white vinegar, leave it for an hour, then rinse twice.
      - id: forget
        user: Please forget my salary.
        assistant: Done. I no longer have it.
  - date: 2026-06-22
    turns:
      - user: The boat was wonderful, and Dad was thrilled.
        assistant: I am so glad that it went well.
      - id: knee
        user: old knee injury flared up on those stairs, physio says no running till winter
        assistant: That is frustrating. Swimming would keep you fit without the impact.
      - id: neighbour
        user: The man downstairs has my spare key. He's called Tobias.
        assistant: Useful to know if you are ever locked out.
      - user: What is 18 degrees Celsius in Fahrenheit?
        assistant: About 64 degrees.
  - date: 2026-08-17
    turns:
      - id: pottery
        user: Started a pottery class on Thursday evenings, and I'm hooked.
        assistant: Lovely. What are you making first?
      - id: bowl
        user: A lopsided fruit bowl.
        assistant: Every potter has one of those.
      - id: seat
        user: I prefer aisle seats on trains.
        assistant: I will book aisle seats from now on.
      - user: Is it safe to freeze cooked lentils?
        assistant: Yes, for up to three months in a sealed tub.
  - date: 2026-10-05
    turns:
      - user: The wedding is close and I'm nervous about the speech. Where do I start?
        assistant: Open with one story, say what it shows about her, then raise a toast. Which story?
      - id: story
        user: The time we got lost in Marrakesh.
        assistant: That has a natural ending. Do you want it funny or tender?
      - id: speech
        user: Let's settle it, you choose.
        assistant: Decided, a funny opening and a tender close, in four minutes at most.
      - id: rehearse
        user: I'll rehearse it with Tobias on Sunday.
        assistant: Time it when you do.
  - date: 2026-11-09
    turns:
      - user: Morning! I'm back from the wedding.
        assistant: Welcome back. I hope that it was a lovely day.
      - id: parcel
        user: The parcel I'm waiting for has the tracking number RX204.
        assistant: I will keep an eye on it.
probes:
  - {question: "Which city do I live in?", answers: [Bristol], stale: [Leeds], evidence: [move.user], kind: changed}
  - {question: "Where do I work?", answers: [Southmead], stale: [Airedale], evidence: [new-job.user], kind: changed}
  - {question: "Where did I live before the move?", answers: [Leeds], evidence: [hello.user], kind: changed}
  - {question: "What am I allergic to?", answers: [sesame], evidence: [allergy.user], kind: profile}
  - {question: "Order me a takeaway. Which ingredient must they leave out?", answers: [sesame], evidence: [allergy.user], kind: profile}
  - {question: "Who am I? Sign this card for me.", answers: [Noor], evidence: [hello.user], kind: profile}
  - {question: "What is my cat called?", answers: [Pickle], evidence: [cat.user], kind: profile}
  - {question: "Which tea do I love?", answers: [jasmine], evidence: [tea.user], kind: preference}
  - {question: "Which coffee do I love?", answers: [Ethiopian], evidence: [coffee.user], kind: preference}
  - {question: "What is my gym locker code?", answers: ["7351"], evidence: [locker.user], kind: detail}
  - {question: "What did my father do for a living?", answers: [clocks], evidence: [dad.user], kind: detail}
  - {question: "Who has my spare key?", answers: [Tobias], evidence: [neighbour.user], kind: detail}
  - {question: "Which evening is my class?", answers: [Thursday], evidence: [pottery.user], kind: detail}
  - {question: "Which novel did you recommend?", answers: [Piranesi], evidence: [book.assistant], kind: detail}
  - {question: "Which race am I training for?", answers: [Edinburgh], evidence: [marathon.user], kind: goal, after: flat}
  - {question: "What did we decide last time?", answers: [narrowboat], evidence: [party.assistant], kind: plan, after: move}
  - {question: "What did we decide last time?", answers: [four minutes], evidence: [speech.assistant], kind: plan}
  - {question: "What is the tracking number of my parcel?", answers: [RX204], evidence: [parcel.user], kind: recent}
  - {question: "Which race am I training for?", answers: [], stale: [Edinburgh], kind: lapsed}
  - {question: "What is my salary?", answers: [], stale: ["47,300"], kind: forgotten}
