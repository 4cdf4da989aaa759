# The guided tour. The first strategy of a step is the one that it is about, and KNOB is the value of its knob.
# No step states its result, which is computed from the run. A lesson must hold wherever the knob stands.
- title: No memory
  idea: A model remembers nothing between calls. Whatever it is to know must be sent again with every message.
  question: Six turns plan a birthday dinner. With no memory, how many questions about it can the agent answer?
  measure: share
  scenario: six-turns
  strategies: [none, "window:turns=KNOB", full]
  knob: {label: "Give the middle column its last few turns. How many does it need?", value: 2, least: 0, most: 6}
  lesson: Memory is only ever a choice of what to send again.

- title: Full history
  idea: The simplest memory sends every turn so far. You pay for each of them again, on every later turn.
  question: If a conversation gets twice as long, how many input tokens have you paid for in all?
  measure: growth
  strategies: [full, "window:turns=KNOB"]
  knob: {label: "Widen the window, and see a straight line bend.", value: 5, least: 1, most: 40}
  lesson: While each prompt grows in a line, their sum grows with the square.

- title: The window
  idea: Send only the last few turns, and the cost of a turn stops growing.
  question: After 40 turns, how many early facts and exact details does a window of five turns still hold?
  measure: share
  strategies: ["window:turns=KNOB", full]
  kinds: [early fact, exact detail]
  knob: {label: "How many turns must it keep to hold them all?", value: 5, least: 1, most: 40}
  lesson: A window goes by age alone, however much a fact matters.

- title: The summary
  idea: Fold older turns into a short summary. A real model would write it; the built-in one only picks sentences.
  question: How many early facts and exact details get through a summary of 250 tokens?
  measure: share
  strategies: ["summary:tokens=KNOB", window, full]
  kinds: [early fact, exact detail]
  knob: {label: "Let the summary grow, and watch what it costs.", value: 250, least: 50, most: 1000, step: 50}
  lesson: A summary must guess what will matter, and every fold is a call that you pay for.

- title: Retrieval
  idea: Store every exchange, and fetch the few that are nearest in meaning to the new message.
  question: Which kind of question will it miss most?
  measure: weakest-kind
  strategies: ["vector:keep=KNOB", window, full]
  kinds: [early fact, exact detail, follow-up]
  knob: {label: "Send the last turns as well.", value: 0, least: 0, most: 5}
  lesson: A follow-up gives a search little to go on, so it takes luck or the last turns.

- title: A restart
  idea: Overnight the program stops, and in the morning it starts again.
  question: The next day, how many questions about yesterday can full history answer?
  measure: share
  strategies: ["full:persist=KNOB", serialized, vector]
  next_day: true
  knob: {label: "Save its turns to disk.", value: false}
  lesson: Only what was saved survives, and all that is sent again is paid for again.

- title: The agent learns
  idea: A second agent reads each exchange, and writes preferences and lessons into the file in the sidebar.
  question: The next day, how many of yesterday's preferences and lessons does a window with that file still know?
  measure: share
  strategies: [mental-model, window]
  next_day: true
  kinds: [preference, lesson]
  knob: {label: "Move through the conversation, and watch the sidebar.", moves_turn: true, value: 44, least: 1, most: 44}
  lesson: A few lines carry what is worth keeping, and leave one-time figures behind.

- title: Edit its mind
  idea: What the agent has learnt is plain text, so you can read it and correct it.
  question: You change “bar charts” in the file to “line charts”, then ask which charts you prefer. What does it say?
  measure: edit
  strategies: [mental-model]
  replace: bar charts
  knob: {label: "Type another preference in its place, or edit any line in the sidebar.", value: line charts}
  lesson: The agent has only its notes to go by, whether they are right or wrong.

- title: A lesson at work
  idea: The revenue tool knows only Q1 to Q4. Here the agent, a set of rules that reads its prompt, really calls it.
  question: Today it tries “holiday”, fails, and retries. What does it do tomorrow, with the file in the sidebar?
  measure: calls
  strategies: [mental-model, window]
  says: What was revenue in the holiday quarter?
  knob: {label: "Ask something else tomorrow, such as the summer quarter.", value: "How did we do in the holiday quarter?"}
  lesson: Each failed call costs another request, and a lesson helps only where it applies.

- title: A tool loop
  idea: A coding agent calls tools many times in one turn, and every call sends all the results so far again.
  question: Old results are cleared at 1,200 tokens. How many of the values that it went on to use does it still have?
  measure: needs
  scenario: coding-agent
  strategies: ["clear:at=KNOB", "window:steps=true", full]
  knob: {label: "Clear later, and watch the cost.", value: 1200, least: 400, most: 4000, step: 200}
  lesson: What is cleared must be fetched again, which takes another request.
