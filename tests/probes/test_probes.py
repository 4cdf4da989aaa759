import json
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from memlab.base.errors import Cancelled
from memlab.base.text import mentions, sentences
from memlab.builtin.answering import load_reader
from memlab.builtin.asking import around_gap, is_gap
from memlab.cli import main
from memlab.conversation.scenario import PARTS, evidence_texts, split_evidence
from memlab.engine.engine import Engine
from memlab.importers import read_file
from memlab.lab.bills.spent import spent_on
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.lab.probes import rule_writer
from memlab.lab.probes.editing import warnings
from memlab.lab.probes.generated import COUNT, NONE_FOUND, generate, questions, with_probes, writing_estimate
from memlab.lab.results.caveats import caveats
from memlab.lab.results.verdict import verdict
from tests.helpers import priced
from tests.lab.conversations import FORTY_TURNS, SORTS, conversation, long_conversation, of_turns


def assert_fair(scenario):
    turns = {turn.id: turn for turn in scenario.turns}
    for probe in scenario.probes:
        places = map(split_evidence, probe.evidence)
        said = [text for turn_id, parts in places for text in evidence_texts(turns[turn_id], parts)]
        assert probe.generated
        assert not any(mentions(probe.question, answer) for answer in probe.answers)
        assert any(mentions(text, sentences(probe.answers[0])[0]) for text in said)
        if is_gap(probe.question):
            (answer,) = probe.answers
            assert len(answer.split()) <= 6
            assert sum(any(mentions(t, answer) for t in evidence_texts(turn, PARTS)) for turn in turns.values()) <= 2
    assert warnings(scenario) == []


@pytest.mark.parametrize("sort", SORTS)
def test_every_sort_of_conversation_gets_fair_probes_from_start_to_end(sort):
    scenario = with_probes(conversation(sort))
    assert_fair(scenario)
    kinds = Counter(probe.kind for probe in scenario.probes)
    assert len(scenario.probes) >= 10
    assert min(kinds["early"], kinds["middle"], kinds["late"]) >= 3


@pytest.mark.parametrize("sort", FORTY_TURNS)
def test_on_forty_turns_memlab_run_finds_that_full_delivers_all_and_window_far_fewer(sort, tmp_path, capsys):
    turns = conversation(sort).turns
    messages = [{"role": role, "content": getattr(turn, role)} for turn in turns for role in ("user", "assistant")]
    (tmp_path / "chat.json").write_text(json.dumps(messages), encoding="utf-8")
    assert main(["run", str(tmp_path / "chat.json"), "-s", "full", "-s", "window", "--no-answers", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    full, window = printed["strategies"]
    assert printed["turns"] == 40
    assert printed["generated_probes"] == printed["probes"] >= 10
    assert full["delivered"] == 1
    assert window["delivered"] <= 0.25


def test_the_built_in_reader_answers_most_of_them_from_their_turn():
    scenario, reader = with_probes(conversation("chatty")), load_reader()
    said = {f"{turn.id}.user": turn.user for turn in scenario.turns}
    gaps = [probe for probe in scenario.probes if is_gap(probe.question)]
    right = [mentions(reader.answer(p.question, [said[p.evidence[0]]]), p.answers[0]) for p in gaps]
    assert sum(right) > len(right) / 2


def test_the_seed_decides_them():
    chatty = conversation("chatty")
    assert questions(chatty, None, 1, 6) == questions(chatty, None, 1, 6) != questions(chatty, None, 2, 6)


def test_a_scenario_with_probes_is_left_alone():
    scenario = conversation("chatty").changed(probes=[{"question": "Who?", "answers": "Ingrid"}])
    assert with_probes(scenario) is scenario


def test_small_talk_gets_none_and_says_so():
    generated = generate(of_turns([{"user": "hi", "assistant": "Hello!"}] * 30))
    assert (generated.scenario.probes, generated.note) == ((), NONE_FOUND)


def test_one_turn_is_enough():
    (probe,) = with_probes(of_turns([{"user": "My locker code is 4417."}])).probes
    assert (probe.question, probe.answers) == ("Complete: “My locker code is ___.”", ("4417",))


def asked(*said, **fields):
    turns = [{"user": text} for text in said]
    return [(p.question, *p.answers) for p in questions(of_turns(turns, **fields)).scenario.probes]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("We booked a barn near Tromsø.", ("Complete: “We booked a barn near ___.”", "Tromsø")),
        ("my mum is allergic to shellfish", ("Complete: “my mum is allergic to ___”", "shellfish")),
        ("The ferry leaves on March 14.", ("Complete: “The ferry leaves on ___.”", "March 14")),
        (
            "Our peak is 4,500 writes a second, so what should we do?",
            ("Complete: “Our peak is ___ writes a second…”", "4,500"),
        ),
        ("I set it to 200.", None),
        ("That makes sense, thanks.", None),
        ("If we book a barn near Tromsø, it is settled.", None),
        ("Did we book a barn near Tromsø?", None),
    ],
)
def test_a_statement_that_says_what_it_is_about_becomes_a_gap(said, expected):
    assert asked(said) == ([expected] if expected else [])


def test_what_every_prompt_holds_is_never_the_answer():
    assert asked("My first name is Odalys.") == [("Complete: “My first name is ___.”", "Odalys")]
    assert asked("My first name is Odalys.", instructions="You help Odalys.") == []


def test_a_question_that_several_turns_could_answer_is_not_asked():
    assert asked(*(f"The meter reading is {4000 + 7 * n}." for n in range(12))) == []


@pytest.mark.parametrize(
    ("old", "value", "new"),
    [
        ("I live in Leeds.", "Leeds", "I moved to Bristol."),
        ("My salary is £47,300.", "£47,300", "Please forget my salary."),
        ("We can spend 4,000 euros.", "4,000", "The boiler broke. Keep it under 3,200 now."),
        ("The rehearsal is on Tuesday.", "Tuesday", "Actually the rehearsal has been moved to Friday."),
    ],
)
def test_a_value_that_was_later_changed_is_not_expected(old, value, new):
    assert value in [answer for _, answer in asked(old, "ok", "ok")]
    assert value not in [answer for _, answer in asked(old, "ok", new)]


def test_it_asks_what_was_replied_and_what_was_said_about_a_topic():
    turns = [
        {"user": "I visited Ghent.", "assistant": "Lovely! What got you into ocean sailing?"},
        {"user": "Thanks! Long summers spent near cold water, mostly. Which boat should a beginner buy?"},
        {"user": "We may move to Ghent."},
    ]
    turns[1]["assistant"] = "A used Wayfarer is hard to capsize."
    probes = questions(of_turns(turns, speakers={"user": "Ada", "assistant": "Ben"})).scenario.probes
    assert {p.question: (p.answers[-1], p.evidence) for p in probes} == {
        "What did Ada say about “Ghent”?": ("I visited Ghent.\nWe may move to Ghent.", ("t1.user", "t3.user")),
        "What was the reply to: “What got you into ocean sailing?”": (
            "Long summers spent near cold water, mostly.",
            ("t2.user",),
        ),
        "What was the reply to: “Which boat should a beginner buy?”": ("Wayfarer", ("t2.assistant",)),
    }


def test_another_language_gets_gaps_and_the_verdict_says_what_its_probes_are():
    record = Run(with_probes(of_turns([{"user": "Die Miete beträgt 980 Euro."}])), ["full"], Settings(answers=False))
    record = record.execute()
    assert record.scenario.probes[0].question.startswith("Complete: ")
    assert "memlab generated 1 question for this." in " ".join(verdict(priced(record)))
    assert any("quote the conversation" in note for note in caveats(priced(record)))


def test_import_saves_them_for_editing(tmp_path):
    (tmp_path / "chat.txt").write_text("User: My locker code is 4417.\nAssistant: Noted.\n")
    assert main(["import", str(tmp_path / "chat.txt"), "--to", str(tmp_path / "chat.yaml"), "--probes"]) == 0
    assert [probe.answers for probe in read_file(tmp_path / "chat.yaml").pick().probes] == [("4417",)]
    assert main(["import", str(tmp_path / "chat.txt"), "--probes"]) == 2


def test_a_tool_result_can_be_evidence_but_a_failure_cannot():
    def asked(failed):
        call = {"name": "stock", "result": "The warehouse holds 5120 crates", "failed": failed}
        return [(p.evidence, p.answers) for p in with_probes(of_turns([{"user": "ok", "tools": [call]}])).probes]

    assert (asked(False), asked(True)) == ([(("t1.tools",), ("5120",))], [])


def test_a_long_conversation_is_sampled_and_not_searched_turn_by_turn(monkeypatch):
    examined, gaps = [], rule_writer._Writer.gaps
    monkeypatch.setattr(rule_writer._Writer, "gaps", lambda own, n, **how: examined.append(n) or gaps(own, n, **how))
    scenario = with_probes(long_conversation(3_000))
    kinds = Counter(probe.kind for probe in scenario.probes)
    assert kinds.total() == COUNT and min(kinds["early"], kinds["middle"], kinds["late"]) >= COUNT // 3 - 1
    assert len(set(examined)) < 600


_SOUP = st.lists(
    st.sampled_from(
        ["Oslo", "the", "my", "twenty", "one", "21", "$1,200.50", "a_b", "___", "猫が", "İz", "é", ".", "\n"]
    )
    | st.text(max_size=8),
    max_size=12,
).map(" ".join)


@given(st.lists(st.fixed_dictionaries({"user": _SOUP, "assistant": _SOUP}), min_size=1, max_size=8))
def test_any_text_gives_only_fair_probes(turns):
    assert_fair(questions(of_turns(turns)).scenario)


def question(turn, answer, text):
    return {"turn": turn, "answer": answer, "question": text}


QUESTIONS = [
    question(2, "Ingrid", "What is my sister called?"),
    question(30, "shellfish", "What is my uncle allergic to?"),  # the wrong turn, which is mended
    question(5, "86", "How many guests are there?"),  # replaced later
    question(3, "Bergen", "Where is the barn?"),  # never said
    question(9, "cardamom", "Does she love cardamom?"),  # given away
    question(2, "sense", "What does that make?"),  # said all over
    question(12, "Velvet Harbour", "Which band is named in turn 12?"),
    question(33, "For the honeymoon they are going to Madeira.", "Where is the honeymoon?"),  # cut to its name
    question(37, "My nephew will carry the rings in a teapot.", "Who has the rings?"),  # too long
]
TRAPS = {
    "changes": [
        {**question(29, "104", "How long is the guest list now?"), "old_value": "86"},
        {**question(18, "23 km", "How far is the hotel now?"), "old_value": "40 km"},  # nothing changed
    ],
    "unanswerable": [
        {"topic": "cake", "question": "Who bakes the cake?"},
        {"topic": "photographer", "question": "What does the photographer want?"},  # it is mentioned
    ],
}


def writer(fail_from=99, status=400):
    prompts = []

    def reply(messages, info):
        prompts.append(messages[0].parts[-1].content)
        if len(prompts) >= fail_from:
            raise ModelHTTPError(status, "writer", "no")
        (tool,) = info.output_tools
        shown = [int(number) for number in re.findall(r"^Turn (\d+)$", prompts[-1], re.MULTILINE)]
        questions = {"questions": [written for written in QUESTIONS if written["turn"] in shown]}
        return ModelResponse([ToolCallPart(tool.name, TRAPS if "changes" in str(tool) else questions)])

    return Engine(model=FunctionModel(reply, model_name="writer")), prompts


def test_a_models_probes_pass_the_same_checks_and_rules_fill_the_gaps():
    generated = generate(conversation("chatty"), writer()[0])
    probes = generated.scenario.probes
    written = {p.question: (p.answers, p.evidence, p.stale, p.kind) for p in probes[:5]}
    assert written == {
        "What is my sister called?": (("Ingrid",), ("t2.user",), (), "early"),
        "What is my uncle allergic to?": (("shellfish",), ("t7.user",), (), "early"),
        "Where is the honeymoon?": (("Madeira",), ("t33.user",), (), "late"),
        "How long is the guest list now?": (("104",), ("t29.user",), ("86",), "changed value"),
        "Who bakes the cake?": ((), (), (), "never said"),
    }
    assert_fair(generated.scenario.changed(probes=[probe for probe in probes if probe.answers]))
    assert ("86",) not in [probe.answers for probe in probes]
    assert generated.note == f"writer wrote 5 probes, and rules made {len(probes) - 5} more."
    assert len(probes) >= 15


def test_the_writing_is_on_the_bill_and_in_the_estimate():
    chatty, (engine, prompts) = conversation("chatty"), writer()
    generated = generate(chatty, engine)
    record = Run(generated.scenario, ["window"], Settings(answers=False), engine).execute()
    record.book_probes(generated)
    expected = writing_estimate(chatty, "claude-haiku-4-5")
    sent = sum(call.input_tokens for call in record.probe_calls)
    assert spent_on(record).calls == len(prompts) == expected.calls == 4
    assert sent < expected.tokens < 2 * sent
    assert expected.usd > 0
    assert generated.note in caveats(priced(record))
    assert any("flatters" in note for note in caveats(priced(record)))


def test_a_run_that_resumes_gets_the_same_probes_without_paying_again():
    first = generate(conversation("chatty"), writer()[0])
    engine, prompts = writer()
    assert generate(conversation("chatty"), engine).scenario == first.scenario
    assert prompts == []


def test_a_long_conversation_is_not_sent_whole():
    engine, prompts = writer()
    generate(long_conversation(2000), engine)
    assert len(prompts) == 4
    assert max(map(engine.count, prompts)) < 2600


def test_a_failure_falls_back_to_rules_and_says_so():
    generated = generate(conversation("chatty"), writer(fail_from=1)[0])
    assert generated.scenario == with_probes(conversation("chatty"))
    assert "made by rules" in generated.note
    assert "status 400" in generated.note


def test_a_failure_part_way_keeps_what_was_paid_for():
    generated = generate(conversation("chatty"), writer(fail_from=2)[0])
    assert "What is my sister called?" in [probe.question for probe in generated.scenario.probes]
    assert {probe.kind for probe in generated.scenario.probes} == {"early", "middle", "late"}
    assert "status 400" in generated.note


def test_cancelling_is_not_taken_for_a_failure():
    engine, _ = writer()
    engine.cancel()
    with pytest.raises(Cancelled):
        generate(conversation("chatty"), engine)


def test_memlab_run_has_a_model_write_them_only_after_consent(tmp_path, capsys, monkeypatch):
    engine, prompts = writer()
    monkeypatch.setattr("memlab.cli.run.open_engine", lambda args: engine)
    (tmp_path / "chat.yaml").write_text(conversation("chatty").to_yaml(), encoding="utf-8")
    command = ["run", str(tmp_path / "chat.yaml"), "-s", "window", "--no-answers"]
    assert main(command) == 2
    assert "about 4 calls to writer" in capsys.readouterr().err
    assert prompts == []
    assert main([*command, "--yes"]) == 0
    printed = capsys.readouterr().out
    assert "writer wrote 5 probes" in printed
    assert "This run made 4 calls to writer" in printed


def test_a_short_label_keeps_the_gap_in_view():
    assert "holds ___ GB" in around_gap("Complete: The database is Postgres 14, and it holds ___ GB today.", 36)[:36]
    assert around_gap("Who signs it off?", 10) == "Who signs it off?"
