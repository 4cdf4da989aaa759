"""Files of no known format open rightly, or warn, or are refused with a way forward."""

import json
from datetime import datetime

import pytest

from memlab.cli import main
from tests.importers.helpers import HELLO, assistant, calls, lines, read, refusal, texts, user
from tests.importers.test_command import run

TURNS = [
    ("my locker is 48", "Noted: locker 48."),
    ("when does the gym close", "At nine, on weekdays."),
    ("thanks", "Any time!"),
]
SAID = [(side, text) for turn in TURNS for side, text in enumerate(turn)]


def rows(speaker, names, text="text", **more):
    return [{speaker: names[side], text: words} | more for side, words in SAID]


def timed(records, step=60):
    return [record | {"sent": f"2026-03-02T09:{n * step // 60:02}:00"} for n, record in enumerate(records)]


def sheet(header, names=("user", "bot"), delimiter=","):
    return header + "".join(f'{names[side]}{delimiter}"{text}"\r\n' for side, text in SAID)


LISTED = rows("role", ("user", "assistant"), "content")
SURE = {
    "each request with its reply": lines({"messages": LISTED[: 2 * n + 1], "reply": TURNS[n][1]} for n in range(3)),
    "requests with a window of the history": lines(
        {"messages": LISTED[max(2 * n - 2, 0) : 2 * n + 1], "response": TURNS[n][1]} for n in range(3)
    ),
    "an exchange repeated beside the list": {"prompt": TURNS[0][0], "response": TURNS[2][1], "messages": LISTED},
    "responses in strings": lines(
        {"messages": LISTED[: 2 * n + 1], "response": json.dumps({"choices": [{"message": LISTED[2 * n + 1]}]})}
        for n in range(3)
    ),
    "a traced graph": lines(
        {"input": {"messages": LISTED[:n]}, "output": {"messages": LISTED[: n + 1]}} for n in (1, 3, 5)
    ),
    "a transcript in a field": {"history": "\n".join(f"{('Human', 'AI')[s]}: {t}" for s, t in SAID)},
    "the system replies": rows("speaker", ("USER", "SYSTEM"), "utterance"),
    "some replies inside their messages": [*(user(one, answer=other) for one, other in TURNS[:2]), *LISTED[4:]],
    "thoughts as messages": [*LISTED[:5], assistant("Be polite.", type="thought"), LISTED[5]],
    "a streamed reply": [*LISTED[:5], *({"message": assistant(t), "done": False} for t in ("Any", " ti", "me", "!"))],
    "sorted keys": dict(sorted((f"turn_{n}", {"user": one, "bot": other}) for n, (one, other) in enumerate(TURNS, 9))),
    "MongoDB's times": [row | {"createdAt": {"$date": f"2026-03-02T09:0{n}Z"}} for n, row in enumerate(LISTED)][::-1],
    "Firestore's times": [row | {"createdAt": {"_seconds": 2e9 + n}} for n, row in enumerate(LISTED)][::-1],
    "a sheet sorted by role": "turn,role,text\n"
    + "".join(f'{n},{("user", "bot")[s]},"{turn[s]}"\n' for s in (1, 0) for n, turn in enumerate(TURNS)),
    "numbered questions": "".join(f"-- Turn {n} --\nQ{n}: {q}\nA{n}: {a}\n" for n, (q, a) in enumerate(TURNS)),
    "a numbered list": "".join(f"{n}. User: {one}\n   Bot: {other}\n" for n, (one, other) in enumerate(TURNS)),
    "a change of model": "".join(
        f"User: {one}\n{name}: {other}\n"
        for name, (one, other) in zip(("GPT-4", "Claude", "Llama 3"), TURNS, strict=True)
    ),
    "a log with other lines": "".join(
        f"2026-03-02 09:00:00 - INFO - {('User input', 'Bot response')[s]}: {t}\n"
        "2026-03-02 09:00:00 - INFO - HTTP Request: POST /chat\n"
        for s, t in SAID
    ),
    "capitalised keys": rows("Who", ("Me", "Bot"), "Said"),
    "a name as the role": rows("role", ("Dana", "assistant"), "content"),
    "a named bot": rows("sender", ("user", "Pip"), "message"),
    "a model's name": rows("from", ("Dana", "gpt-4o"), "msg"),
    "names in snake case": rows("speaker", ("user_agent", "ai_agent")),
    "a flag": rows("is_user", (True, False)),
    "the other flag": rows("isBot", (0, 1), "body"),
    "another language": rows("rolle", ("user", "assistant"), "inhalt"),
    "nested fields": [{"author": {"role": ("user", "bot")[side]}, "data": {"text": text}} for side, text in SAID],
    "tuples": [[("user", "assistant")[side], text] for side, text in SAID],
    "a key for each side": [{("user", "bot")[side]: text} for side, text in SAID],
    "q and a": {"name": "Gym", "log": [{"q": one, "a": other} for one, other in TURNS]},
    "answer first": lines({"bot_reply": other, "user_input": one, "model": "gpt-4o"} for one, other in TURNS),
    "a user's name beside both sides": [{"user": "dana", "message": one, "response": other} for one, other in TURNS],
    "a reply inside the message": [user(one, response=other) for one, other in TURNS],
    "numbered keys": {str(n): {"human": one, "ai": other} for n, (one, other) in enumerate(TURNS)},
    "two lists": {"questions": [one for one, _ in TURNS], "answers": [other for _, other in TURNS]},
    "pandas' columns": {
        "role": {n: ("user", "bot")[s] for n, (s, _) in enumerate(SAID)},
        "text": {n: t for n, (_, t) in enumerate(SAID)},
    },
    "pairs in a history": {"history": [list(turn) for turn in TURNS]},
    "sessions of turns": {"sessions": [{"turns": rows("speaker", ("user", "bot"))}]},
    "newest first": timed(rows("who", ("you", "ai")))[::-1],
    "newest first, a time for each exchange": timed(rows("who", ("you", "ai")), 30)[::-1],
    "exchanges, newest first": timed([{"prompt": one, "response": other} for one, other in TURNS])[::-1],
    "falling numbers": [(user, assistant)[side](text, id=n) for n, (side, text) in enumerate(SAID)][::-1],
    "written twice": [(user, assistant)[side](text, id=f"m{n}") for n, (side, text) in enumerate(SAID)] * 2,
    "exchanges under their times, newest first": {
        f"2026-03-02 09:0{n}": {"user": one, "bot": other} for n, (one, other) in [*enumerate(TURNS)][::-1]
    },
    "exchanges under names": {f"turn_{n}": {"input": one, "output": other} for n, (one, other) in enumerate(TURNS)},
    "lists under a header": [["speaker", "text"], *([("user", "bot")[side], text] for side, text in SAID)],
    "pairs under a header": [["question", "answer"], *map(list, TURNS)],
    "JSON in strings": [json.dumps(row) for row in rows("role", ("user", "assistant"), "content")],
    "whole responses": [
        {"prompt": one, "response": {"choices": [{"message": assistant(other)}]}} for one, other in TURNS
    ],
    "text in formatted pieces": {
        "messages": [
            {"from": ("Ann", "GymBot")[side], "text": [text[:4], {"type": "bold", "text": text[4:]}] if side else text}
            | {"pieces": [{"type": "plain", "text": piece} for piece in ([text[:4], text[4:]] if side else [text])]}
            for side, text in SAID
        ]
    },
    "the history, written again after each turn": lines(rows("role", ("user", "bot"))[:n] for n in (2, 4, 6)),
    "Chinese names": rows("角色", ("用户", "助手"), "内容"),
    "German sides, the answer first": [{"Antwort": other, "Frage": one} for one, other in TURNS],
    "a Markdown table": "| Who | Text |\n|---|---|\n" + "".join(f"| {('Me', 'Bot')[s]} | {t} |\n" for s, t in SAID),
    "CSV with falling numbers": "No.,Question,Answer\n"
    + "".join(f'{n},{one},"{other}"\n' for n, (one, other) in [*enumerate(TURNS)][::-1]),
    "Python's logging": "".join(f"2026-03-02 09:00:00,123 - INFO - {('User', 'Bot')[s]}: {t}\n" for s, t in SAID),
    "WhatsApp": "".join(f"14/03/2026, 09:00 - {('Ann', 'Meta AI')[s]}: {t}\n" for s, t in SAID),
    "WhatsApp on a phone": "".join(f"[14.03.26, 09:00:11] {('Ann', 'Meta AI')[s]}: {t}\n" for s, t in SAID),
    "a terminal's codes": "".join(
        f"\x1b[?25l\x1b]0;chat\x07\x1b[2K{('You', 'Bot')[s]}> \x1b[38:5:20m{t[:2]}\x1b(B\x1b[m{t[2:]}\n"
        for s, t in SAID
    ),
    "a Chinese transcript": "".join(f"{('用户', '助手')[side]}：{text}\n" for side, text in SAID),
    "YAML": "messages:\n" + "".join(f'- who: {("me", "bot")[side]}\n  says: "{text}"\n' for side, text in SAID),
    "CSV with a title": sheet("Gym chat,\r\n,\r\nSpeaker,Message\r\n"),
    "CSV with semicolons": sheet("sep=;\r\nRolle;Text\r\n", delimiter=";"),
    "CSV without a header": sheet(""),
    "pasted cells": sheet("role\ttext\r\n", delimiter="\t"),
    "CSV from pandas": ",Question,Answer\n" + "".join(f'{n},{one},"{other}"\n' for n, (one, other) in enumerate(TURNS)),
}
DOUBTFUL = {
    "each question beside its history": lines(
        {"history": LISTED[: 2 * n], "question": one, "answer": other} for n, (one, other) in enumerate(TURNS)
    ),
    "the last exchange beside pairs": {"history": [*map(list, TURNS[:2])], "query": "thanks", "response": "Any time!"},
    "prompts that repeat the history": [
        {
            "prompt": "".join(f"{('User', 'AI')[s]}: {t}\n" for s, t in SAID[: 2 * n + 1]) + "AI:",
            "response": TURNS[n][1],
        }
        for n in range(3)
    ],
    "retrieved documents": [
        {"question": one, "answer": other, "sources": [{"page": "A long page on the gym and its lockers."}] * 2}
        for one, other in TURNS
    ],
    "a key of its own for the reply": [{"role": ("user", "bot")[s], ("content", "answer")[s]: t} for s, t in SAID],
}


@pytest.mark.parametrize("shape", DOUBTFUL)
def test_shapes_that_are_not_read_whole_warn(shape):
    assert read(DOUBTFUL[shape], "chat").pick().warnings


@pytest.mark.parametrize("shape", SURE)
def test_shapes_that_leave_no_doubt(shape):
    imported = read(SURE[shape], "chat")
    assert (texts(imported), imported.warnings) == (TURNS, [])


@pytest.mark.parametrize(
    ("content", "warning", "layout"),
    [
        (rows("speaker", ("Dana", "Pip")), "so 'Dana', who speaks first", {"user": "dana"}),
        ("".join(f"{('Dana', 'Pip')[side]}: {text}\n" for side, text in SAID), "who speaks first", {"user": "Dana"}),
    ],
)
def test_a_guess_warns_until_it_is_confirmed(content, warning, layout):
    guessed, confirmed = read(content), read(content, **layout)
    assert texts(guessed) == texts(confirmed) == TURNS
    assert warning in " ".join(guessed.pick().warnings)
    assert not confirmed.warnings


@pytest.mark.parametrize(
    ("content", "layout"),
    [
        (rows("side", (0, 1)), {"user": "0", "speaker": "side", "text": "text"}),
        ([{"x": one, "y": other} for one, other in TURNS], {"sides": ("x", "y")}),
    ],
)
def test_fields_whose_names_say_nothing_are_asked_for(content, layout):
    assert "Choose the fields that hold the messages" in refusal(content)
    named = read(content, **layout)
    assert (texts(named), named.warnings) == (TURNS, [])


def test_a_list_that_may_run_backwards_warns_and_can_be_turned():
    backwards = rows("role", ("user", "assistant"), "content")[::-1]
    assert "may be newest first" in read(backwards).warnings[0]
    assert texts(read(backwards, newest_first=True)) == TURNS


@pytest.mark.parametrize("time", ["09:0{}", "02/03/2026 09:0{}"])
def test_times_that_are_no_dates_still_show_that_a_list_may_run_backwards(time):
    exchanges = [{"time": time.format(n), "q": one, "a": other} for n, (one, other) in enumerate(TURNS)]
    assert not read(exchanges).warnings
    assert "may be newest first" in read(exchanges[::-1]).warnings[0]
    turned = read(exchanges[::-1], newest_first=True)
    assert (texts(turned), turned.warnings) == (TURNS, [])


def test_text_that_was_passed_over_is_named():
    pasted = read(
        [{"instruction": one, "input": "a pasted page" * (one == "thanks"), "output": other} for one, other in TURNS]
    )
    assert "not sure" in pasted.warnings[0] and pasted.skipped == ["Other fields with text: 'input'."]
    unlabelled = read("<ann> my locker is 48, and I forget it each week\n" * 8 + "User: Hello\nBot: Hi", "a.txt")
    assert "could be read" in unlabelled.warnings[0]


def test_what_no_side_says_is_not_passed_off_as_a_message():
    noisy = read(
        [row for said in rows("type", ("user", "bot")) for row in (said, {"type": "debug", "text": "It ran."})]
    )
    assert texts(noisy) == TURNS and "'debug' (6)" in noisy.skipped[0]
    renamed = read("User: Hello\nAssistant: Hi\n" + "You: More\nBot: Yes\n" * 2, "a.txt")
    assert renamed.warnings[0].startswith("Lines that start with 'You' and 'Bot' were read as part of")


def test_a_user_who_says_yes_and_no_is_no_flag():
    turns = [("book it", "For Friday?"), ("yes", "With a locker?"), ("no", "It is booked.")]
    assert texts(read([{"user": one, "bot": other} for one, other in turns])) == turns


def test_home_made_tool_calls_are_read_or_count_as_lost():
    call = {"name": "find", "args": {"id": 4}}
    inline = [{"user": "Find my row.", "bot": "It is here.", "tool_calls": [call | {"result": "Row 4"}]}]
    events = [{"type": "user", "text": "Hello"}, {"type": "tool_call"} | call, {"type": "tool_result", "text": "Row 4"}]
    assert calls(read(inline)) == [("find", {"id": 4}, "Row 4", False, False)]
    assert read([*events, {"type": "assistant", "text": "Hi"}]).warnings
    assert "could be read" in read([HELLO[0], assistant("Hi", tools_used=[call | {"gave": "Row 4"}])]).warnings[0]


def test_sheets_of_transcripts_or_with_questions_for_headings():
    form = "Time,What did you ask?,What did the bot say?\n" + "".join(f'2026-03-02,{q},"{a}"\n' for q, a in TURNS)
    cells = "id,chat\n" + f'7,"{SURE["a transcript in a field"]["history"]}"\n' * 2
    assert texts(read(cells, "a.csv"), 2) == texts(read(form, "a.csv")) == TURNS


def test_only_sessions_that_overlap_are_conversations_of_their_own():
    assert texts(read([row | {"session_id": name} for row in LISTED for name in "ab"]), 2) == TURNS
    assert texts(read([row | {"session_id": name} for name in "ab" for row in LISTED])) == TURNS * 2


@pytest.mark.parametrize("first", ["Ana", "Me", "अनीता"])
def test_a_transcript_of_three_people_keeps_their_names(first):
    text = (
        f"{first}: I live in Porto.\nBen: I live in Graz.\nCy: I keep bees.\n{first}: Shall we meet?\nBen: On Friday."
    )
    assert texts(read(text, "a.txt")) == [
        ("I live in Porto.", "Ben said: “I live in Graz.”\n\nCy said: “I keep bees.”"),
        ("Shall we meet?", "Ben said: “On Friday.”"),
    ]


def test_bedrock_s_cited_and_guarded_texts_are_read():
    cited = {"citationsContent": {"content": [{"text": "Hi"}], "citations": []}}
    assert texts(read([user([{"guardContent": {"text": {"text": "Hello"}}}]), assistant([cited])])) == [("Hello", "Hi")]


@pytest.mark.parametrize(
    "content",
    [
        [{"sku": n, "category": "ab"[n % 2], "price": 1.5} for n in range(6)],
        "name,city,age\nAda Byron,New York,36\nAlan Turing,San Diego,41\nGrace Hopper,New York,85\n",
        "It rained all day, so we stayed in.\nThe next day, it did not.\nThen, we left.",
        {"dependencies": {"a": {"version": "1.0"}, "b": {"version": "2.0"}}, "keywords": ["web app", "chat bot"]},
    ],
)
def test_other_data_is_refused_with_a_shape_that_works(content):
    message = refusal(content, "data")
    assert texts(read(message.partition("This works: ")[2].partition(". So")[0])) == [("Hello", "Hi")]


def test_faults_of_a_sheet_and_of_the_flags_are_named():
    assert "line 3: it has 3 cells for 2 columns" in refusal("role,text\nuser,Hello\nbot,Well, hi\n", "a.csv")
    assert "quotation mark is not closed" in refusal('role,text\nuser,"Hello\nbot,Hi\n', "a.csv")
    assert "no field 'txt'. Choose from 'role', 'content'" in refusal(HELLO, text="txt")
    assert "'Bo' does not speak in chat.json. Choose from 'Dana', 'Pip'" in refusal(
        rows("who", ("Dana", "Pip")), user="Bo"
    )


def test_several_conversations_by_a_column_or_by_their_lists():
    by_column = [row | {"Chat ID": chat} for row in rows("who", ("me", "bot")) for chat in "ab"]
    for content in (by_column, {name: rows("who", ("me", "bot")) for name in ("monday", "friday")}):
        assert texts(read(content), 1) == texts(read(content), 2) == TURNS


@pytest.mark.parametrize(
    "content",
    [
        [
            user("I live in Truro.", name="Wenna"),
            assistant("Noted."),
            user("I live in Linz.", name="Bastian"),
            assistant("Fine."),
        ],
        [
            *(user("I live in Truro.", user_id="Wenna"), assistant("Noted.", user_id="Wenna")),
            *(user("I live in Linz.", user_id="Bastian"), assistant("Fine.", user_id="Bastian")),
        ],
        "name,text\nWenna,I live in Truro.\nBot,Noted.\nBastian,I live in Linz.\nBot,Fine.\n",
        "Wenna: I live in Truro.\nAssistant: Noted.\nBastian: I live in Linz.\nAssistant: Fine.",
    ],
)
def test_of_several_people_one_is_the_user_and_the_others_keep_their_names(content):
    guessed, chosen = read(content).pick(), read(content, user="Bastian").pick()
    assert "Several people speak: Wenna and Bastian. The memory is Wenna's" in guessed.warnings[0]
    assert (chosen.speakers.user, chosen.warnings) == ("Bastian", ())
    assert [turn.user for turn in chosen.turns] == ["Wenna said: “I live in Truro.”", "I live in Linz."]


@pytest.mark.parametrize(
    "lost",
    [
        {"role": "narrator", "content": "Later that day."},
        {"role": "assistant", "content": None, "body": "Later that day."},
        assistant([{"type": "new_kind", "words": "Later that day."}]),
        {"aside": "Later that day."},
    ],
)
@pytest.mark.parametrize("save", [json.dumps, lines])
def test_a_large_loss_is_a_warning_and_a_small_one_is_listed(lost, save):
    much, little = read(save([*HELLO, lost])), read(save([*HELLO * 50, lost]))
    assert much.pick().warnings[0].startswith("Only 66% of the messages and 31% of the text")
    assert little.warnings == [] and little.skipped[-1].startswith("Not understood: 1 text in")


def test_a_morning_east_of_greenwich_keeps_its_day():
    morning = "2026-04-07T09:30:00+12:00"
    for content in ([user("Hello", timestamp=morning)], f"sessions:\n- date: {morning}\n  turns: [user: Hello]"):
        assert read(content).pick().sessions[0].date == datetime(2026, 4, 7, 9, 30)


def test_a_reply_about_reasoning_tags_is_kept():
    for reply in (
        "Close it with `</think>` and go on.",
        "Like this:\n```\n</think>\n```",
        "Write <think>\na\n</think>\nfirst.",
    ):
        assert texts(read([HELLO[0], assistant(reply)])) == [("Hello", reply)]


def test_unquoted_yaml_that_is_cut_names_its_lines():
    typed = "sessions:\n- turns:\n  - user: My order is #4471\n    assistant: Fine  # a remark\n"
    typed += "    tools: {name: a, args: {n: [1,2]}}\n"
    first, second = read(typed + "probes:\n- question: How much?\n  answers: [$4,200]", "a.yaml").pick().warnings
    assert first.startswith("a.yaml, line 3: YAML takes '#4471' for a comment")
    assert second.startswith("a.yaml, line 8: YAML takes '$4,200' for several values")


def test_the_command_warns_shows_the_first_turns_and_takes_flags(tmp_path, capsys):
    (file := tmp_path / "mine.json").write_text(
        json.dumps([{"q": other, "a": other, "y": one} for one, other in TURNS])
    )
    run(file)
    printed = capsys.readouterr()
    assert "Warning: memlab is not sure" in printed.err
    assert "with --speaker and --text, --sides or --records." in printed.err
    assert "User: Noted: locker 48." in printed.out
    run(file, "--sides", "y", "a", "--json")
    printed = json.loads(capsys.readouterr().out)
    assert (printed["conversations"][0]["turns"][0]["user"], printed["warnings"]) == (TURNS[0][0], [])


def test_a_warning_reaches_the_verdict_the_figures_and_the_report(tmp_path, capsys):
    (file := tmp_path / "mine.json").write_text(json.dumps(rows("speaker", ("Dana", "Pip"))))
    command, warning = ["run", str(file), "-s", "full", "--no-answers"], "does not say who the user is"
    assert main([*command, "--json", "--out", str(tmp_path / "report.html")]) == 0
    printed = capsys.readouterr()
    assert warning in printed.err and warning in json.loads(printed.out)["warnings"][0]
    assert warning in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert main([*command, "--user", "Pip"]) == 0
    assert warning not in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    "dates",
    [("02/03/2026 09:00", "14/03/2026 09:00"), ("3/2/2026 9:00 AM", "3/14/2026 9:00 AM"), (46083.375, 46095.375)],
)
def test_a_column_shows_how_its_dates_are_read(dates):
    scenario = read("Date,Prompt,Reply\n" + "".join(f"{date},Hello,Hi\n" for date in dates), "a.csv").pick()
    assert [session.date for session in scenario.sessions] == [datetime(2026, 3, day, 9) for day in (2, 14)]
