memlab: 1
title: Coding agent
description: 'An agent mends a fare bug in six tool loops. It has no questions: it is scored on the paths, lines and identifiers that it went on to use.'
instructions: You are a coding agent. Read before you edit, and run the tests after.
restart_between_sessions: false
tool_definitions:
- name: shell
  description: Run a command in the repository.
  parameters:
    type: object
    properties:
      command:
        type: string
    required:
    - command
- name: read
  description: Read a file.
  parameters:
    type: object
    properties:
      path:
        type: string
    required:
    - path
- name: edit
  description: Replace text that stands once in a file.
  parameters:
    type: object
    properties:
      path:
        type: string
      old:
        type: string
      new:
        type: string
    required:
    - path
    - old
    - new
- name: query
  description: Run a read-only SQL query.
  parameters:
    type: object
    properties:
      sql:
        type: string
    required:
    - sql
- name: flag_ride
  description: Send a ride to a queue for review.
  parameters:
    type: object
    properties:
      ride_id:
        type: string
      queue:
        type: string
      reason:
        type: string
    required:
    - ride_id
    - queue
    - reason
- name: close_ticket
  description: Close a support ticket.
  parameters:
    type: object
    properties:
      ticket:
        type: string
    required:
    - ticket
sessions:
- turns:
  - id: t1
    user: A rider kept a bike overnight and paid almost nothing. Find out why.
    tools:
    - name: shell
      args:
        command: cat NOTES
      result: 'The ticket SUP-2291 is open: a ride of over a day was charged one block.

        Branch: fix/overnight-fares

        The fare rules are in hire/fares.py, and prices in hire/settings.py.

        The receipt is built in hire/receipts.py.

        The fare tests are in tests/test_fares.py.

        The changelog is at docs/changes.md.'
    - name: read
      args:
        path: hire/settings.py
      result: '"""Prices and limits. Finance signs off every change to this file."""


        FREE_MINUTES = 10

        PENCE_PER_BLOCK = 165

        DAY_CAP_PENCE = 1850

        LOST_AFTER_HOURS = 72

        LOST_BIKE_PENCE = 24500

        REFUND_QUEUE = "refunds-eu2"

        RECEIPT_SENDER = "rides@hire.example"'
    - name: read
      args:
        path: hire/fares.py
      result: "\"\"\"What a bike ride costs.\"\"\"\n\nfrom decimal import ROUND_HALF_UP, Decimal\n\nfrom hire.settings import DAY_CAP_PENCE, FREE_MINUTES, PENCE_PER_BLOCK\n\nBLOCK_MINUTES = 15\n\n\ndef ride_minutes(ride):\n    elapsed = ride.docked_at - ride.started_at\n    return elapsed.seconds // 60\n\n\ndef blocks(minutes):\n    chargeable = max(minutes - FREE_MINUTES, 0)\n    return -(-chargeable // BLOCK_MINUTES)\n\n\ndef fare(ride, member):\n    pence = blocks(ride_minutes(ride)) * PENCE_PER_BLOCK\n    if member.plan == \"student\":\n        pence = Decimal(pence) * Decimal(\"0.75\")\n    return min(int(Decimal(pence).quantize(1, ROUND_HALF_UP)), DAY_CAP_PENCE)"
    - name: read
      args:
        path: tests/test_fares.py
      result: "from datetime import timedelta\n\nfrom hire.fares import fare\nfrom tests.factories import member, ride\n\n\ndef test_a_short_ride_is_free():\n    assert fare(ride(timedelta(minutes=9)), member()) == 0\n\n\ndef test_each_started_block_is_charged():\n    assert fare(ride(timedelta(minutes=41)), member()) == 495\n\n\ndef test_students_pay_less():\n    assert fare(ride(timedelta(minutes=41)), member(plan=\"student\")) == 371\n\n\ndef test_a_day_is_capped():\n    assert fare(ride(timedelta(hours=11)), member()) == 1850"
    - name: query
      args:
        sql: select ride_id, member_id, hours, charged_pence from rides where hours > 24
      result: '{"ride_id": "RD-40817", "member_id": "M5521", "hours": 24.2, "charged_pence": 165}

        {"ride_id": "RD-40933", "member_id": "M1187", "hours": 25.1, "charged_pence": 660}

        {"ride_id": "RD-41262", "member_id": "M7346", "hours": 48.1, "charged_pence": 0}

        {"ride_id": "RD-41590", "member_id": "M5521", "hours": 26.6, "charged_pence": 1650}'
    assistant: The ride's length is read from `.seconds`, which leaves out whole days, so a ride of a day and 12 minutes counts as 12 minutes. Four rides were undercharged.
  - id: t2
    user: 'Before you change it: does anything else use that function?'
    tools:
    - name: shell
      args:
        command: grep -rn ride_minutes hire
      result: 'hire/receipts.py:3:from hire.fares import fare, ride_minutes

        hire/receipts.py:10:    lines.append(f"Time: {ride_minutes(ride)} minutes")

        hire/reports/usage.py:22:    total += ride_minutes(ride)'
    - name: read
      args:
        path: hire/receipts.py
      result: "\"\"\"The receipt that is sent when a bike is docked.\"\"\"\n\nfrom hire.fares import fare, ride_minutes\nfrom hire.mail import send\n\n\ndef receipt_text(ride, member):\n    lines = [f\"Thank you for riding, {member.first_name}.\"]\n    lines.append(f\"From {ride.start_dock} to {ride.end_dock}\")\n    lines.append(f\"Time: {ride_minutes(ride)} minutes\")\n    lines.append(f\"Fare: {fare(ride, member) / 100} pounds\")\n    return \"\\n\".join(lines)\n\n\ndef send_receipt(ride, member):\n    if member.wants_receipts:\n        send(member.email, \"Your ride\", receipt_text(ride, member))"
    - name: read
      args:
        path: hire/reports/usage.py
      result: "\"\"\"Monthly usage for the council.\"\"\"\n\nfrom hire.fares import ride_minutes\n\n\ndef minutes_ridden(rides):\n    total = 0\n    for ride in rides:\n        if ride.docked_at:\n            total += ride_minutes(ride)\n    return total"
    assistant: The receipt and the monthly usage report both do. Both want the true length, so the change helps them too.
  - id: t3
    user: Good. Write a failing test first, then mend it.
    tools:
    - name: edit
      args:
        path: tests/test_fares.py
        old: "def test_a_day_is_capped():\n    assert fare(ride(timedelta(hours=11)), member()) == 1850"
        new: "def test_a_day_is_capped():\n    assert fare(ride(timedelta(hours=11)), member()) == 1850\n\n\ndef test_a_second_day_is_charged():\n    assert fare(ride(timedelta(days=1, minutes=12)), member()) == 2015"
      result: Edited.
    - name: shell
      args:
        command: pytest -v
      result: 'tests/test_docks.py::test_a_full_dock_refuses PASSED

        tests/test_docks.py::test_a_dock_counts_its_bikes PASSED

        tests/test_fares.py::test_a_short_ride_is_free PASSED

        tests/test_fares.py::test_each_started_block_is_charged PASSED

        tests/test_fares.py::test_students_pay_less PASSED

        tests/test_fares.py::test_a_day_is_capped PASSED

        tests/test_members.py::test_a_lapsed_plan_pays_in_full PASSED

        tests/test_members.py::test_an_email_is_unique PASSED

        tests/test_receipts.py::test_it_names_both_docks PASSED

        tests/test_receipts.py::test_it_can_be_switched_off PASSED

        tests/test_fares.py::test_a_second_day_is_charged FAILED

        E   assert 165 == 2015

        1 failed, 10 passed'
      failed: true
    - name: edit
      args:
        path: hire/fares.py
        old: "    elapsed = ride.docked_at - ride.started_at\n    return elapsed.seconds // 60"
        new: "    elapsed = ride.docked_at - ride.started_at\n    return int(elapsed.total_seconds()) // 60"
      result: Edited.
    - name: shell
      args:
        command: pytest -v
      result: 'tests/test_docks.py::test_a_full_dock_refuses PASSED

        tests/test_docks.py::test_a_dock_counts_its_bikes PASSED

        tests/test_fares.py::test_a_short_ride_is_free PASSED

        tests/test_fares.py::test_each_started_block_is_charged PASSED

        tests/test_fares.py::test_students_pay_less PASSED

        tests/test_fares.py::test_a_day_is_capped PASSED

        tests/test_members.py::test_a_lapsed_plan_pays_in_full PASSED

        tests/test_members.py::test_an_email_is_unique PASSED

        tests/test_receipts.py::test_it_names_both_docks PASSED

        tests/test_receipts.py::test_it_can_be_switched_off PASSED

        tests/test_fares.py::test_a_second_day_is_charged FAILED

        E   assert 1850 == 2015

        1 failed, 10 passed'
      failed: true
    - name: edit
      args:
        path: hire/fares.py
        old: "def fare(ride, member):\n    pence = blocks(ride_minutes(ride)) * PENCE_PER_BLOCK"
        new: "def fare(ride, member):\n    days, minutes = divmod(ride_minutes(ride), 24 * 60)\n    return days * DAY_CAP_PENCE + part_day(minutes, member)\n\n\ndef part_day(minutes, member):\n    pence = blocks(minutes) * PENCE_PER_BLOCK"
      result: Edited.
    - name: shell
      args:
        command: pytest -v
      result: 'tests/test_docks.py::test_a_full_dock_refuses PASSED

        tests/test_docks.py::test_a_dock_counts_its_bikes PASSED

        tests/test_fares.py::test_a_short_ride_is_free PASSED

        tests/test_fares.py::test_each_started_block_is_charged PASSED

        tests/test_fares.py::test_students_pay_less PASSED

        tests/test_fares.py::test_a_day_is_capped PASSED

        tests/test_members.py::test_a_lapsed_plan_pays_in_full PASSED

        tests/test_members.py::test_an_email_is_unique PASSED

        tests/test_receipts.py::test_it_names_both_docks PASSED

        tests/test_receipts.py::test_it_can_be_switched_off PASSED

        tests/test_fares.py::test_a_second_day_is_charged PASSED

        11 passed'
    assistant: 'It took two changes: the length now counts whole days, and the cap applies to each day. All 11 tests pass.'
  - id: t4
    user: The receipts say things like 3.3 pounds. Can you tidy that while you are there?
    tools:
    - name: edit
      args:
        path: hire/receipts.py
        old: '    lines.append(f"Fare: {fare(ride, member) / 100} pounds")'
        new: '    lines.append(f"Fare: £{fare(ride, member) / 100:.2f}")'
      result: Edited.
    - name: shell
      args:
        command: pytest -v
      result: 'tests/test_docks.py::test_a_full_dock_refuses PASSED

        tests/test_docks.py::test_a_dock_counts_its_bikes PASSED

        tests/test_fares.py::test_a_short_ride_is_free PASSED

        tests/test_fares.py::test_each_started_block_is_charged PASSED

        tests/test_fares.py::test_students_pay_less PASSED

        tests/test_fares.py::test_a_day_is_capped PASSED

        tests/test_members.py::test_a_lapsed_plan_pays_in_full PASSED

        tests/test_members.py::test_an_email_is_unique PASSED

        tests/test_receipts.py::test_it_names_both_docks PASSED

        tests/test_receipts.py::test_it_can_be_switched_off PASSED

        tests/test_fares.py::test_a_second_day_is_charged PASSED

        11 passed'
    assistant: They now show two decimals and a pound sign.
  - id: t5
    user: We will not charge those riders more. Just flag their rides for finance.
    tools:
    - name: flag_ride
      args:
        ride_id: RD-40817
        queue: refunds-eu2
        reason: undercharged, written off
      result: '{"flagged": true}'
    - name: flag_ride
      args:
        ride_id: RD-40933
        queue: refunds-eu2
        reason: undercharged, written off
      result: '{"flagged": true}'
    - name: flag_ride
      args:
        ride_id: RD-41262
        queue: refunds-eu2
        reason: undercharged, written off
      result: '{"flagged": true}'
    - name: flag_ride
      args:
        ride_id: RD-41590
        queue: refunds-eu2
        reason: undercharged, written off
      result: '{"flagged": true}'
    assistant: All four are flagged as written off. Member M5521 had two of them.
  - id: t6
    user: Add a line to the changelog, push it, and close the ticket.
    tools:
    - name: read
      args:
        path: docs/changes.md
      result: '# Changes


        ## Unreleased


        - Docks report a flat battery within a minute.'
    - name: edit
      args:
        path: docs/changes.md
        old: '## Unreleased'
        new: '## Unreleased


          - Rides of more than a day are charged for every day.'
      result: Edited.
    - name: shell
      args:
        command: git commit -am 'Charge for every day of a ride' && git push origin fix/overnight-fares
      result: 3 commits pushed.
    - name: close_ticket
      args:
        ticket: SUP-2291
      result: '{"closed": true}'
    assistant: It is pushed, and the ticket is closed.
