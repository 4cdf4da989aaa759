from datetime import datetime

import pytest

from tests.importers.helpers import left_out, read, refusal, texts


@pytest.mark.parametrize(
    "text",
    [
        "user: Hello\nASSISTANT:Hi",
        "Human: Hello\n\nAI: Hi",
        "**User:** Hello\n\n---\n\n**Assistant**: Hi\n",
        "**User**\n\nHello\n\n**Assistant**\n\nHi",
        "## 🧑 User\nHello\n\n## 🤖 Assistant:\nHi",
        "You said:\nHello\nChatGPT said:\nHi",
        "[10:32] User: Hello\n[10:33] Assistant (gpt-4o): Hi",
        "[User]: Hello\n[Assistant]: Hi",
        "> User: Hello\n> Assistant: Hi",
        "- User: Hello\n- Assistant: Hi",
        "2026-03-02 09:30 – You\xa0said: Hello\n2026-03-02 09:31 – Assistant: Hi",
        "Q: Hello\nA: Hi",
        "User：Hello\nAssistant：Hi",
        "Dana: Hello\nAssistant: Hi",
        "```\nUser: Hello\nAssistant: Hi\n```",
        "    User: Hello\n    Assistant: Hi",
    ],
)
def test_ways_of_naming_the_speakers(text):
    assert texts(read(text, "chat.txt")) == [("Hello", "Hi")]


@pytest.mark.parametrize(
    "reply",
    [
        "Steps:\n1. Open it\n\nNote: slowly\nSystem: Windows\nModel: X2",
        "Try these.\nQ: Why?\nA: Because.\nQ: How?\nA: So.\nQ: When?\nA: Now.",
        "Like this:\n```yaml\nUser: root\nsessions:\n  - a\nmemlab: 1\n```\nThat is all.",
        "Claude: good at prose\nGemini: good at video",
        "```python\nprint('never closed')",
        "The roles are:\n- User: asks\n- Assistant: answers\n\n## User\nMore on that.",
        "Your config has:\n  user: root",
    ],
)
def test_lines_inside_a_message_are_not_speakers(reply):
    text = f"User: Hello\nAssistant: {reply}\nUser: Thanks\nAssistant: Welcome"
    assert texts(read(text, "chat.md")) == [("Hello", reply), ("Thanks", "Welcome")]


def test_title_system_prompt_and_dates():
    imported = read(
        "# Moving\nSaved from my phone\nSystem: Be brief.\n"
        "[2026-03-02 09:30] User: A\nAssistant: B\nUser (2026-03-05 10:00): C\n",
        "chat.txt",
    )
    scenario = imported.pick()
    assert (scenario.title, scenario.instructions) == ("Moving", "Be brief.")
    assert [session.date for session in scenario.sessions] == [datetime(2026, 3, 2, 9, 30), datetime(2026, 3, 5, 10)]
    assert "Lines before the first speaker (1)" in left_out(imported)


def test_a_first_message_with_no_known_label_counts_as_lost():
    assert "could be read" in read("<ann> My locker is 48.\nBot: Noted.\nUser: Thanks\nBot: Bye", "a.txt").warnings[0]


def test_two_people_become_the_speakers():
    text = (
        "Zoë: I moved to Bergen in May.\nAmir: How is the weather there?\nZoë: It rains daily.\nAmir: Buy a good coat."
    )
    scenario = read(text, "chat.txt").pick()
    assert (scenario.speakers.user, scenario.speakers.assistant, len(scenario.turns)) == ("Zoë", "Amir", 2)


@pytest.mark.parametrize(
    "text",
    [
        "Dear Sam,\nThe parcel came.\nPS: thanks",
        "name,role\nOdile,treasurer\n",
        "Name: Odile\nRole: treasurer\nName: Bram\nRole: secretary",
        "host: db.example.invalid\nuser: admin\nport: 5432\n",
        "user: admin\nmodel: large\nport: 5432\n",
        "[server]\nport = 80\n",
        "<html><body>Hello</body></html>",
    ],
)
def test_other_text_is_no_conversation(text):
    assert "notes.txt is not a conversation" in refusal(text, "notes.txt")
