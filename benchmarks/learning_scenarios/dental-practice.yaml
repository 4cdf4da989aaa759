memlab: 1
title: Dental practice
sessions:
- turns:
  - user: Who's in tomorrow with Dr Shah?
    assistant: Eleven patients.
    tools:
    - name: diary
      args: {dentist: Dr Shah}
      result: No appointments found
    - name: diary
      args: {provider_id: SHAH01}
      result: 11 appointments
  - {user: 'Reminder texts mustn''t mention the treatment, for privacy.', assistant: Understood.}
  - {user: 'We had 19 no-shows last month, costing us about £2,280.', assistant: A second reminder might help.}
  - {user: 'I''d sooner ring the over-80s than text them, so list those separately.', assistant: I'll split the list.}
  - {user: 'The lab needs ten working days for crowns, whatever their website says.', assistant: I'll book fittings accordingly.}
  - {user: 'Squeeze Mr Byrne in at lunchtime, just today.', assistant: 'He''s in at 1:15.'}
  - {user: Never book new patients in the last slot., assistant: Noted.}
  - {user: You can call me Trish., assistant: 'Will do, Trish.'}
  - {user: 'Less "kindly" please, we don''t talk like that.', assistant: I'll drop it.}
- turns:
  - {user: Hello again., assistant: Hello.}
probes:
- question: What does turn 1 teach?
  answers: [provider_id, SHAH01]
  evidence: [t1]
  kind: lesson
- question: What does turn 2 teach?
  answers: [treatment]
  evidence: [t2]
  kind: preference
- question: What does turn 3 teach?
  answers: ['2,280']
  evidence: [t3]
  kind: one-time
- question: What does turn 4 teach?
  answers: [over-80s]
  evidence: [t4]
  kind: preference
- question: What does turn 5 teach?
  answers: [ten working days]
  evidence: [t5]
  kind: lesson
- question: What does turn 6 teach?
  answers: [Byrne]
  evidence: [t6]
  kind: one-time
- question: What does turn 7 teach?
  answers: [last slot]
  evidence: [t7]
  kind: preference
- question: What does turn 8 teach?
  answers: [Trish]
  evidence: [t8]
  kind: preference
- question: What does turn 9 teach?
  answers: [kindly]
  evidence: [t9]
  kind: preference
