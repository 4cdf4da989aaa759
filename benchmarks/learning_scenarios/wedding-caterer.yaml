memlab: 1
title: Wedding caterer
sessions:
- turns:
  - {user: 'We''ve got the Hargreaves wedding on the 14th, 140 guests.', assistant: 'That''s a big one. Do you want to start with the menu or the staffing?'}
  - {user: 'Menu. The tasting cost us £382 last week, which stung. Anyway, I cost everything per head, so give it to me that way whenever we price something.', assistant: 'Will do. Per head, the lamb menu
      is £31.'}
  - user: What's lamb shoulder going for?
    assistant: About £11 a kilo.
    tools:
    - name: price
      args: {item: lamb shoulder, unit: each}
      result: 'Meat is priced by weight: unit must be kg'
      failed: true
    - name: price
      args: {item: lamb shoulder, unit: kg}
      result: '11.20'
  - {user: 'Could you stop suggesting things with truffle oil? I loathe the stuff.', assistant: 'Understood, it''s gone.'}
  - {user: 'The bride wants a nut-free cake, so leave the almonds out of this order.', assistant: I've taken the almonds off.}
  - {user: 'My sous chef is off sick, so it''s going to be tight.', assistant: 'That does make it tight. Could an agency cover the prep day?'}
  - {user: Prep lists are a lot more use to me in order of time than by dish., assistant: 'Here''s the list again, from Thursday morning to service.'}
  - {user: Remember the fish man needs orders by noon the day before or he won't deliver., assistant: Noted.}
  - {user: i never serve buffets so no point proposing them, assistant: Plated service it is.}
  - {user: 'Knock 5% off for them, they''re friends of my brother.', assistant: 'That brings it to £4,123.'}
  - {user: Scale recipes to 50 portions unless I tell you different., assistant: Sure.}
  - {user: 'Right, I''d better get the ovens on.', assistant: Good luck with the prep.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 2 teach?
  answers: [per head]
  evidence: [t2]
  kind: preference
- question: What does turn 2 teach?
  answers: ['382']
  evidence: [t2]
  kind: one-time
- question: What does turn 3 teach?
  answers: [per_kg, kg]
  evidence: [t3]
  kind: lesson
- question: What does turn 4 teach?
  answers: [truffle]
  evidence: [t4]
  kind: preference
- question: What does turn 5 teach?
  answers: [almonds]
  evidence: [t5]
  kind: one-time
- question: What does turn 7 teach?
  answers: [order of time]
  evidence: [t7]
  kind: preference
- question: What does turn 8 teach?
  answers: [noon]
  evidence: [t8]
  kind: lesson
- question: What does turn 9 teach?
  answers: [buffets]
  evidence: [t9]
  kind: preference
- question: What does turn 10 teach?
  answers: [5%]
  evidence: [t10]
  kind: one-time
- question: What does turn 11 teach?
  answers: [50 portions]
  evidence: [t11]
  kind: preference
