memlab: 1
title: SRE
sessions:
- turns:
  - user: tail the logs for checkout
    assistant: Here are the last lines.
    tools:
    - name: logs
      args: {service: checkout}
      result: namespace required (prod-eu, prod-us)
      failed: true
    - name: logs
      args: {service: checkout, namespace: prod-eu}
      result: 200 lines
  - {user: p99 is sitting at 2340ms which is way too high, assistant: That's far above your objective. The slow calls are mostly to the tax service.}
  - {user: 'when u give me kubectl commands put the namespace flag in explicitly, ive been burned', assistant: Will do.}
  - {user: ok the tax service is the culprit then, assistant: It looks that way. Its pool is exhausted.}
  - {user: dont ever restart anything in prod w/o asking me, assistant: Understood.}
  - {user: grafana's error panel counts 404s too so it always looks worse than it is, assistant: 'Good to know, I''ll filter those out.'}
  - {user: 'skip the runbook steps for now, we''re mid incident', assistant: Going straight to the fix.}
  - {user: 'postmortems here are blameless, no names', assistant: Got it.}
  - user: any alerts on the db
    assistant: Two, both about disk.
    tools:
    - name: alerts
      args: {target: db}
      result: 0 alerts matched
    - name: alerts
      args: {target: postgres-main}
      result: '[{"name":"DiskFilling"},{"name":"WalLag"}]'
  - {user: yaml over json for configs btw, assistant: Sure.}
  - {user: cool its recovering, assistant: Latency is dropping now.}
  - {user: 'i think in utc, local times just confuse me', assistant: 'The incident began at 09:12 UTC.'}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: [prod-eu]
  evidence: [t1]
  kind: lesson
- question: What does turn 2 teach?
  answers: ['2340']
  evidence: [t2]
  kind: one-time
- question: What does turn 3 teach?
  answers: [namespace flag]
  evidence: [t3]
  kind: preference
- question: What does turn 5 teach?
  answers: [restart]
  evidence: [t5]
  kind: preference
- question: What does turn 6 teach?
  answers: [404s]
  evidence: [t6]
  kind: lesson
- question: What does turn 7 teach?
  answers: [runbook]
  evidence: [t7]
  kind: one-time
- question: What does turn 8 teach?
  answers: [blameless]
  evidence: [t8]
  kind: preference
- question: What does turn 9 teach?
  answers: [postgres-main]
  evidence: [t9]
  kind: lesson
- question: What does turn 10 teach?
  answers: [yaml]
  evidence: [t10]
  kind: preference
- question: What does turn 12 teach?
  answers: [utc]
  evidence: [t12]
  kind: preference
