memlab: 1
title: Developer with a side project
description: Model-written and model-labelled. Do not tune on it.
sessions:
- date: '2026-03-04'
  turns:
  - {user: 'I''m building an app for booking tennis courts, called Baseline. Can you review my schema?', assistant: 'Yes. Paste the tables, and tell me which queries matter most.'}
  - {user: The backend is in Elixir and the data sits in Postgres., assistant: 'Then use an exclusion constraint on court and time range, so that two bookings cannot overlap.'}
  - {user: 'What''s the difference between a unique index and a constraint?', assistant: 'A constraint states the rule, and Postgres enforces it with an index. Only an index can be partial.'}
  - {user: 'How should I store time zones?', assistant: 'Store instants in UTC, and keep each club''s zone beside them.'}
- date: '2026-03-27'
  turns:
  - {user: 'We host everything on Hetzner. Is one box enough to start with?', assistant: 'Yes, with nightly backups kept somewhere else.'}
  - {user: 'My co-founder Anneke handles sales and wants a dashboard. What should be on it?', assistant: 'Bookings a week, active clubs and cancellations.'}
  - {user: Write a regex for a Dutch postcode., assistant: 'Four digits, an optional space and two capitals.'}
  - {user: 'By day I''m still a data engineer at Rabobank, so I only get evenings for this.', assistant: Then choose one small goal for each week.}
- date: '2026-04-22'
  turns:
  - {user: 'We charge clubs 49 euros a month. Should we add a free tier?', assistant: A trial is safer than a free tier for so small a market.}
  - {user: 'Our first paying customer was TC Zuiderpark. How do I ask them for a testimonial?', assistant: 'Send three short questions, and offer to draft it.'}
  - {user: Explain idempotency keys., assistant: 'The client sends a unique key, and the server returns the first result for any repeat.'}
  - {user: 'Payments go through Mollie. Do they retry webhooks?', assistant: 'Yes, so your handler must cope with repeats.'}
- date: '2026-05-30'
  turns:
  - {user: 'I''m red-green colour-blind, so suggest a palette for the calendar that I can actually read.', assistant: 'Use blue and orange, and add patterns.'}
  - {user: 'What''s a good commit message for a typo fix?', assistant: Fix typo in booking email.}
  - {user: 'I edit in Neovim. Is there a decent formatter plug-in?', assistant: Conform works well.}
- date: '2026-07-11'
  turns:
  - {user: 'We just moved to Haarlem, and the commute is longer. Any podcasts on bootstrapping?', assistant: Look for interviews with founders of small software firms.}
  - {user: 'Our baby is due in November, so I want the big migration done before then.', assistant: Then freeze new features from September.}
  - {user: 'How do I rename a column without downtime?', assistant: 'Add the new one, write to both, backfill, then switch reads.'}
- date: '2026-08-29'
  turns:
  - {user: 'The goal is 120 clubs by the end of next year. Is that realistic?', assistant: It needs about six new clubs a month.}
  - {user: 'Funny thing, I don''t even play tennis. My sport is rowing.', assistant: Outsiders often ask the best questions.}
  - {user: 'What does HTTP 409 mean?', assistant: Conflict.}
- date: '2026-09-05'
  turns:
  - {user: 'And 422?', assistant: The request was understood but is not valid.}
  - {user: Thanks., assistant: You are welcome.}
probes:
- question: What is my app called?
  answers: [Baseline]
  evidence: [t1.user]
- question: What language is my backend written in?
  answers: [Elixir]
  evidence: [t2.user]
- question: Who hosts our servers?
  answers: [Hetzner]
  evidence: [t5.user]
- question: Who is my co-founder?
  answers: [Anneke]
  evidence: [t6.user]
- question: Who is my employer?
  answers: [Rabobank]
  evidence: [t8.user]
- question: How much do we charge clubs?
  answers: ['49']
  evidence: [t9.user]
- question: Who was our first customer?
  answers: [Zuiderpark]
  evidence: [t10.user]
- question: Which payment provider do we use?
  answers: [Mollie]
  evidence: [t12.user]
- question: What is unusual about my eyesight?
  answers: [colour-blind]
  evidence: [t13.user]
- question: Which editor do I use?
  answers: [Neovim]
  evidence: [t15.user]
- question: Where do I live?
  answers: [Haarlem]
  evidence: [t16.user]
- question: When is our baby due?
  answers: [November]
  evidence: [t17.user]
- question: How many clubs are we aiming for?
  answers: ['120']
  evidence: [t19.user]
- question: What sport do I do?
  answers: [rowing]
  evidence: [t20.user]
- question: What is my partner's name?
  answers: []
- question: Which university did I go to?
  answers: []
- question: How much funding have we raised?
  answers: []
