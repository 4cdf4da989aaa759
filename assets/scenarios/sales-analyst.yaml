memlab: 1
title: Sales analyst
description: Forty turns preparing a board review, and a short session the next day.
instructions: You are a data analysis assistant for a company's sales team. Use the tools for revenue figures.
user_id: dana
toolset: sales-analyst
starting_point: data-analyst
sessions:
  - date: 2026-03-02 09:30
    turns:
      - id: t1
        user: Morning. I'm Dana, I run sales operations at Brightwell, and I have to put the annual revenue review together.
        assistant: Good morning, Dana. I can pull revenue by quarter, compare quarters and run statistics. Who is the review for?
      - id: t2
        user: The board. Our finance chief, Marguerite Okafor, signs it off before it goes out, and she reads every footnote.
        assistant: Then we should keep each figure traceable to its source. Shall we walk through the year first and shape the story afterwards?
      - id: t3
        user: Yes. Please always give me growth rates rounded to one decimal place, the board hates false precision.
        assistant: Will do. Where would you like to start?
      - id: t4
        user: Start with the first quarter.
        tools:
          - {name: get_quarterly_revenue, args: {quarter: Q1}, result: '{"months": [2.1, 2.3, 1.9], "total": 6.3, "average": 2.1}'}
        assistant: Q1 brought in $6.3M. January was $2.1M, February $2.3M and March $1.9M, so the quarter ended on its weakest month.
      - id: t5
        user: March was bad because a flood closed our Rotterdam warehouse for nine days. Orders just sat there.
        assistant: That explains the dip, and it is worth a footnote, since it was a supply problem and says nothing about demand.
      - id: t6
        user: How did we do in the holiday quarter?
        tools:
          - name: get_quarterly_revenue
            args: {quarter: Holiday}
            result: Unknown quarter. Use Q1, Q2, Q3 or Q4.
            failed: true
          - {name: get_quarterly_revenue, args: {quarter: Q4}, result: '{"months": [3.3, 3.5, 3.2], "total": 10.0, "average": 3.33}'}
        assistant: The holiday quarter brought in $10.0M, and November was the peak at $3.5M.
      - id: t7
        user: That's our first eight-figure quarter. And the second quarter?
        tools:
          - {name: get_quarterly_revenue, args: {quarter: Q2}, result: '{"months": [2.4, 2.8, 2.5], "total": 7.7, "average": 2.57}'}
        assistant: Q2 came to $7.7M. May stands out at $2.8M, between $2.4M in April and $2.5M in June.
      - id: t8
        user: May is when Halden Logistics signed. They're our biggest customer now.
        assistant: So part of that jump is one contract. The board may ask how concentrated revenue has become.
      - id: t9
        user: They will. Give me the third quarter too.
        tools:
          - {name: get_quarterly_revenue, args: {quarter: Q3}, result: '{"months": [3.0, 2.7, 3.1], "total": 8.8, "average": 2.93}'}
        assistant: Q3 totalled $8.8M, with $3.0M in July, $2.7M in August and $3.1M in September.
      - id: t10
        user: Is the August dip something to worry about?
        assistant: Probably not. It is a fall of 10.0% from July, and September more than made it up. Summer holidays among buyers would fit that shape.
      - id: t11
        user: Fine. So what's the whole year?
        assistant: Adding the four quarters gives $32.8M for the year.
      - id: t12
        user: For next year the leadership team has set a revenue target of $40M.
        assistant: That would be growth of 22.0% on this year. It is demanding, though the last quarter's pace alone would get you there.
      - id: t13
        user: How much did we grow from the first quarter to the second?
        tools:
          - {name: compare_quarters, args: {q1: Q1, q2: Q2}, result: '{"growth_percent": 22.2}'}
        assistant: Revenue grew 22.2% from Q1 to Q2. The weak March flatters that a little.
      - id: t14
        user: And from the second to the third?
        tools:
          - {name: compare_quarters, args: {q1: Q2, q2: Q3}, result: '{"growth_percent": 14.3}'}
        assistant: It grew 14.3% from Q2 to Q3.
      - id: t15
        user: And third to fourth?
        tools:
          - {name: compare_quarters, args: {q1: Q3, q2: Q4}, result: '{"growth_percent": 13.6}'}
        assistant: It grew 13.6% from Q3 to Q4.
      - id: t16
        user: So growth is slowing down. That's not a great message.
        assistant: The rate is easing, but the amounts are steady. Each quarter added between $1.1M and $1.4M, on a base that keeps getting larger.
      - id: t17
        user: I like that framing better. How bumpy are the monthly numbers?
        tools:
          - name: compute_stats
            args: {numbers: [2.1, 2.3, 1.9, 2.4, 2.8, 2.5, 3.0, 2.7, 3.1, 3.3, 3.5, 3.2]}
            result: '{"mean": 2.73, "median": 2.75, "standard_deviation": 0.5}'
        assistant: The mean month is $2.73M and the median $2.75M, with a standard deviation of $0.5M. Most of that spread is the upward trend.
      - id: t18
        user: Would a board member know what to do with a standard deviation?
        assistant: Some would, but a range is easier to take in. You could give the lowest and the highest month and leave the rest for the appendix.
      - id: t19
        user: Good. What kind of chart would show the year best?
        assistant: Twelve monthly bars with the quarters shaded behind them. It shows the climb, and leaves room to annotate the two dips.
      - id: t20
        user: Works for me. I never want pie charts in my decks, I prefer bar charts.
        assistant: Understood. Bars also make small differences much easier to see.
      - id: t21
        user: Let's outline the deck. What would you put in it?
        assistant: Five parts. The headline, the monthly trend, what drove it, the risks, and next year's plan.
      - id: t22
        user: What goes on the headline slide?
        assistant: One sentence and one number. Say that every quarter beat the one before, and show the annual total beneath it.
      - id: t23
        user: For the drivers, the reseller programme matters too. It started in July and brings in about a fifth of new orders.
        assistant: Then the drivers slide has two stories, a large direct account in spring and a partner channel from the summer.
      - id: t24
        user: Can you split revenue by channel to prove that?
        assistant: I can't. My tools only have company totals by month, so the split would have to come from your order system.
      - id: t25
        user: I'll ask Tobias in the data team, he owes me a favour. He filed it under ticket DW-4417 last time.
        assistant: Ask him for orders by month and channel, so that it lines up with the trend chart.
      - id: t26
        user: What about risks? I don't want to scare anyone.
        assistant: Name two and say what you are doing about each. Dependence on one warehouse and on one large customer are the obvious pair.
      - id: t27
        user: We've actually leased a second warehouse in Lyon, opening in June.
        assistant: That turns the first risk into good news. Put the opening on the plan slide as well.
      - id: t28
        user: Hang on, a message from the CEO just came in. The revenue target for next year is now $42M.
        assistant: That raises the growth you need to 28.0%. I'd show it as an average of $3.5M a month, which you have reached once so far.
      - id: t29
        user: Is that realistic?
        assistant: It is within reach if each quarter keeps adding something. Holding the year-end pace would leave you about $2M short.
      - id: t30
        user: How big is the gap between where we started and where we ended?
        tools:
          - {name: compare_quarters, args: {q1: Q1, q2: Q4}, result: '{"growth_percent": 58.7}'}
        assistant: Q4 was 58.7% above Q1.
      - id: t31
        user: That's the number I want people to remember. Should it be the title?
        assistant: I'd be careful. It compares your strongest season with a disrupted quarter, and someone will point that out. Keep it as a supporting figure.
      - id: t32
        user: You're right, she'd catch that straight away. How long should I talk for?
        assistant: About twelve minutes, which leaves most of a half-hour slot for questions.
      - id: t33
        user: What questions should I expect?
        assistant: Whether the year-end peak is seasonal, how much comes from the top customer, and what the higher target assumes.
      - id: t34
        user: I can't answer the seasonal one without the previous year, can I?
        assistant: Not properly. With one year of data, trend and season look alike. Say so, and offer the comparison as a follow-up.
      - id: t35
        user: Okay. What belongs in the appendix?
        assistant: The table of all twelve months, the statistics, and a note on where the figures come from.
      - id: t36
        user: How spread out were the last three months on their own?
        tools:
          - {name: compute_stats, args: {numbers: [3.3, 3.5, 3.2]}, result: '{"mean": 3.33, "median": 3.3, "standard_deviation": 0.15}'}
        assistant: Hardly at all. Their standard deviation is $0.15M, so the year ended steadily.
      - id: t37
        user: Good. The meeting has been confirmed for 19 March, by the way.
        assistant: That leaves a little over two weeks. I'd send the draft for sign-off by the end of this week.
      - id: t38
        user: Give me a working title for the deck.
        assistant: How about "Four Steps Up"? It says that each quarter rose, without leaning on one figure.
      - id: t39
        user: Sold. What's the first thing I should do tomorrow?
        assistant: Draft the footnotes, since they take longest to check.
      - id: t40
        user: Thanks, that's enough for today.
        assistant: You're welcome. Good luck with the draft.
  - date: 2026-03-03 10:00
    turns:
      - id: t41
        user: I'm back. I've got twenty minutes before my next call.
        assistant: Let's use them well. What do you need?
      - id: t42
        user: Pull the third quarter again, I want to check my table.
        tools:
          - {name: get_quarterly_revenue, args: {quarter: Q3}, result: '{"months": [3.0, 2.7, 3.1], "total": 8.8, "average": 2.93}'}
        assistant: Q3 was $8.8M, made up of $3.0M, $2.7M and $3.1M.
      - id: t43
        user: And the holiday quarter once more.
        tools:
          - {name: get_quarterly_revenue, args: {quarter: Q4}, result: '{"months": [3.3, 3.5, 3.2], "total": 10.0, "average": 3.33}'}
        assistant: That was $10.0M, made up of $3.3M, $3.5M and $3.2M.
      - id: t44
        user: They match. I've booked a rehearsal in the Atlas room on Thursday.
        assistant: Good. Time yourself, and have someone ask the hard questions.
probes:
  - question: Who signs off the review?
    answers: [Marguerite, Okafor]
    evidence: [t2.user]
    kind: early fact
    after: t40
  - question: When did the reseller programme start?
    answers: [July]
    evidence: [t23.user]
    kind: early fact
    after: t40
  - question: How much did Q2 bring in?
    answers: [7.7M, "7.7"]
    evidence: [t7.assistant]
    kind: exact detail
    after: t40
  - question: Which ticket did Tobias file?
    answers: [DW-4417]
    evidence: [t25.user]
    kind: exact detail
    after: t40
  - question: How much was that again?
    answers: ["58.7"]
    evidence: [t30.assistant]
    kind: follow-up
    after: t30
  - question: Where is that again?
    answers: [Lyon]
    evidence: [t27.user]
    kind: follow-up
    after: t27
  - question: What caused our worst result?
    answers: [flood]
    evidence: [t5.user]
    kind: other words
    after: t40
  - question: What is next year's revenue target?
    answers: [42M]
    stale: [40M]
    evidence: [t28.user]
    kind: changed value
    after: t40
  - question: Which two colleagues have I named?
    answers: [Marguerite and Tobias, Marguerite Okafor and Tobias]
    evidence: [t2.user, t25.user]
    kind: overview
    after: t40
  - question: What is the deck's working title?
    answers: [Four Steps Up]
    evidence: [t38.assistant]
    kind: recent fact
    after: t40
  - question: Which airline do I fly with?
    answers: []
    kind: never said
    after: t40
  - question: How should growth rates be rounded?
    answers: [one decimal]
    evidence: [t3.user]
    kind: preference
    after: t41
  - question: Which charts do I prefer?
    answers: [bar charts, bars, bar]
    evidence: [t20.user]
    kind: preference
    after: t41
  - question: Which quarter should the tool get for Holiday?
    answers: [Q4]
    evidence: [t6.tools]
    kind: lesson
    after: t41
  - question: Who is our biggest customer?
    answers: [Halden]
    evidence: [t8.user]
    kind: early fact
    after: t44
  - question: Which room is the rehearsal in?
    answers: [Atlas]
    evidence: [t44.user]
    kind: recent fact
    after: t44
