memlab: 1
title: Student in a hurry
description: Model-written and model-labelled. Do not tune on it.
sessions:
- date: '2026-09-21'
  turns:
  - {user: 'hey, just started second year of chemical engineering and thermo is killing me', assistant: 'Which part is hardest?'}
  - {user: entropy mostly, assistant: Think of it as counting the ways energy can be spread out.}
  - {user: ok that helps. prof Adeyemi teaches it and he goes so fast, assistant: Read the next chapter before each lecture.}
  - {user: whats the gas constant, assistant: 8.314 joules per mole per kelvin.}
  - {user: 'cheap dinner ideas? i dont eat pork btw', assistant: 'Try dal, egg fried rice or bean chilli.'}
- date: '2026-10-05'
  turns:
  - {user: how do i tell my flatmate Zofia to do her dishes without a fight, assistant: 'Say how it affects you, and suggest a simple rota.'}
  - {user: lol ok, assistant: Good luck.}
  - {user: 'i work saturdays at a climbing gym, can i put that on my cv', assistant: Yes. Stress safety checks and dealing with customers.}
  - {user: is it affect or effect, assistant: Affect is usually the verb.}
  - {user: 'my laptop is a ThinkPad with 8 gigs, will it run Aspen', assistant: 'It will, slowly, on small flowsheets.'}
- date: '2026-11-02'
  turns:
  - {user: need a budget. i have about 640 a month after rent, assistant: 'Put 250 on food, 60 on travel, and save 80.'}
  - {user: integrate x squared, assistant: 'x cubed over three, plus a constant.'}
  - {user: 'going home to Inverness for the holidays, when are trains cheapest', assistant: About twelve weeks ahead.}
  - {user: 'i get extra time in exams bc of dyslexia, how should i use it', assistant: Keep it for rereading the questions and checking units.}
- date: '2027-01-18'
  turns:
  - {user: got an interview at Novozymes for a summer placement!! what do i wear, assistant: Smart trousers and a plain shirt are fine.}
  - {user: 'its on 4 February, is that enough time to prep', assistant: 'Yes, an hour a day is plenty.'}
  - {user: what is a P&ID, assistant: A diagram of a plant's pipes and instruments.}
- date: '2027-02-15'
  turns:
  - {user: our design project is on making methanol from waste. give me a title, assistant: 'From Bin to Barrel: Methanol from Municipal Waste.'}
  - {user: too cheesy, assistant: Methanol Synthesis from Gasified Waste.}
  - {user: i play bass in a ska band and rehearsals eat my evenings. help me timetable, assistant: Put your hardest study in the mornings.}
  - {user: 'my student number is 2291047, write an email asking for a transcript', assistant: 'Dear Registry, please send me my transcript. My number is 2291047.'}
- date: '2027-03-08'
  turns:
  - {user: cant sleep. probably the four Red Bulls i drink a day, assistant: Stop caffeine after two in the afternoon.}
  - {user: what is the boiling point of ethanol, assistant: About 78 degrees Celsius.}
  - {user: ty, assistant: Any time.}
- date: '2027-03-12'
  turns:
  - {user: define enthalpy in one line, assistant: Internal energy plus pressure times volume.}
  - {user: and fugacity, assistant: An effective pressure for a real gas.}
probes:
- question: What am I studying?
  answers: [chemical engineering]
  evidence: [t1.user]
- question: Who teaches my thermodynamics course?
  answers: [Adeyemi]
  evidence: [t3.user]
- question: Which meat do I avoid?
  answers: [pork]
  evidence: [t5.user]
- question: What is my flatmate called?
  answers: [Zofia]
  evidence: [t6.user]
- question: Where is my weekend job?
  answers: [climbing gym]
  evidence: [t8.user]
- question: What laptop do I have?
  answers: [ThinkPad]
  evidence: [t10.user]
- question: How much money do I have each month after rent?
  answers: ['640']
  evidence: [t11.user]
- question: Where is home for me?
  answers: [Inverness]
  evidence: [t13.user]
- question: Why do I get extra time in exams?
  answers: [dyslexia]
  evidence: [t14.user]
- question: Which company is interviewing me?
  answers: [Novozymes]
  evidence: [t15.user]
- question: When is my interview?
  answers: [4 February]
  evidence: [t16.user]
- question: What is our design project about?
  answers: [methanol]
  evidence: [t18.user]
- question: Which instrument do I play?
  answers: [bass]
  evidence: [t20.user]
- question: What is my student number?
  answers: ['2291047']
  evidence: [t21.user]
- question: What energy drink do I have every day?
  answers: [Red Bull]
  evidence: [t22.user]
- question: What is my sister's name?
  answers: []
- question: Which phone do I have?
  answers: []
- question: What grade did I get in maths?
  answers: []
