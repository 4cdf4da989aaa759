memlab: 1
title: Product support
description: A customer asks about plans, with follow-ups that need the turn before, and comes back a week later.
instructions: You are a support assistant for Nimbus Notes. Look facts up in the handbook, and use the calculator for sums.
user_id: priya
toolset: product-support
sessions:
  - date: 2026-04-06 14:00
    turns:
      - id: hello
        user: Hello there!
        assistant: Hello. What can I help you with?
      - id: intro
        user: I'm Priya, and I run a design studio called Fernhill in Leeds.
        assistant: Nice to meet you, Priya. Are you looking at a plan for the studio?
      - id: pro
        user: What does the Pro plan cost?
        tools:
          - {name: search_docs, args: {query: Pro plan price}, result: The Pro plan costs $12 per month. The Pro plan costs $120 per year when billed yearly.}
        assistant: Pro is $12 a month.
      - id: yearly
        user: and that for a year?
        assistant: $120 when billed yearly, which saves you two months.
      - id: team
        user: The Team plan for 5 users?
        tools:
          - {name: search_docs, args: {query: Team plan price per user}, result: The Team plan costs $20 per user per month. The Team plan costs $192 per user per year when billed yearly.}
          - {name: calculator, args: {expression: 20 * 5}, result: "100"}
        assistant: Five users on Team come to $100 a month.
      - id: eight
        user: And for 8 users?
        tools:
          - {name: calculator, args: {expression: 20 * 8}, result: "160"}
        assistant: Eight users would be $160 a month.
      - id: budget
        user: Our software budget is $150 a month, so eight would be too many.
        assistant: Seven users would fit, with a little to spare.
      - id: files
        user: How large can an uploaded file be?
        tools:
          - {name: search_docs, args: {query: largest upload}, result: An uploaded file can be up to 250 MB.}
        assistant: Up to 250 MB a file.
      - id: figma
        user: Our biggest files are Figma exports, so that should be enough.
        assistant: It should. They count towards the team's shared storage.
      - id: refund
        user: Can I get a refund if we don't like it?
        tools:
          - {name: search_docs, args: {query: refund policy}, result: You can get a full refund within 30 days of a purchase. A refund reaches your card in 5 to 10 business days.}
        assistant: Yes, in full, within 30 days of buying.
      - id: payment
        user: Which kinds of payment do you accept?
        tools:
          - {name: search_docs, args: {query: payment methods}, result: "We accept payment by credit card, PayPal and bank transfer."}
        assistant: Credit card, PayPal and bank transfer.
      - id: accountant
        user: Our accountant is Owen Pryce, and he prefers bank transfer.
        assistant: Then choose bank transfer at checkout, and give his address for the invoices.
      - id: sum
        user: What is 140 * 12?
        tools:
          - {name: calculator, args: {expression: 140 * 12}, result: "1680"}
        assistant: That is 1,680.
      - id: raise
        user: My partner has just agreed to more. Our software budget is now $200 a month.
        assistant: Then all eight users fit.
      - id: thanks
        user: Thanks a lot!
        assistant: You're welcome, Priya.
  - date: 2026-04-13 09:15
    turns:
      - id: back
        user: We signed up last week. Our order number is NN-58213.
        assistant: Welcome back. How is it going?
      - id: password
        user: How do I reset a password?
        tools:
          - {name: search_docs, args: {query: reset password}, result: "To reset a password, choose Forgot password on the sign-in page."}
        assistant: Choose Forgot password on the sign-in page.
      - id: trash
        user: How long do deleted notes stay in the trash?
        tools:
          - {name: search_docs, args: {query: deleted notes trash}, result: Deleted notes stay in the trash for 60 days.}
        assistant: For 60 days.
probes:
  - {question: "What does the Pro plan cost per year?", answers: ["$120"], evidence: [pro.tools], kind: tool result, after: pro}
  - {question: "What is our software budget?", answers: ["$150"], evidence: [budget.user], kind: recent, after: files}
  - {question: "What is the design studio called?", answers: [Fernhill], evidence: [intro.user], kind: early fact, after: thanks}
  - {question: "Who is our accountant?", answers: [Owen Pryce, Owen], evidence: [accountant.user], kind: recent, after: thanks}
  - {question: "What are our biggest files?", answers: [Figma], evidence: [figma.user], kind: early fact, after: thanks}
  - {question: "What is our software budget now?", answers: ["$200"], stale: ["$150"], evidence: [raise.user], kind: changed fact, after: thanks}
  - {question: "What is our order number?", answers: [NN-58213], evidence: [back.user], kind: recent}
  - {question: "In which city is the design studio?", answers: [Leeds], evidence: [intro.user], kind: next session}
  - {question: "Which kind of payment does our accountant prefer?", answers: [bank transfer], evidence: [accountant.user], kind: next session}
  - {question: "What is our VAT number?", answers: [], kind: never said}
