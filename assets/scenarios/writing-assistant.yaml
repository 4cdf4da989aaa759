memlab: 1
title: Writing assistant
description: A bookseller shapes the voice of her newsletter, and comes back a month later.
instructions: You help the owner of a small bookshop write to her customers.
user_id: imogen
starting_point: writing-assistant
sessions:
  - date: 2026-04-06 14:00
    turns:
      - user: I need an opening for the April newsletter. The big news is that the poet Ada Lindqvist is reading here on the 23rd.
        assistant: Dear valued customers, we are thrilled to announce an exciting literary experience with Ada Lindqvist!
      - user: Oh dear. That sounds like a bank wrote it. I always want a warm, chatty voice, as if I were talking across the counter.
        assistant: Guess who's coming to read to us? Ada Lindqvist, on the 23rd, right between the poetry shelf and the radiator!
      - user: Much better. I love the bit about the radiator. Can you stop using exclamation marks, though?
        assistant: Of course. Guess who's coming to read to us? Ada Lindqvist, on the 23rd, between the poetry shelf and the radiator.
      - user: Now the tickets. They're £6.50, and we have 34 chairs.
        assistant: Tickets are £6.50 and there are 34 chairs, so come by the counter soon. Bring your favorite poem, too.
      - user: Favourite, with a u. Use British spelling in everything.
        assistant: Noted. Bring your favourite poem, too.
      - user: Write up the staff pick. It's The Salt Ledger, a mystery set in a lighthouse.
        assistant: >-
          A keeper vanishes and his logbook goes on being written. That is all we dare tell you about The Salt Ledger,
          except that two of us missed a bus because of it, and a third has started checking the stairs at night, and
          that it would suit anyone who likes fog, grudges and a last page that sends you back to the first.
      - user: People read these on the bus. Keep paragraphs under 60 words from now on.
        assistant: Will do. A keeper vanishes, and his logbook goes on being written. Two of us missed our stop because of it.
      - user: Put the closing day in capitals, just this once. We're shut on Easter Monday.
        assistant: We are CLOSED ON EASTER MONDAY, and back the morning after.
      - user: Good. Every newsletter should end with a book recommendation, so move the staff pick down.
        assistant: It now runs from the reading to the tickets and the closing day, and ends with The Salt Ledger.
      - user: I read it aloud to my sister, and it's still long. Actually, make it 40 words a paragraph.
        assistant: I've trimmed each paragraph to fit. The radiator survived.
      - user: Give me a subject line.
        assistant: How about "A poet by the radiator"?
      - user: That's the one. Thanks, I'll send it after we close.
        assistant: I hope every chair is taken.
  - date: 2026-05-04 15:30
    turns:
      - user: Time for the May newsletter. We're starting a Saturday story hour for children.
        assistant: Saturdays are about to get louder. Bring your small people for a story, and have a quiet browse yourself.
      - user: Lovely. Add that it begins at half past ten.
        assistant: We begin at half past ten, on the rug by the picture books.
probes:
  - {question: "What kind of voice do I want?", answers: [warm, chatty], evidence: [t2.user], kind: preference, after: t13}
  - {question: "What should you stop using?", answers: [exclamation marks], evidence: [t3.user], kind: preference, after: t13}
  - {question: "Which spelling should you use?", answers: [British], evidence: [t5.user], kind: preference, after: t13}
  - {question: "What should every newsletter end with?", answers: [book recommendation], evidence: [t9.user], kind: preference, after: t13}
  - question: How many words may a paragraph have?
    answers: ["40"]
    stale: ["60"]
    evidence: [t10.user]
    kind: changed value
    after: t13
  - {question: "What did tickets for the reading cost?", answers: ["6.50"], evidence: [t4.user], kind: one-time, after: t13}
  - {question: "When does the story hour begin?", answers: [half past ten], evidence: [t14.user], kind: recent fact}
