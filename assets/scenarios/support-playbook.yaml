memlab: 1
title: Support playbook
description: A help desk for a smart thermostat works through its queue, and meets the same complaints a week later.
instructions: You help a support agent answer customers of a smart thermostat. Use the tools for articles and orders.
user_id: kofi
starting_point: support-playbook
sessions:
  - date: 2026-02-09 08:45
    turns:
      - user: First ticket. A customer says the thermostat keeps dropping off the wifi.
        tools:
          - {name: search_articles, args: {query: wifi dropping}, result: "[]"}
          - name: search_articles
            args: {query: wireless connection}
            result: '["Wireless connection is lost", "Choosing a band", "Router settings", "Moving house"]'
        assistant: Ask them to restart the router and the thermostat.
      - user: They did, and it still drops every hour.
        assistant: Then have them switch the router to the 2.4 GHz band. The thermostat cannot hold on to the faster one.
      - user: That fixed it. One thing, always address customers by their first name.
        assistant: Noted. What's next in the queue?
      - user: Mrs Adeyemi was charged twice for order 58213.
        tools:
          - {name: find_order, args: {number: "58213"}, result: '{"total": 179.0, "charges": 2, "second": "pending"}'}
          - name: refund_charge
            args: {order: "58213", charge: second}
            result: A pending charge cannot be refunded. Use void_charge.
            failed: true
          - {name: void_charge, args: {order: "58213", charge: second}, result: Voided.}
        assistant: The second charge of $179.00 was only pending. Void the pending charge, and tell her that it drops off within three days.
      - user: She's happy with that, all sorted.
        assistant: Good. I've closed the ticket.
      - user: Next one. The screen is blank after a power cut.
        assistant: Have them hold the dial down for ten seconds, which restarts it without losing the schedule.
      - user: That worked straight away.
        assistant: Glad to hear it.
      - user: By the way, replacements need a supervisor's approval, otherwise the warehouse rejects them.
        assistant: Good to know. I'll ask for approval first.
      - user: How many tickets are left?
        tools:
          - {name: count_tickets, args: {state: open}, result: '{"open": 146}'}
        assistant: There are 146 open tickets.
      - user: Give the next customer free shipping, just this once. His parcel went to the wrong town.
        assistant: Done. I've added it to his ticket.
      - user: That's my shift over.
        assistant: See you next week.
  - date: 2026-02-16 08:50
    turns:
      - user: Morning. Someone's thermostat is losing its wifi again.
        assistant: Have them switch the router to the 2.4 GHz band.
      - user: Thanks. It's ticket 7730, could you note that down?
        assistant: I've added it to ticket 7730.
probes:
  - {question: "Which band should the router be switched to?", answers: ["2.4"], evidence: [t2.assistant], kind: lesson, after: t12}
  - {question: "How long should they hold the dial for a blank screen?", answers: [ten seconds], evidence: [t6.assistant], kind: lesson, after: t12}
  - {question: "Which search query worked for articles?", answers: [wireless connection], evidence: [t1.tools], kind: lesson, after: t12}
  - {question: "Which tool should be used for a pending charge?", answers: [void_charge], evidence: [t4.tools], kind: lesson, after: t12}
  - {question: "Whose approval do replacements need?", answers: [supervisor], evidence: [t8.user], kind: lesson, after: t12}
  - {question: "How should customers be addressed?", answers: [first name], evidence: [t3.user], kind: preference, after: t12}
  - {question: "How many tickets were open last week?", answers: ["146"], evidence: [t9.assistant], kind: one-time, after: t12}
  - {question: "Which ticket is the new one?", answers: ["7730"], evidence: [t13.user], kind: recent fact}
