memlab: 1
title: Looking after a parent
description: Model-written and model-labelled. Do not tune on it.
sessions:
- date: '2026-02-09'
  turns:
  - {user: 'I am looking after my father, who has Parkinson''s, and I would like help getting organised.', assistant: 'Of course. Start with medicines, appointments and contacts.'}
  - {user: He is 83 and still quite stubborn about doing things himself., assistant: Letting him do what is safe is good for him.}
  - {user: 'What should go in a hospital bag?', assistant: 'Medicines, glasses, nightclothes, a charger and a list of contacts.'}
  - {user: 'His consultant is Dr Varghese. What should I ask at the next review?', assistant: 'Ask about timing of doses, sleep and falls.'}
  - {user: 'Thank you, that is useful.', assistant: You are welcome.}
- date: '2026-03-02'
  turns:
  - {user: 'I teach piano from home three afternoons a week. How do I tell pupils that I may have to cancel at short notice?', assistant: 'Explain once in writing, and offer make-up lessons.'}
  - {user: 'Could you make that warmer?', assistant: Thank you for bearing with me while I care for family.}
  - {user: 'My brother Callum lives in Calgary, so he cannot do much. How can he help from there?', assistant: He could take over bills and phone calls.}
  - {user: 'What is the difference between a will and a power of attorney?', assistant: 'One acts after death, the other during life.'}
- date: '2026-04-13'
  turns:
  - {user: 'The agency now sends a carer called Blessing every morning. Should I tip her?', assistant: 'Agencies often forbid tips, so a card is safer.'}
  - {user: 'It costs £29 an hour, which seems steep. Is it?', assistant: It is within the usual range.}
  - {user: Suggest a soft meal for tonight., assistant: Fish pie with mashed potato.}
  - {user: 'He will not touch fish, I am afraid. His favourite is shepherd''s pie.', assistant: 'Then make that, with extra gravy.'}
- date: '2026-05-25'
  turns:
  - {user: 'Dad was a signalman on the railways for forty years. Are there any books he might enjoy?', assistant: Try illustrated histories of branch lines.}
  - {user: 'How do I get a tea stain out of wool?', assistant: Blot it with cold water and a little vinegar.}
  - {user: 'I have been getting migraines since all this began. Is that stress?', assistant: It can be. Please mention it to your own doctor.}
  - {user: Singing with the Orpheus Choir on Wednesdays is the one thing I do for myself., assistant: Do keep that evening free.}
- date: '2026-07-06'
  turns:
  - {user: 'We have a stairlift being fitted on 21 July. What should I clear beforehand?', assistant: 'Clear the stairs, the landing and a socket.'}
  - {user: 'Our greyhound, Mabel, sleeps on the landing. Will it frighten her?', assistant: Let her watch it run empty a few times.}
  - {user: 'How do you spell physiotherapist?', assistant: P-h-y-s-i-o-t-h-e-r-a-p-i-s-t.}
- date: '2026-08-17'
  turns:
  - {user: 'I collect his prescriptions from Rowlands on the high street. Can they deliver?', assistant: Most pharmacies do. Ring and ask.}
  - {user: I have booked four nights in Tenby while he is in respite care. I feel guilty., assistant: Rest makes you a better carer.}
  - {user: 'What is a good card game for two?', assistant: Cribbage.}
- date: '2026-08-24'
  turns:
  - {user: 'How long do you boil an egg?', assistant: Seven minutes for a soft centre.}
  - {user: 'And a duck egg?', assistant: About nine.}
probes:
- question: What illness does my father have?
  answers: [Parkinson's]
  evidence: [t1.user]
- question: How old is my father?
  answers: ['83']
  evidence: [t2.user]
- question: Who is Dad's consultant?
  answers: [Varghese]
  evidence: [t4.user]
- question: What do I do for a living?
  answers: [piano]
  evidence: [t6.user]
- question: Where does my brother live?
  answers: [Calgary]
  evidence: [t8.user]
- question: What is the morning carer's name?
  answers: [Blessing]
  evidence: [t10.user]
- question: What does the care agency charge?
  answers: [£29]
  evidence: [t11.user]
- question: What is my father's favourite meal?
  answers: [shepherd's pie]
  evidence: [t13.user]
- question: What was my father's job?
  answers: [signalman]
  evidence: [t14.user]
- question: What health problem have I been having?
  answers: [migraines]
  evidence: [t16.user]
- question: Which choir do I sing with?
  answers: [Orpheus]
  evidence: [t17.user]
- question: When is the stairlift being fitted?
  answers: [21 July]
  evidence: [t18.user]
- question: What breed is our dog?
  answers: [greyhound]
  evidence: [t19.user]
- question: Which pharmacy do we use?
  answers: [Rowlands]
  evidence: [t21.user]
- question: Where am I going for my break?
  answers: [Tenby]
  evidence: [t22.user]
- question: What was my mother's name?
  answers: []
- question: What car do I drive?
  answers: []
- question: Which hospital does Dad go to?
  answers: []
