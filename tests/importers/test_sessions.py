"""One session is one conversation, however its agent files it."""

import pytest

from memlab.importers import read_file, read_uploads
from memlab.importers.pipeline import files
from tests.importers.agent_logs import text
from tests.importers.helpers import SAMPLES, assistant, billed, left_out, lines, read, texts, user, zipped
from tests.importers.test_agents import claude

REPORTED = SAMPLES / "reported"
PROJECT = REPORTED / "claude-code-project"


def test_a_claude_code_project_as_a_folder_a_zip_or_an_upload():
    members = {path.relative_to(PROJECT).as_posix(): path.read_bytes() for path in PROJECT.rglob("*.jsonl")}
    for imported in (read_file(PROJECT), read(zipped(members)), read_uploads(list(members.items()))):
        assert [said for said, _ in texts(imported)] == [
            "I run the Eastgate allotments.",
            "Plot 14 is vacant.",
            "Offer it to the next in line.",
        ]
        assert "Sessions of subagents (1)" in left_out(imported) and "Repeated records (4)" in left_out(imported)


def test_a_subagents_file_alone_is_read():
    assert texts(read_file(PROJECT / "s1/subagents/agent-b1.jsonl"))[0][1] == "It is in lists/waiting.csv."


def test_claude_codes_stream_leaves_out_the_subagent_and_bills_a_reply_once():
    scenario = read_file(REPORTED / "claude-code-stream.jsonl").pick()
    assert [[call.name for call in turn.tools] for turn in scenario.turns] == [["Task"]]
    assert (billed(scenario), scenario.warnings) == ([[9000, 9200]], ())


def test_what_is_typed_while_claude_code_works_is_a_turn():
    assert texts(read_file(REPORTED / "queued-message.jsonl"))[1] == ("Keep the old name as an alias.", "Alias kept.")

    def queue(operation, **more):
        return {"type": "queue-operation", "operation": operation, **more}

    start, reply = ({"message": message} for message in (user("Go."), assistant("Going.")))
    waited = [queue("enqueue", content="Later."), queue("dequeue"), {"message": user("Later.")}, reply]
    older = claude(start, reply, *waited, queue("enqueue", content="Now."), queue("remove"), reply)
    assert [said for said, _ in texts(read(older))] == ["Go.", "Later.", "Now."]


def test_a_mentioned_file_is_part_of_its_message_but_not_one_sent_again_after_a_summary():
    file = {"attachment": {"type": "file", "displayPath": "rota.md", "content": {"file": {"content": "Noor: Sunday"}}}}
    summary = {"message": user("The story so far."), "isCompactSummary": True}
    imported = read(claude({"message": user("Read @rota.md")}, file, {"message": assistant("Read.")}, summary, file))
    assert texts(imported) == [("Read @rota.md\n\nrota.md:\nNoor: Sunday", "Read.")]
    assert "The agent's own records (1)" in left_out(imported)


def test_a_log_is_not_titled_by_a_command():
    assert (
        read([user("/mode"), user("Mend the tide table."), assistant("Done.")]).pick().title == "Mend the tide table."
    )


def rollout(thread, first_ordinal, said, **meta):
    items = [{"type": "response_item", "payload": (user, assistant)[n % 2]([text(t)])} for n, t in enumerate(said)]
    entries = [{"type": "session_meta", "payload": {"id": thread} | meta}, *items]
    time = {"timestamp": f"2026-05-04T09:{first_ordinal:02}:00Z"}
    return lines(entry | time | {"ordinal": n} for n, entry in enumerate(entries, first_ordinal)).encode()


@pytest.mark.parametrize(
    ("thread", "parent_says", "conversations"),
    [("b", "12", ["1234"]), ("b", "1256", ["1256", "1234"]), ("a", "1256", ["1234"])],
    ids=["a fork at the end", "a fork half-way", "a revert"],
)
def test_a_codex_fork_gets_its_history_from_the_other_rollout(thread, parent_says, conversations):
    fork = rollout(thread, 3, "34", history_base={"thread_id": "a", "end_ordinal_exclusive": 3})
    members = {
        "04/rollout-a.jsonl.zst": files.zstd.compress(rollout("a", 0, parent_says)),
        "05/rollout-b.jsonl": fork,
        "05/rollout-c.jsonl": rollout("c", 9, "78", source={"subagent": "review"}),
    }
    imported = read(zipped(members))
    assert ["".join(t.user + t.assistant for t in each.turns) for each in imported.scenarios] == conversations
    assert not imported.warnings
    assert "goes on from another rollout" in read(fork).warnings[0]
