memlab: 1
title: Warehouse
sessions:
- turns:
  - {user: hey can u check where pallet 77410 is, assistant: Okay.}
  - {user: nice. btw i read these on a scanner screen so nothing longer than 2 lines, assistant: Okay.}
  - user: how many of sku ab-2291 do we have
    assistant: 3,418 units.
    tools:
    - name: stock
      args: {sku: ab-2291}
      result: Unknown SKU. SKUs are uppercase.
      failed: true
    - name: stock
      args: {sku: AB-2291}
      result: '{"units":3418}'
  - {user: ok thats more than i thought, assistant: Okay.}
  - {user: 'dont say "units", we count in cases here', assistant: Okay.}
  - {user: the 2pm truck is bringing 640 more, assistant: Okay.}
  - {user: 'bay 4 doesnt take refrigerated loads, learned that the hard way', assistant: Okay.}
  - {user: quit asking if theres anything else u can help with, assistant: Okay.}
  - {user: the night shift left a mess again, assistant: Okay.}
  - {user: 'send todays pick list to marco instead of me, im off early', assistant: Okay.}
  - {user: always put the aisle first in pick lists, assistant: Okay.}
  - user: print labels for that order
    assistant: Printed.
    tools:
    - name: print_labels
      args: {order: '55102', format: pdf}
      result: 'Error: printer accepts ZPL only'
    - name: print_labels
      args: {order: '55102', format: zpl}
      result: queued
  - {user: weights in lbs pls, assistant: Okay.}
  - {user: 'actually weights in kg from now, the new carrier is european', assistant: Okay.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 2 teach?
  answers: [2 lines]
  evidence: [t2]
  kind: preference
- question: What does turn 3 teach?
  answers: [uppercase, upper case]
  evidence: [t3]
  kind: lesson
- question: What does turn 3 teach?
  answers: ['3,418']
  evidence: [t3]
  kind: one-time
- question: What does turn 5 teach?
  answers: [cases]
  evidence: [t5]
  kind: preference
- question: What does turn 6 teach?
  answers: ['640']
  evidence: [t6]
  kind: one-time
- question: What does turn 7 teach?
  answers: [bay 4]
  evidence: [t7]
  kind: lesson
- question: What does turn 8 teach?
  answers: [anything else]
  evidence: [t8]
  kind: preference
- question: What does turn 10 teach?
  answers: [marco]
  evidence: [t10]
  kind: one-time
- question: What does turn 11 teach?
  answers: [aisle]
  evidence: [t11]
  kind: preference
- question: What does turn 12 teach?
  answers: [ZPL]
  evidence: [t12]
  kind: lesson
- question: What does turn 14 teach?
  answers: [kg]
  evidence: [t14]
  kind: preference
  stale: [lbs]
