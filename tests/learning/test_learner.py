"""The self-improvement agent's rules, with a scripted model."""

import json
import threading

import pytest
from pydantic_ai.exceptions import ModelHTTPError

from memlab.agent.chat.learner import ChatLearner, last_failure
from memlab.base.errors import CallFailed
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.mental_model.learner import record_lesson
from tests.learning.helpers import EUROS, READ, Script, call, entries, model_with, taught, turn, typed, write

LESSON = "lessons_learned:\n  - Ids are lower case\n"
RETRIED = turn("Look up {AB}", call("find", "Use lower case", True, id="AB"), call("find", "Total 4,512.30", id="ab"))


def edits(*found):
    return json.dumps({"edits": [dict(zip(("section", "entry", "replaces"), edit, strict=False)) for edit in found]})


def test_it_reads_the_failures_and_writes_through_tools_that_take_no_path():
    model, script = model_with(), Script(READ, write(EUROS + LESSON), "I left out the total.")
    outcome = taught(model, RETRIED, upkeep=script.upkeep)
    assert entries(model) == ["Show amounts in euros", "Ids are lower case"]
    assert "Look up {AB}" in script.prompts[0] and "Tool error: Use lower case" in script.prompts[0]
    assert "Show amounts in euros" in script.prompts[1]
    arguments = {tool.name: list(tool.parameters_json_schema["properties"]) for tool in script.tools}
    assert arguments == {"read_memory_file": [], "write_memory_file": ["content"]}
    assert [made.role for made in script.upkeep.calls] == ["learn"] * 3
    assert outcome.changes[0].turns == (0,)


@pytest.mark.parametrize("replies", [[READ, "Nothing new."], [READ, write(EUROS), "Done."]])
def test_nothing_is_written_when_nothing_is_new(replies):
    model = model_with()
    assert not taught(model, "Hello", upkeep=Script(*replies).upkeep).changes
    assert len(model.file.read().ledger.versions) == 1


BAD_WRITES = [
    ("a: [", "not valid"),
    (EUROS + "  - The total was 4512.3\n", "one-time data"),
    (EUROS + "".join(f"  - rule {n}\n" for n in range(60)), "stay under 50"),
    (LESSON, "Keep every section"),
    (EUROS + "  - " + "word " * 200, "within 400 characters"),
    ("a: !!python/name:os.getcwd", "tags"),
]


@pytest.mark.parametrize(("bad", "told"), BAD_WRITES, ids=[told for _, told in BAD_WRITES])
def test_an_invalid_write_goes_back_once_and_the_file_stays(bad, told):
    model, script = model_with(), Script(READ, write(bad), write(bad), "never reached")
    with pytest.raises(CallFailed, match=told):
        taught(model, RETRIED, upkeep=script.upkeep)
    assert told in script.prompts[2] and script.replies == ["never reached"]
    assert model.file.read().text == EUROS


def test_a_mended_write_is_taken():
    model = model_with()
    taught(model, RETRIED, upkeep=Script(READ, write("a: ["), write(f"```yaml\n{EUROS}{LESSON}```"), "Done.").upkeep)
    assert entries(model, "lessons_learned") == ["Ids are lower case"]


def test_giving_up_after_an_invalid_write_is_a_failure_and_not_nothing_new():
    with pytest.raises(CallFailed, match="as it was"):
        taught(model_with(), RETRIED, upkeep=Script(READ, write("a: ["), "Sorry.").upkeep)


def test_a_contradiction_replaces_and_the_users_comments_and_order_stay():
    typed_by_hand = "# mine\nextra:\n    - Keep me\nuser_preferences:\n    - Show amounts in euros  # for now\n"
    model = model_with(typed_by_hand)
    rewritten = "user_preferences: [Show amounts in yen]\nextra: [Keep me]"
    taught(model, "Use yen from now on", upkeep=Script(READ, write(rewritten), "Done.").upkeep)
    assert model.file.read().text == typed_by_hand.replace("euros", "yen")


def test_an_edit_made_while_the_model_thinks_is_kept():
    model = model_with()

    def meanwhile():
        model.file.save(EUROS.replace("euros", "yen"), EUROS)
        return write(EUROS + LESSON)

    taught(model, RETRIED, upkeep=Script(READ, meanwhile, "Done.").upkeep)
    assert entries(model) == ["Show amounts in yen", "Ids are lower case"]


def test_the_model_cannot_take_back_the_users_edit():
    model = model_with()
    model.file.save(EUROS.replace("euros", "yen"), EUROS)
    taught(model, RETRIED, upkeep=Script(READ, write(EUROS), "Done.").upkeep)
    assert entries(model) == ["Show amounts in yen"]


def test_a_model_that_calls_no_tools_does_the_same_with_typed_output():
    change = edits(("user_preferences", "Show amounts in yen", "Show amounts in euros"))
    model, script = model_with(), Script("I cannot call tools.", "Nor here.", "Nor again.", change)
    taught(model, "Use yen from now on", upkeep=script.upkeep)
    assert entries(model) == ["Show amounts in yen"]


@pytest.mark.parametrize(
    "bad",
    [
        "not json",
        edits(("made_up", "x")),
        edits(("user_preferences", "user_preferences")),
        edits(("user_preferences", "x", "an entry that was never there")),
        edits(("lessons_learned", "The total is 4,512.30")),
    ],
)
def test_bad_typed_output_goes_back_once_and_the_file_stays(bad):
    model, script = model_with(), Script(bad, bad)
    script.engine.calls_tools = False
    with pytest.raises(CallFailed):
        taught(model, RETRIED, upkeep=script.upkeep)
    assert not script.replies and model.file.read().text == EUROS


def test_the_edited_prompt_is_the_one_sent():
    model, script = model_with(), Script(READ, "Nothing new.")
    model.configure(prompt="Keep only {haiku}.", max_lines=20)
    learner = ChatLearner("Mine", script.engine)
    learner.observe(turn("Hello"))
    learner.wait()
    assert script.instructions[0].startswith("Keep only {haiku}.") and "under 20 lines" in script.instructions[0]


def test_a_chat_does_not_wait_and_learns_after_its_cooldown():
    model, released = model_with(), threading.Event()
    script = Script(lambda: released.wait(20) and READ, write(EUROS + LESSON), "Done.", READ, "Nothing new.")
    model.configure(every=2)
    learner = ChatLearner("Mine", script.engine)
    learner.observe(RETRIED)
    learner.wait()
    assert not script.prompts
    learner.observe(turn("Second", position=1))
    learner.observe(turn("Third", position=2))
    assert entries(model) == ["Show amounts in euros"]
    released.set()
    learner.end_session()
    learner.wait()
    assert "Ids are lower case" in entries(model) and len(learner.calls) == 5
    assert "Third" in script.prompts[3] and "Second" not in script.prompts[3]
    logged = [json.loads(row) for row in model.log.tool_log.read_text(encoding="utf-8").splitlines()]
    assert [(row["arguments"], row["result"], row["error"]) for row in logged] == [
        ({"id": "AB"}, None, "Use lower case"),
        ({"id": "ab"}, "Total 4,512.30", None),
    ]


def test_a_failed_round_is_reported_and_its_turns_are_read_in_the_next():
    model_with()
    script = Script(READ, ModelHTTPError(418, "scripted"), READ, "Nothing new.")
    learner = ChatLearner("Mine", script.engine)
    learner.observe(turn("First"))
    learner.wait()
    assert last_failure("Mine").startswith("Learning failed.")
    learner.observe(turn("Second", position=1))
    learner.wait()
    assert "First" in script.prompts[-1] and not last_failure("Mine")


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("Dates should be written day first", "user_preferences"),
        ("The orders table stores amounts in cents", "lessons_learned"),
        ("SELECT region, SUM(total) FROM orders GROUP BY region", "useful_queries"),
    ],
)
def test_a_typed_lesson_is_filed_in_its_section(text, section):
    model = model_with("")
    record_lesson(model, text, upkeep_for(Engine()))
    assert entries(model, section) == [text] and model.file.read().ledger.versions[-1].author == "you"
    assert record_lesson(model, text, upkeep_for(Engine())) == []


def test_a_model_files_a_typed_correction_in_the_users_words():
    model, script = model_with(), Script(typed(section="user_preferences", replaces="Show amounts in euros"))
    record_lesson(model, "No, yen", script.upkeep)
    assert entries(model) == ["No, yen"]
