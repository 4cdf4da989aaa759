import json

import pytest
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel

from memlab.cli import main
from memlab.conversation.context import Note
from memlab.conversation.scenario import Probe, Scenario, Turn
from memlab.engine.engine import Engine
from memlab.importers import read_file
from memlab.lab import library
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.lab.probes import editing
from memlab.lab.probes.delivery import Evidence, delivery, sources_of
from memlab.lab.probes.result import state_of
from memlab.lab.results.caveats import caveats
from tests.helpers import played, priced, scenario_of, scripted, small_talk, totals_of

START = Probe(question="When did the reseller programme start?", answers=["July"])
SAID = [Evidence("t6.user", 5, ["Good point. We launched a reseller programme in July, with six partners."])]
SUMMARY, LATER = range(9), (12,)


@pytest.mark.parametrize(
    ("text", "turns", "delivered"),
    [
        ("Assistant: Q3 totalled $8.8M, with $3.0M in July.\nUser: The reseller programme is growing.", SUMMARY, False),
        ("User: We launched a reseller programme in July, with six partners.", SUMMARY, True),
        ("Six partners have been selling for the company since July.", SUMMARY, True),
        ("since: July", (5,), True),
        ("Assistant: As you said, the reseller programme began in July.", LATER, True),
        ("Assistant: The audit starts in July.", LATER, False),
        ("Assistant: Did the reseller programme start in July?", LATER, False),
        ("Assistant: The reseller programme did not start in July.", LATER, False),
        ("[3 July 2026] I like bar charts.", (5,), False),
        ("[3 August 2026] We started the reseller programme last month.", (5,), True),
        ("We started the reseller programme last month.", (5,), False),
    ],
)
def test_credit_needs_a_sentence_from_the_evidence_or_about_the_question(text, turns, delivered):
    assert delivery([Note(text, turns)], START, SAID).delivered == delivered


def test_without_named_evidence_a_chance_mention_earns_nothing():
    turns = [Turn(user="The audit is in July."), Turn(user="The reseller programme began in July.")]
    sources = sources_of(START, Scenario(sessions=[{"turns": turns}]), {})
    assert [delivery([Note(t.user, (n,))], START, sources).delivered for n, t in enumerate(turns)] == [False, True]


def test_a_later_turn_that_says_it_again_delivers_it():
    scenario = library.find("support-playbook")
    record = Run(scenario, ["window:turns=1"], Settings(answers=False)).execute()
    assert (record.results[0].probes[0].delivered, record.results[0].probes[0].evidence_recall) == (True, 0)


@pytest.mark.parametrize(
    ("lines", "conflicting"),
    [
        (["- The target is $40M", "- The target is $42M"], True),
        (["target: $40M", "User: The target is $42M."], True),
        (["User: The target is $42M.", "User: The target is $40M."], True),
        (["User: The target is $40M.", "User: The target is $42M."], False),
        (["[5 May 2026] The target is $42M.", "[2 May 2026] The target is $40M."], False),
        (["[2 May 2026] The target is $42M.", "[2 May 2026] The target is $40M."], True),
        (["target: $42M (before that: $40M)"], False),
        (["- The target was $40M at first", "- The target is $42M"], False),
    ],
)
def test_an_outdated_value_beside_the_right_one_is_shown(lines, conflicting):
    probe = Probe(question="What is the target?", answers="42M", stale="40M")
    found = delivery([Note(line, (1,)) for line in lines], probe, [Evidence("t2.user", 1, ["Make it $42M."])])
    assert (found.delivered, found.conflicting) == (True, conflicting)


def test_a_conflict_reaches_the_grid_and_the_caveats():
    turns = [{"user": "The target is $42M."}, {"user": "The target is $40M."}]
    probes = [{"question": "What is the target?", "answers": "42M", "stale": "40M"}]
    record = Run(Scenario(sessions=[{"turns": turns}], probes=probes), ["full"], Settings(answers=False)).execute()
    assert state_of(record.results[0].probes[0]) == "conflicting"
    assert any("outdated value" in note and "full (1)" in note for note in caveats(priced(record)))


def test_an_answer_that_was_never_said_is_a_warning_and_no_score(tmp_path, capsys):
    probes = [{"question": "Where do I live?", "answers": town} for town in ("Porto", "Portu")]
    probes += [{"question": "Where do I live?", "answers": "Oporto", "evidence": "t1"}]
    path = tmp_path / "typo.yaml"
    path.write_text(Scenario(sessions=[{"turns": [{"user": "I live in Porto."}]}], probes=probes).to_yaml())
    assert main(["run", str(path), "-s", "full", "--no-answers"]) == 0
    printed = capsys.readouterr()
    assert "2 of 2" in printed.out
    assert "not in the evidence of 1 probe (p3)" in printed.out
    assert "Not scored: probe p2. No turn before it says its answer" in printed.err


def test_a_date_that_was_said_as_tomorrow_is_scored_and_needs_its_day():
    sessions = [{"date": "2026-03-02", "turns": [{"user": "My piano exam is tomorrow."}]}]
    scenario = Scenario(sessions=sessions, probes=[{"question": "When is my piano exam?", "answers": "3 March"}])
    record = Run(scenario, ["full", "none"], Settings(answers=False), Engine()).execute()
    assert [result.probes[0].delivered for result in record.results] == [True, False]
    assert not editing.warnings(scenario)


def imported(tmp_path, record):
    (tmp_path / "bench.json").write_text(json.dumps([record]))
    return read_file(tmp_path / "bench.json").pick()


def test_locomo_has_lists_and_reasons(tmp_path):
    conversation = {"speaker_a": "A", "speaker_b": "B", "session_1": [{"speaker": "A", "dia_id": "D1:1", "text": "Hi"}]}
    qa = [{"question": "?", "answer": answer, "category": n} for n, answer in ((1, "tea, jam"), (3, "No; she left"))]
    probes = imported(tmp_path, {"conversation": conversation, "qa": qa}).probes
    assert [(p.answers, p.match) for p in probes] == [(("tea, jam",), "list"), (("No",), "words")]


@pytest.mark.parametrize(
    ("kind", "answer", "answered"),
    [
        ("temporal-reasoning", "7 days. 8 days (including the last day) is also acceptable.", "1 of 1"),
        ("temporal-reasoning", "6 days. 7 days (including the last day) is also acceptable.", "0 of 1"),
        ("single-session-preference", "The user would prefer short trips.", None),
    ],
)
def test_longmemeval_tells_the_model_the_date_and_takes_either_count(tmp_path, kind, answer, answered):
    def reply(messages, info):
        return ModelResponse([TextPart("8 days" if "Today is 30 May 2023." in info.instructions else "Who knows")])

    history = [[{"role": "user", "content": "I set off today.", "has_answer": True}]]
    asked = {
        "question": "How long?",
        "answer": answer,
        "question_type": kind,
        "question_date": "2023/05/30 (Tue) 23:40",
    }
    scenario = imported(tmp_path, asked | {"haystack_sessions": history})
    (total,) = totals_of(Run(scenario, ["full"], engine=Engine(model=FunctionModel(reply))).execute())
    assert (str(total.answered) if total.answered.total else None, total.delivered.hits) == (answered, 1)
    rows = editing.turn_rows(scenario), editing.probe_rows(scenario.probes)
    assert editing.from_rows(scenario, *rows, {}).probes == scenario.probes


def test_a_line_that_is_marked_as_outdated_is_no_conflict():
    probe = Probe(question="What is the target?", answers="42M", stale="40M")
    lines = ["- The target is $40M, says finance (may be outdated)", "- The target is $42M"]
    assert not delivery([Note(line, (1,)) for line in lines], probe, [Evidence("t2.user", 1, ["$42M."])]).conflicting


def test_a_forgotten_value_that_was_sent_is_the_memorys_fault():
    probes = [{"question": "What is my salary?", "answers": [], "stale": "47,300"}]
    scenario = scenario_of([("My salary is £47,300.", "Noted."), ("Forget that.", "Done.")], probes=probes)
    record = played(scenario, "full", "none", engine=scripted(lambda prompt: "You earn £47,300."))
    assert [result.probes[0].verdict for result in record.results] == ["still-sent", "invented"]
    assert played(scenario, "full").results[0].probes[0].verdict == "still-sent"


def test_a_restart_is_blamed_only_where_it_made_the_difference():
    first = [("My locker code is 4417.", "Noted."), *small_talk(2), ("My bike is a Kalkhoff.", "Noted.")]
    probes = [{"question": "My locker code?", "answers": "4417"}, {"question": "My bike?", "answers": "Kalkhoff"}]
    scenario = scenario_of(first, small_talk(2), probes=probes)
    causes = [[found.cause for found in result.probes] for result in played(scenario, "window:turns=4", "full").results]
    assert causes == [["not-stored", "lost-at-restart"], ["lost-at-restart"] * 2]
