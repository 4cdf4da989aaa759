memlab: 1
title: Non-native speaker settling abroad
description: Model-written and model-labelled.
speakers:
  user: Thiago
  assistant: Assistant
user_id: thiago
sessions:
- date: '2026-05-04'
  turns:
  - id: t1
    user: Hello, what is difference between "borrow" and "lend"?
    assistant: You borrow from someone, and you lend to someone.
  - id: t2
    user: Thanks. In Portuguese, my mother language, is only one verb for this two, so I confuse always.
    assistant: That is a common mix-up. Think of the direction the thing moves.
  - id: t3
    user: I am working like dental technician since nine years. How I say this correct in a CV?
    assistant: Write the job title, then "with nine years of experience".
  - id: t4
    user: How I can find cheap furniture? We are renting in Tallaght and the flat came empty.
    assistant: Try charity furniture shops and local free-to-collect groups.
  - id: t5
    user: What means "grand" when Irish people say?
    assistant: It means fine or okay.
  - id: t6
    user: 'Correct please: "He don''t have time".'
    assistant: He doesn't have time.
- date: '2026-05-22'
  turns:
  - id: t7
    user: I need idea for birthday gift.
    assistant: Happy to help. Who is it for?
  - id: t8
    user: For my wife, Luana. She makes 35 in June.
    assistant: A concert, or a weekend by the sea, could be lovely.
  - id: t9
    user: Sea is good, but no boat and no restaurant of fish. Shrimp gives me very strong allergy, already two times hospital.
    assistant: Then choose somewhere with a varied menu, and tell the staff when you book.
  - id: t10
    user: We have also one boy. His name is Caio and he don't stay quiet in train, some game for this?
    assistant: Try I Spy, sticker books or counting sheep from the window.
  - id: t11
    user: How much is 70 Fahrenheit in Celsius?
    assistant: About 21.
  - id: t12
    user: How to pronounce "thorough"?
    assistant: Roughly THUH-ruh.
- date: '2026-06-15'
  turns:
  - id: t13
    user: To the work I go every day with bicycle, so which jacket is good for this rain?
    assistant: A breathable waterproof with taped seams and a long back.
  - id: t14
    user: Write for me small message to the boss, Mr Hanratty, that tomorrow I arrive late.
    assistant: Good afternoon, I will be a little late tomorrow. I apologise for the inconvenience.
  - id: t15
    user: What is "PPS number"?
    assistant: A personal reference number for tax and public services in Ireland.
  - id: t16
    user: The humidity can damage instrument of wood? I play cavaquinho since child and brought mine in the plane.
    assistant: Yes. Keep it in its case, away from outside walls.
  - id: t17
    user: I miss too much Recife, there I was born and grew. Is normal to feel like this after one year?
    assistant: Very normal. Homesickness often comes in waves.
  - id: t18
    user: Thank you for the words.
    assistant: You're welcome.
- date: '2026-07-08'
  turns:
  - id: t19
    user: Good news, we left the old flat and now our house is in Drogheda! Who I must tell the new address?
    assistant: Congratulations! Tell your bank, employer, doctor and Revenue.
  - id: t20
    user: There is some mould in bathroom, is problem for who has asthma? Is my case.
    assistant: It can make symptoms worse. Ventilate and ask the landlord to treat it.
  - id: t21
    user: Explain me "get over" and "get by".
    assistant: '"Get over" is to recover, and "get by" is to just manage.'
  - id: t22
    user: My big dream is one day open my own laboratory. What is first step for a business here?
    assistant: Your Local Enterprise Office offers mentoring and starter courses.
  - id: t23
    user: What is invoice and what is receipt?
    assistant: An invoice asks for payment, and a receipt proves it.
- date: '2026-07-27'
  turns:
  - id: t24
    user: All Saturdays I do judo, is sacred for me. How to wash the white kimono without it becomes small?
    assistant: Wash it cold and hang it to dry.
  - id: t25
    user: Colleagues invite me to pub but beer I never liked, my drink is cider. How I order natural?
    assistant: Say "A pint of that, please" and point, or name the brand.
  - id: t26
    user: My mother wants to visit. She is seamstress, has many clients, so only can in January. Is very cold?
    assistant: Around 5C and damp, so she will want a warm coat.
  - id: t27
    user: Is "informations" correct?
    assistant: No, "information" has no plural.
- date: '2026-08-14'
  turns:
  - id: t28
    user: When I use "since" and when "for"?
    assistant: '"Since" takes a starting point, and "for" takes a length of time.'
  - id: t29
    user: Give me one exercise.
    assistant: 'Fill the gap: It has rained ___ three days.'
  - id: t30
    user: For!
    assistant: Correct.
probes:
- id: p1
  question: What is my native language?
  answers:
  - Portuguese
  evidence:
  - t2.user
  kind: fact
- id: p2
  question: What is my profession?
  answers:
  - dental technician
  evidence:
  - t3.user
  kind: fact
- id: p3
  question: Who is my spouse?
  answers:
  - Luana
  evidence:
  - t8.user
  kind: fact
- id: p4
  question: What food is dangerous for me?
  answers:
  - Shrimp
  evidence:
  - t9.user
  kind: fact
- id: p5
  question: What is my son called?
  answers:
  - Caio
  evidence:
  - t10.user
  kind: fact
- id: p6
  question: How do I commute?
  answers:
  - bicycle
  evidence:
  - t13.user
  kind: fact
- id: p7
  question: Who is my manager?
  answers:
  - Hanratty
  evidence:
  - t14.user
  kind: fact
- id: p8
  question: Which instrument do I play?
  answers:
  - cavaquinho
  evidence:
  - t16.user
  kind: fact
- id: p9
  question: What is my home city?
  answers:
  - Recife
  evidence:
  - t17.user
  kind: fact
- id: p10
  question: Where do I live now?
  answers:
  - Drogheda
  stale:
  - Tallaght
  evidence:
  - t19.user
  kind: fact
- id: p11
  question: What health condition do I have?
  answers:
  - asthma
  evidence:
  - t20.user
  kind: fact
- id: p12
  question: What is my long-term ambition?
  answers:
  - own laboratory
  evidence:
  - t22.user
  kind: fact
- id: p13
  question: What sport do I practise?
  answers:
  - judo
  evidence:
  - t24.user
  kind: fact
- id: p14
  question: What do I like to drink at the pub?
  answers:
  - cider
  evidence:
  - t25.user
  kind: fact
- id: p15
  question: What work does my mum do?
  answers:
  - seamstress
  evidence:
  - t26.user
  kind: fact
