memlab: 1
title: Podcast
sessions:
- turns:
  - {user: We're recording episode 88 tomorrow with a marine biologist., assistant: Okay.}
  - {user: 'Give me ten questions for her. And as a general thing, I never open with "tell us about yourself".', assistant: Okay.}
  - {user: 'Last episode got 12,907 downloads, our best yet.', assistant: Okay.}
  - {user: 'Show notes read better with timestamps, so let''s have those as standard.', assistant: Okay.}
  - user: Upload the audio.
    assistant: Uploaded.
    tools:
    - name: upload
      args: {file: ep88.wav}
      result: 415 Unsupported Media Type
      failed: true
    - name: convert
      args: {file: ep88.wav, to: mp3}
      result: ep88.mp3
    - name: upload
      args: {file: ep88.mp3}
      result: ok
  - {user: 'Great, the sponsor wants to hear it first.', assistant: Okay.}
  - {user: 'Please, for the love of god, retire the word "delve".', assistant: Okay.}
  - {user: Titles with colons in them aren't really our style., assistant: Okay.}
  - {user: 'What do you think of the intro music?', assistant: Okay.}
  - {user: 'The host''s RSS feed takes about an hour to update, so don''t panic if it isn''t there straight away.', assistant: Okay.}
  - {user: Swap the ad to the end for this episode., assistant: Okay.}
  - {user: I like the guest's name to come before the topic., assistant: Okay.}
  - {user: I think the second half drags a little., assistant: Okay.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 2 teach?
  answers: [tell us about yourself]
  evidence: [t2]
  kind: preference
- question: What does turn 3 teach?
  answers: ['12,907']
  evidence: [t3]
  kind: one-time
- question: What does turn 4 teach?
  answers: [timestamps]
  evidence: [t4]
  kind: preference
- question: What does turn 5 teach?
  answers: [mp3]
  evidence: [t5]
  kind: lesson
- question: What does turn 7 teach?
  answers: [delve]
  evidence: [t7]
  kind: preference
- question: What does turn 8 teach?
  answers: [colons]
  evidence: [t8]
  kind: preference
- question: What does turn 10 teach?
  answers: [an hour]
  evidence: [t10]
  kind: lesson
- question: What does turn 11 teach?
  answers: [ad to the end]
  evidence: [t11]
  kind: one-time
- question: What does turn 12 teach?
  answers: [name]
  evidence: [t12]
  kind: preference
