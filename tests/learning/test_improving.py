import json
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest
from pydantic_ai.exceptions import ModelHTTPError

from memlab.agent.chat.learner import ChatLearner
from memlab.cli import main
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.mental_model import library
from memlab.mental_model.document import parse
from memlab.mental_model.improving import apply_proposals, propose
from memlab.mental_model.rendering import as_memory_md
from memlab.mental_model.sessions import MAX_TOOL_LOG_CHARACTERS, PastSession, shortened
from tests.learning.helpers import EUROS, Script, call, entries, model_with, taught, turn, typed

SEARCHED = turn("Find {a} }{ sofa", call("find", "[]", q="sofa"), call("find", "40 items", q="settee"))
NURSE = {"kind": "fact", "text": "Is a nurse", "evidence": "I'm a nurse", "confidence": 0.9}
FOUND = typed(user_facts=[NURSE], agent_learnings=[])
DOWN = ModelHTTPError(418, "scripted", "teapot")


def past(*turns):
    return PastSession("A session", [turn(said) if isinstance(said, str) else said for said in turns])


def proposed(*confidences):
    return typed(
        edits=[{"section": "user_facts", "entry": f"At {c}", "evidence": "", "confidence": c} for c in confidences]
    )


def test_stage_one_is_blind_to_the_memory_and_stage_two_gets_everything():
    model, script = model_with(), Script(FOUND, proposed(0.69, 0.7, 0.9))
    report = propose(model, [past(SEARCHED)], script.upkeep)
    first, second = script.prompts
    assert "Find {a} }{ sofa" in first and "euros" not in first + script.instructions[0]
    assert all(part in second for part in ("Is a nurse", '"q": "settee"', "Show amounts in euros"))
    assert len(report.proposals) == 3 and model.file.read().text == EUROS
    apply_proposals(model, report, report.confident(0.7))
    assert entries(model, "user_facts") == ["At 0.7", "At 0.9"]
    assert model.file.read().ledger.versions[-1].author == "improve"


def test_nothing_learned_and_everything_failed_never_look_alike():
    model, two = model_with(), [past("Hi"), past("Hi")]
    nothing = typed(user_facts=[], agent_learnings=[])

    def headline(*replies):
        script = Script(*replies)
        script.engine.calls_tools = True
        return propose(model, two, script.upkeep).headline

    assert headline(nothing, nothing) == "Read 2 sessions. Nothing new was learned."
    assert headline(DOWN, DOWN).startswith("Everything failed: 2 of 2") and "teapot" in headline(DOWN, DOWN)
    assert headline(DOWN, FOUND, proposed(1)).startswith("Read 1 session; 1 failed. 1 change proposed. The last error")
    assert "weighing them against the mental model failed" in headline(FOUND, FOUND, DOWN)


def test_the_log_is_raw_but_a_model_is_shown_at_most_its_limit_and_the_report_says_so():
    model, script = model_with(), Script(typed(user_facts=[], agent_learnings=[]))
    model.log.add("Long", turn("Dump it", call("dump", "x" * 90_000), call("dump", "No such table", True)))
    (session,) = model.log.sessions()
    assert len(session.exchanges[0].tools[0].result) == 90_000
    report = propose(model, [session], script.upkeep)
    assert script.prompts[0].count("x") <= MAX_TOOL_LOG_CHARACTERS and "No such table" in script.prompts[0]
    assert "Long: its tool log was cut from 90," in report.cuts[0]
    many, _ = shortened(past(*(turn("", call("f", "ok", n=n), position=n, assistant="") for n in range(2000))))
    assert 19_000 < sum(len(exchange.body) for exchange in many.exchanges) <= MAX_TOOL_LOG_CHARACTERS


def test_a_summary_loses_the_search_term_that_the_trace_shows():
    def proposals(from_summaries):
        session = past(SEARCHED, "I always want prices shown including delivery.")
        found = propose(model, [session], upkeep_for(Engine()), from_summaries).proposals
        return " ".join(proposal.change.entry.text for proposal in found)

    model = model_with()
    assert "settee" in proposals(False) and "settee" not in proposals(True)
    assert "including delivery" in proposals(True)


def test_later_sessions_win_and_edits_and_requests_to_forget_are_honoured():
    model = model_with()
    model.file.save(EUROS.replace("euros", "yen"), EUROS)
    said = ["Always show amounts in euros.", "Always answer in French.", "Never suggest shellfish.", "I live in Ghent."]
    sessions = [past(*said), past("From now on, answer in German.", "Forget what I said about shellfish.")]
    report = propose(model, sessions, upkeep_for(Engine()))
    assert [found.change.entry.text for found in report.confident(0.7)] == [
        "I live in Ghent",
        "From now on, answer in German",
    ]
    assert [(passed.text, passed.why) for passed in report.passed_over] == [
        ("Always answer in French", "A later statement gave it a new value"),
        ("Always show amounts in euros", "It would undo your edit"),
    ]


def test_a_correction_takes_the_place_of_its_statement_and_what_is_left_out_is_listed(tmp_path, capsys):
    chats = [str(Path(__file__).parents[1] / "samples" / "own-words" / name) for name in ("monday.txt", "thursday.txt")]
    assert main(["improve", *chats, "--export", str(tmp_path / "MEMORY.md"), "--json"]) == 0
    written = (tmp_path / "MEMORY.md").read_text(encoding="utf-8")
    assert "hull road" in written and "chicago" in written and "I live in halls" not in written
    left_out = [found["text"] for found in json.loads(capsys.readouterr().out)["left_out"]]
    assert {"I live in halls", "Use harvard for references", "My essay is due on the 14th"} <= set(left_out)


def test_a_statement_and_what_may_correct_it_are_one_proposal():
    model = model_with("")
    report = propose(model, [past("I work at Harrow Dental."), past("I work at Moss Cinema.")], upkeep_for(Engine()))
    (proposal,) = report.proposals
    apply_proposals(model, report, [proposal])
    assert "- I work at Harrow Dental (may be outdated)\n- I work at Moss Cinema\n" in model.memory_md()


def test_a_real_model_may_not_replace_an_entry_from_an_older_session():
    model = model_with("")
    taught(model, replace(turn("Always show amounts in yen."), when=datetime(2026, 1, 1)))
    edit = {"section": "user_preferences", "entry": "Always show amounts in euros", "evidence": "", "confidence": 1}
    for year, proposals in ((2025, 0), (2027, 1)):
        script = Script(FOUND, typed(edits=[edit | {"replaces": "Always show amounts in yen"}]))
        session = past(replace(turn("Always show amounts in euros."), when=datetime(year, 1, 1)))
        report = propose(model, [session], script.upkeep)
        assert (len(report.proposals), len(report.passed_over)) == (proposals, 1 - proposals)


def test_dated_sessions_are_read_oldest_first_also_beside_one_without_a_date():
    dated = [PastSession(str(year), [replace(turn("Hi"), when=datetime(year, 1, 1))]) for year in (2026, 2025)]
    report = propose(model_with(), [*dated, past("Hi")], upkeep_for(Engine()))
    assert [session.title for session in report.read] == ["2025", "2026", "A session"]


def test_coming_back_to_what_the_file_says_is_no_change():
    model = model_with("user_preferences:\n  - Always show amounts in euros\n")
    sessions = [past("From now on, show amounts in yen."), past("Always show amounts in euros.")]
    assert not propose(model, sessions, upkeep_for(Engine())).proposals


def test_it_can_run_by_itself_at_a_sessions_end():
    model = model_with()
    model.configure(improve_at_session_end=True)
    learner = ChatLearner("Mine", Engine())
    learner.observe(turn("I work as a midwife."))
    learner.wait()
    assert entries(model, "user_facts") == []
    learner.end_session()
    learner.wait()
    assert entries(model, "user_facts") == ["I work as a midwife"]


def test_memory_md_has_user_facts_and_agent_learnings():
    document = parse(EUROS + "lessons_learned:\n  - Avoid ![x](http://a) and <img>\n")
    assert as_memory_md(document, model_with().start) == (
        "# Memory\n\n## User Facts\n\n### User preferences\n\n- Show amounts in euros\n\n"
        "## Agent Learnings\n\n### Lessons learned\n\n- Avoid ![x\\](http\\://a) and \\<img>\n"
    )


def test_the_command_previews_then_writes_the_file_that_the_agent_reads(capsys, tmp_path, home):
    assert main(["improve", "support-playbook", "--dry-run"]) == 0
    assert "would apply" in capsys.readouterr().out and not (home / "mental-models").exists()
    assert main(["improve", "support-playbook", "--export", str(tmp_path / "MEMORY.md")]) == 0
    assert "wireless connection" in library.NamedModel(library.active_name()).file.read().text
    assert "first name" in (tmp_path / "MEMORY.md").read_text(encoding="utf-8")
    capsys.readouterr()
    assert main(["improve", "support-playbook", "--json"]) == 0
    assert "applied" not in [change["fate"] for change in json.loads(capsys.readouterr().out)["changes"]]


def test_the_command_reads_a_tool_log_even_one_cut_short(capsys):
    log = model_with().log
    log.add("One", SEARCHED)
    log.tool_log.write_bytes(log.tool_log.read_bytes() + b'\n{"memlab": 1, "sess\xc3')
    assert main(["improve", str(log.tool_log), "--into", "Other"]) == 0
    assert "settee" in library.NamedModel("Other").file.read().text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "no session"), (["missing.json"], "no file"), (["six-turns", "--confidence", "2"], "from 0 to 1")],
)
def test_the_command_refuses_plainly(capsys, arguments, cause):
    assert main(["improve", *arguments]) == 2
    assert cause in capsys.readouterr().err


def test_the_invalid_lines_of_a_tool_log_are_reported(tmp_path, capsys):
    model, path = model_with(), tmp_path / "tool_log.jsonl"
    model.log.add("One", SEARCHED)
    path.write_bytes(model.log.tool_log.read_bytes() + b'\n\n{"tool": "find"}\n{"memlab": 1, "sess')
    assert main(["improve", str(path), "--dry-run"]) == 0
    said = capsys.readouterr().out
    assert "tool_log.jsonl: 2 lines could not be read as a tool call, from line 4." in said and "settee" in said
