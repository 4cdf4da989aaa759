"""The account of a whole file: a reading is right, or it warns."""

import json

import pytest

from memlab.base.errors import MemlabError
from memlab.importers import langfuse, read_file
from memlab.importers.pipeline import detect
from tests.importers.helpers import HELLO, READABLE, SAMPLES, assistant, left_out, lines, read, user

FILES = [*(SAMPLES / name for name in READABLE), *sorted((SAMPLES / "reported").glob("*.json*"))]
LONG = HELLO * 200


def gist(imported):
    def bill(turn):
        return sum(request.usage.input for request in turn.requests if request.usage)

    turns = [turn for scenario in imported.scenarios for turn in scenario.turns]
    return [(t.user, t.assistant, [(call.name, call.result) for call in t.tools], bill(t)) for t in turns]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_without_its_own_reader_a_sample_is_read_rightly_or_warned_of_or_refused(path, monkeypatch):
    right = read_file(path)
    assert "Not understood" not in left_out(right)
    monkeypatch.setattr(detect, "EXPORTS", [])
    monkeypatch.setattr(detect, "LOGS", [])
    monkeypatch.setattr(langfuse, "is_traced", lambda record: False)
    try:
        general = read_file(path)
    except MemlabError as error:
        assert path.name in str(error)
    else:
        assert general.warnings or gist(general) == gist(right)


@pytest.mark.parametrize(
    ("message", "lost"),
    [
        (assistant("Done.", steps=[{"tool": "weigh", "args": {"hive": 2}}]), "1 tool call"),
        ({"role": "tool", "tool_call_id": "9", "content": "41"}, "1 tool result"),
        (assistant("Done.", tokenUsage={"promptTokens": 90, "completionTokens": 4}), "1 usage figure"),
        (assistant("Done.", report="The hives are all well. " * 30), "1 text in 'report'"),
    ],
)
def test_one_lost_call_result_bill_or_long_text_is_a_warning_however_long_the_rest(message, lost):
    (warning,) = read([user("Tell me of the bees. " * 2000), *LONG, message]).pick().warnings
    assert warning.endswith(f"Not understood: {lost}.")


def test_what_is_left_out_on_purpose_is_listed_and_no_loss():
    reply = assistant([{"type": "thinking", "thinking": "They want a greeting, I think."}, "Hi"])
    imported = read([HELLO[0], reply | {"metadata": {"note": "Checked by the night shift."}}])
    assert (imported.warnings, imported.used) == ([], {"messages": 1, "text": 1})
    assert "Reasoning blocks (1)" in left_out(imported) and "in 'metadata'" in left_out(imported)


@pytest.mark.parametrize(
    ("reply", "warning"),
    [
        ([assistant(json.dumps(HELLO[1]))], "A reply is the raw JSON of a message"),
        ([assistant(None, tool_calls=[{"id": "1", "verb": "weigh"}])], "A tool call has no name"),
        ([assistant("One.\n\nTwo.")] * 2, "A reply comes twice"),
    ],
)
def test_a_reading_that_looks_wrong_warns(reply, warning):
    assert read([HELLO[0], *reply]).warnings[0].startswith(warning)


def test_a_reply_that_is_data_in_json_is_no_sign_of_a_misreading():
    assert read([HELLO[0], assistant('{"hives": 4}')]).warnings == []


def test_a_reply_that_one_record_loses_is_not_made_good_by_another_conversation():
    first = {"messages": HELLO[:1], "response": "Hi"}
    odd = {"messages": [*HELLO, user("When do you close?")], "gave": "At nine on weekdays."}
    last = {"messages": [*odd["messages"], assistant(odd["gave"]), user("Thanks")], "response": "Any time!"}
    assert "1 text in 'gave'" in read(lines([first, odd, last])).warnings[0]
