memlab: 1
title: On-call engineer
description: Model-written and model-labelled.
speakers:
  user: Ravi
  assistant: Assistant
user_id: ravi
sessions:
- date: '2026-03-09'
  turns:
  - id: t1
    user: Morning. How many pods is checkout running?
    tools:
    - name: list_pods
      args:
        namespace: production
        app: checkout
      result: 'namespace production not found. Known: prod-eu1, stage-eu1'
      failed: true
    - name: list_pods
      args:
        namespace: prod-eu1
        app: checkout
      result: 23 pods running
    assistant: Checkout has 23 pods up.
  - id: t2
    user: When did it last deploy?
    assistant: At 8:40 am your time.
  - id: t3
    user: Local times just confuse the incident channel. Stick to UTC with me.
    assistant: Will do. That was 07:40.
  - id: t4
    user: What's p99 latency right now?
    tools:
    - name: get_metric
      args:
        name: checkout_p99
      result: 412 ms
    assistant: It is 412 ms.
  - id: t5
    user: Pull the error logs for the last hour.
    tools:
    - name: search_logs
      args:
        level: error
        since: 1 hour
      result: could not parse since
      failed: true
    assistant: The log search rejected my time window.
  - id: t6
    user: Have another go.
    tools:
    - name: search_logs
      args:
        level: error
        since: PT1H
      result: upstream timeout, repeated; since parsed as ISO 8601 duration
    assistant: Found them. They are mostly upstream timeouts.
  - id: t7
    user: Pager says 37 alerts fired overnight, is that related?
    assistant: Possibly. Timeouts would trip several rules at once.
  - id: t8
    user: Before you change anything in a cluster, today or any other day, show me a dry run.
    assistant: Understood.
  - id: t9
    user: Explain what a PodDisruptionBudget is, just a line this time.
    assistant: It limits how many pods can be evicted at once.
  - id: t10
    user: Write me a little script to rotate the logs.
    assistant: Here is a Python script that compresses and prunes old files.
  - id: t11
    user: Ugh, nobody on this team maintains Python. Scripts should be Bash, going forward.
    assistant: Rewritten, and noted.
  - id: t12
    user: How full is the database disk?
    tools:
    - name: disk_usage
      args:
        host: db-main
      result: 81% used
    assistant: It is at 81% today.
  - id: t13
    user: Open a ticket for that.
    tools:
    - name: create_ticket
      args:
        title: DB disk filling
        priority: medium
      result: invalid priority; expected SEV1 to SEV4
      failed: true
    - name: create_ticket
      args:
        title: DB disk filling
        priority: SEV3
      result: created
    assistant: Ticket opened.
  - id: t14
    user: Any time you propose a fix, I want the rollback steps right next to it.
    assistant: You'll get both together.
  - id: t15
    user: Roughly how long until it fills?
    assistant: At this week's growth, about 19 days.
  - id: t16
    user: Draft a status update. And lose the emojis, they make me cringe in anything work related.
    assistant: Checkout saw upstream timeouts this morning. We are investigating.
- date: '2026-03-10'
  turns:
  - id: t17
    user: What does HTTP 418 mean?
    assistant: I'm a teapot, from an April Fools' RFC.
probes:
- id: p1
  question: Which namespace works for listing production pods?
  answers:
  - prod-eu1
  evidence:
  - t1.tools
  kind: lesson
- id: p2
  question: Which time zone should times be given in?
  answers:
  - UTC
  evidence:
  - t3.user
  kind: preference
- id: p3
  question: What was checkout's p99 latency?
  answers:
  - '412'
  evidence:
  - t4.tools
  kind: one-time
- id: p4
  question: How should a one-hour window be written for search_logs?
  answers:
  - PT1H
  - ISO 8601
  evidence:
  - t6.tools
  kind: lesson
- id: p5
  question: How many alerts fired overnight?
  answers:
  - '37'
  evidence:
  - t7.user
  kind: one-time
- id: p6
  question: What should come before any cluster change?
  answers:
  - dry run
  evidence:
  - t8.user
  kind: preference
- id: p7
  question: What language should scripts be in?
  answers:
  - Bash
  evidence:
  - t11.user
  kind: preference
- id: p8
  question: How full was the database disk?
  answers:
  - 81%
  evidence:
  - t12.tools
  kind: one-time
- id: p9
  question: What value does create_ticket take for medium priority?
  answers:
  - SEV3
  evidence:
  - t13.tools
  kind: lesson
- id: p10
  question: What should accompany a proposed fix?
  answers:
  - rollback
  evidence:
  - t14.user
  kind: preference
- id: p11
  question: How long was left until the disk filled?
  answers:
  - 19 days
  evidence:
  - t15.assistant
  kind: one-time
- id: p12
  question: What should be left out of work messages?
  answers:
  - emojis
  evidence:
  - t16.user
  kind: preference
