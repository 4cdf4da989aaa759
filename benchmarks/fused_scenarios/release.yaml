memlab: 1
title: Shipping a service
description: A developer and a coding assistant. Tool calls, long replies, changed values, no dates.
restart_between_sessions: false
sessions:
  - turns:
      - {id: a1, user: "I'm working on a billing service called ledgerline. It's Python 3.12 with FastAPI, and we deploy to Fly.", assistant: "Got it. What would you like to work on first?"}
      - id: a2
        user: The test suite is red. Can you run it?
        tools: [{name: run_tests, args: {path: tests/}, result: "FAILED tests/test_invoice.py::test_rounding - assert Decimal('10.01') == Decimal('10.00')\n1 failed, 213 passed in 41.7s"}]
        assistant: One test fails, on rounding. The total comes out a cent too high.
      - id: a3
        user: Why would that happen?
        assistant: "Each line is rounded before the lines are added up, so the small errors pile up. There are two usual ways out. You can keep full precision on every line and round only the total, which is what most tax authorities expect. Or you can round each line and then move the leftover cent to the largest line, so that the printed lines still add up. The first is simpler and I would start there. Whichever you pick, use ROUND_HALF_EVEN, because it does not drift upward over many invoices, and keep the values as Decimal from the moment that they leave the database. Converting through float, even once, brings the error back. I would also add a property test that compares the sum of the lines with the total."
      - {id: a4, user: Let's do the first one., assistant: Done. Only the total is rounded now.}
      - {id: a5, user: "By the way, never push straight to main. Everything goes through a pull request that Ingrid approves.", assistant: Understood.}
      - id: a6
        user: What does the config look like at the moment?
        tools: [{name: read_file, args: {path: config/prod.toml}, result: "[server]\nport = 8443\nworkers = 4\nkeepalive = 75\n[database]\nhost = \"pg-eu-2.internal\"\npool_size = 20\nstatement_timeout_ms = 3000\n[cache]\nbackend = \"redis\"\nttl_seconds = 900\n[mail]\nsender = \"billing@ledgerline.example\"\nprovider = \"postmark\"\n[logging]\nlevel = \"warning\"\nformat = \"json\"\nsample_rate = 0.05"}]
        assistant: It has sections for the server, the database, the cache, mail and logging. Nothing looks unusual.
      - {id: a7, user: We plan to release on Tuesday., assistant: "Tuesday it is. I'll keep the changes small until then."}
      - id: a8
        user: How should I make the webhook handler safe against duplicates?
        assistant: "Treat every delivery as if it may arrive twice. Store the provider's event id in a table with a unique constraint, and insert it in the same transaction as the change that it causes. If the insert fails, you have seen the event before and can return 200 at once. Keep those ids for 35 days, since the provider retries for up to a month. Do not rely on the order of events either: fetch the current state of the object instead of trusting the payload. Verify the signature before you parse the body, and compare it in constant time. Finally, answer quickly and do slow work such as sending mail in a background job, or the provider will time out and send the event yet again."
      - {id: a9, user: "Makes sense, thanks.", assistant: You're welcome.}
      - id: a10
        user: Which endpoint is the slowest?
        tools:
          - {name: query_metrics, args: {metric: latency}, result: Unknown metric. Use p50_ms or p95_ms., failed: true}
          - {name: query_metrics, args: {metric: p95_ms}, result: '{"/invoices": 182, "/invoices/export": 4310, "/customers": 95, "/webhooks": 240}'}
        assistant: The export, by far. It takes about 4.3 seconds at the 95th percentile.
      - {id: a11, user: "Can we speed it up?", assistant: "It loads each customer separately. One join instead of those queries should cut most of the time."}
      - {id: a12, user: "I hate ORMs, so write it in plain SQL.", assistant: "Here is the query, written by hand with one join on customer_id."}
  - turns:
      - {id: b1, user: "Morning. Where were we?", assistant: We had just rewritten the export query.}
      - id: b2
        user: Open a pull request for it.
        tools: [{name: create_pr, args: {branch: faster-export}, result: "Created #482"}]
        assistant: "It is open as #482."
      - {id: b3, user: "QA found a blocker, so the release slips to Friday.", assistant: "Noted. That leaves time for the migration."}
      - id: b4
        user: How do I add a column without locking the table?
        assistant: "Add it as nullable with no default, which only changes the catalogue and is instant. Deploy code that writes to it. Then backfill in batches of 5,000 rows with a short pause between them, so that replication keeps up. After that, add a check constraint marked NOT VALID, validate it in a separate statement, and only then set the column to NOT NULL. Set a lock timeout of two seconds on each step, so that a long query makes the migration fail rather than queue every other request behind it. Build any index concurrently and outside a transaction. It takes more deploys, but nobody will notice any of them."
      - {id: b5, user: Call it settled_at., assistant: "The new column is settled_at, a timestamp with time zone."}
      - {id: b6, user: "Our biggest client is Nordvik Marine, and they get net 60 terms. Everyone else pays in 30 days.", assistant: "I'll make the due date depend on the customer."}
      - id: b7
        user: Any vulnerable dependencies?
        tools: [{name: audit, args: {}, result: "jinja2 3.1.2: CVE-2024-22195, fixed in 3.1.3\n57 other packages: no known issues"}]
        assistant: Just one, in the template engine. A patch upgrade fixes it.
      - {id: b8, user: Upgrade it., assistant: "Upgraded, and the tests still pass."}
      - {id: b9, user: "Ingrid is on leave now. Tomasz takes over from her.", assistant: "Thanks, I'll ask him from here on."}
      - id: b10
        user: Explain what a good rollback plan looks like.
        assistant: "A good plan is one that you have rehearsed. Keep the previous image tagged and ready, and make sure that it can run against the new schema, which is why destructive changes wait for a later release. Decide beforehand what makes you roll back, for example an error rate above 2 percent for five minutes, so that nobody argues during the incident. Put risky behaviour behind a flag, since turning a flag off is faster than any deploy. Name one person who makes the call. Afterwards, write down what happened while it is fresh, and add a test for it."
      - {id: b11, user: "Is there a staging site I can show to sales?", assistant: "Yes, at demo.ledgerline.example. It is reset every night."}
      - {id: b12, user: Give me three names for the reminder feature., assistant: "Nudge, Duebell and Paypoke."}
      - {id: b13, user: I like the second., assistant: Then that is what I'll call the module.}
      - id: b14
        user: How big is the Docker image?
        tools: [{name: shell, args: {command: docker images ledgerline}, result: "ledgerline latest 3f9c2e 612MB"}]
        assistant: It is 612 MB, mostly compilers.
      - {id: b15, user: "Could a slim base help?", assistant: "With a two-stage build it should drop to around 140 MB."}
probes:
  - {question: "Which test was failing?", answers: [test_rounding], evidence: [a2.tools]}
  - {question: "What rounding mode did you recommend?", answers: [ROUND_HALF_EVEN], evidence: [a3.assistant]}
  - {question: "Where do we host the service?", answers: [Fly], evidence: [a1.user]}
  - {question: "What is the database pool size in production?", answers: ["20"], evidence: [a6.tools]}
  - {question: "Who sends our email?", answers: [postmark], evidence: [a6.tools]}
  - {question: "When do we ship?", answers: [Friday], stale: [Tuesday], evidence: [b3.user], kind: update}
  - {question: "Who has to approve my pull request?", answers: [Tomasz], stale: [Ingrid], evidence: [a5.user, b9.user], kind: update}
  - {question: "How long should I keep the webhook event ids?", answers: [35 days], evidence: [a8.assistant]}
  - {question: "How slow was the export?", answers: [4.3 seconds, "4310"], evidence: [a10]}
  - {question: Write the query for overdue invoices the way I prefer., answers: [plain SQL], evidence: [a12.user], kind: preference}
  - {question: "What was the number of the PR?", answers: ["482"], evidence: [b2]}
  - {question: "What batch size should the backfill use?", answers: ["5,000"], evidence: [b4.assistant]}
  - {question: "What did we name the new column?", answers: [settled_at], evidence: [b5]}
  - {question: "Which customer has longer to pay?", answers: [Nordvik Marine], evidence: [b6.user]}
  - {question: "Which package had the security problem?", answers: [jinja2], evidence: [b7.tools]}
  - {question: "What name did I choose for the reminders?", answers: [Duebell], evidence: [b12.assistant, b13.user], kind: multi-hop}
  - {question: "At what error rate do we roll back?", answers: [2 percent], evidence: [b10.assistant]}
  - {question: "How small, again?", answers: [140 MB], evidence: [b15.assistant], kind: follow-up}
  - {question: "And what is it now?", answers: [612 MB], evidence: [b14.assistant], kind: follow-up}
  - {question: Say that again in one line., answers: [unique constraint], evidence: [a8.assistant], kind: follow-up, after: a8}
  - {question: "Can you summarise that?", answers: [unique constraint], evidence: [a8.assistant], kind: follow-up, after: a9}
  - {question: "What did I just ask you to do?", answers: [Upgrade], evidence: [b8.user], kind: follow-up, after: b8}
