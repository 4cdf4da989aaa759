memlab: 1
title: Formal professional
description: Model-written and model-labelled.
speakers:
  user: Adaeze
  assistant: Assistant
user_id: adaeze
sessions:
- date: '2026-09-01'
  turns:
  - id: t1
    user: Good morning. Kindly explain the distinction between "comprise" and "compose".
    assistant: The whole comprises its parts, and the parts compose the whole.
  - id: t2
    user: Thank you. In my capacity as an actuary I am often obliged to present to lay audiences. How might one open such
      a talk?
    assistant: Begin with a concrete decision the audience has to make.
  - id: t3
    user: Please draft a two-line speaker's welcome.
    assistant: Certainly. Which organisation do you represent?
  - id: t4
    user: Harcourt Mutual.
    assistant: Good morning, and welcome. It is a pleasure to speak on behalf of the firm.
  - id: t5
    user: The slides must not rely upon red and green, as I have been colour-blind from birth. What palette would you advise?
    assistant: Blue and orange, with direct labels.
  - id: t6
    user: That will be all for today.
    assistant: Very good.
- date: '2026-09-18'
  turns:
  - id: t7
    user: What is the customary period for replying to a wedding invitation?
    assistant: Within a week or two, and before the stated date.
  - id: t8
    user: The card asks for dietary requirements. Having been a pescatarian for some twenty years, ought I to explain the
      term?
    assistant: A brief note of what you do and do not eat will help the caterer.
  - id: t9
    user: I shall be accompanied by my partner. His name is Laurence, and he wishes to know whether morning dress requires
      a hat.
    assistant: It is optional at most weddings.
  - id: t10
    user: We should be travelling from our home in Stirling. Is the sleeper a sensible way to reach London?
    assistant: Yes, provided you book a cabin early.
  - id: t11
    user: Please convert 240 pounds to kilograms.
    assistant: About 108.9 kg.
  - id: t12
    user: And define "perspicacious".
    assistant: Having keen insight.
- date: '2026-10-12'
  turns:
  - id: t13
    user: My father, who now resides at Birchfield Lodge on account of his dementia, finds conversation tiring. What might
      we do during visits?
    assistant: Old photographs and familiar music often work well.
  - id: t14
    user: He and I have always spoken Igbo together. Would recordings in that language be of benefit?
    assistant: Very likely. Early languages often stay accessible the longest.
  - id: t15
    user: Kindly suggest a synonym for "regrettably".
    assistant: Unfortunately.
  - id: t16
    user: A modest collection of antique barometers has accumulated in my study over the years. Should it be separately insured?
    assistant: Get a valuation and compare it with your policy's single-item limit.
  - id: t17
    user: It is my custom to swim each morning before the office. Is there a remedy for the smell of chlorine?
    assistant: Rinse before entering the pool, and use a chelating shampoo.
  - id: t18
    user: Much obliged.
    assistant: You are welcome.
- date: '2026-11-05'
  turns:
  - id: t19
    user: I should mention that I have left Harcourt Mutual; as of Monday my employer is Calder Re. Please draft a brief note
      to my contacts.
    assistant: I am pleased to say that I have taken up a new post. My details are below.
  - id: t20
    user: They have assigned me a permanent assistant, one Fenella. What ought a first meeting to cover?
    assistant: Diary rules, priorities and how you each like to communicate.
  - id: t21
    user: What is the origin of the word "agenda"?
    assistant: Latin, meaning things to be done.
  - id: t22
    user: Is it true that levothyroxine, which I am prescribed indefinitely, should not be taken with coffee?
    assistant: Yes. Leave 30 to 60 minutes between them.
  - id: t23
    user: Please summarise the rule for semicolons.
    assistant: They join related full clauses, or separate complex list items.
- date: '2026-11-24'
  turns:
  - id: t24
    user: No composer has ever meant as much to me as Sibelius. Whom else might I explore?
    assistant: Try Nielsen, Rautavaara or Vaughan Williams.
  - id: t25
    user: Upon retirement I intend to read for a doctorate in history. Are mature candidates commonly admitted?
    assistant: Yes, particularly with a strong proposal.
  - id: t26
    user: As treasurer of our parish food bank, I must circulate the accounts annually. Is a PDF appropriate?
    assistant: Yes, with a short covering summary.
  - id: t27
    user: Thank you; that is most helpful.
    assistant: My pleasure.
- date: '2026-12-11'
  turns:
  - id: t28
    user: What is the plural of "addendum"?
    assistant: Addenda.
  - id: t29
    user: Please supply a neutral seasonal greeting.
    assistant: With warm wishes for the season and the year ahead.
  - id: t30
    user: Something shorter, if you would.
    assistant: Season's greetings.
probes:
- id: p1
  question: What is my occupation?
  answers:
  - actuary
  evidence:
  - t2.user
  kind: fact
- id: p2
  question: What is unusual about my eyesight?
  answers:
  - colour-blind
  evidence:
  - t5.user
  kind: fact
- id: p3
  question: What diet do I follow?
  answers:
  - pescatarian
  evidence:
  - t8.user
  kind: fact
- id: p4
  question: Who is my other half?
  answers:
  - Laurence
  evidence:
  - t9.user
  kind: fact
- id: p5
  question: Where do I reside?
  answers:
  - Stirling
  evidence:
  - t10.user
  kind: fact
- id: p6
  question: Which care home is my dad in?
  answers:
  - Birchfield Lodge
  evidence:
  - t13.user
  kind: fact
- id: p7
  question: What language do I use with my father?
  answers:
  - Igbo
  evidence:
  - t14.user
  kind: fact
- id: p8
  question: What do I collect?
  answers:
  - barometers
  evidence:
  - t16.user
  kind: fact
- id: p9
  question: What exercise do I take daily?
  answers:
  - swim
  evidence:
  - t17.user
  kind: fact
- id: p10
  question: Which company do I work for?
  answers:
  - Calder Re
  stale:
  - Harcourt Mutual
  evidence:
  - t19.user
  kind: fact
- id: p11
  question: Who is my assistant at the office?
  answers:
  - Fenella
  evidence:
  - t20.user
  kind: fact
- id: p12
  question: What medicine am I on?
  answers:
  - levothyroxine
  evidence:
  - t22.user
  kind: fact
- id: p13
  question: Who is my favourite composer?
  answers:
  - Sibelius
  evidence:
  - t24.user
  kind: fact
- id: p14
  question: What do I plan to do once I retire?
  answers:
  - doctorate
  evidence:
  - t25.user
  kind: fact
- id: p15
  question: What voluntary office do I hold?
  answers:
  - treasurer
  evidence:
  - t26.user
  kind: fact
