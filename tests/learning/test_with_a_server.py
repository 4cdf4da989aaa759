"""Everything that teaches or asks the mental model, over HTTP to a server that answers, refuses or hangs."""

import pytest

from memlab.agent.chat import answering, chats, jobs
from memlab.agent.chat.learner import ChatLearner, last_failure
from memlab.base.errors import MemlabError
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.lab.inspection.learned import ask_again
from memlab.mental_model.improving import propose
from memlab.mental_model.sessions import PastSession
from memlab.mental_model.verify.findings import verify
from memlab.mental_model.verify.key_files import KeyFiles
from memlab.models.connection import Connection
from tests.learning.helpers import EUROS, READ, model_with, turn, typed, write
from tests.stand_in_servers import Answer, StandIn

KEY = "sk-stand-in-key-5521"
START = EUROS + "key_files:\n  ops.md: says that deploys are on Tuesdays\n"
RULE = "Always answer in French"


def chatting(model, engine):
    chat = chats.new_chat(["window"])
    jobs.answer(chat, answering.post(chat, "Hello"), engine).future.result()
    (column,) = chats.load(chat.id).columns
    return column.turns[0].said.assistant if column.turns else column.unsent[0].error


def learning(model, engine):
    learner = ChatLearner(model.name, engine, chat_id="one")
    learner.observe(turn(f"{RULE}."))
    learner.wait()
    assert len(model.log.waiting("one")) == bool(last_failure(model.name))
    return last_failure(model.name) or model.file.peek().text


def improving(model, engine):
    report = propose(model, [PastSession("One", [turn(f"{RULE}.")])], upkeep_for(engine))
    return " ".join([report.headline, *(str(found.change) for found in report.proposals)])


def verifying(model, engine):
    return verify(model, KeyFiles([("ops.md", b"Deploys are on Fridays.")], upkeep_for(engine))).headline


def asking_again(model, engine):
    return " ".join(reply.answer for reply in ask_again(engine, "Which currency?", "", START))


def calls(*made):
    return [Answer(calls=[call]) for call in made]


FOUND = {"text": RULE, "kind": "preference", "evidence": RULE, "confidence": 0.9}
ANSWERED = {
    chatting: (["Good morning."], "Good morning."),
    learning: ([*calls(READ, write(START.replace("key_files", f"  - {RULE}\nkey_files"))), "Done."], RULE),
    improving: (
        calls(
            typed(user_facts=[FOUND], agent_learnings=[]),
            typed(edits=[{"section": "user_preferences", "entry": RULE, "evidence": RULE, "confidence": 0.9}]),
        ),
        f"Added in user_preferences: {RULE}",
    ),
    verifying: (
        calls(typed(verdicts=[{"number": 2, "verdict": "contradicted", "quotation": "Deploys are on Fridays."}])),
        "1 contradicted, 0 confirmed, 1 not checked",
    ),
    asking_again: (["In euros.", "In euros."], "In euros. In euros."),
}


def outcome(work, server):
    model = model_with(START)
    with server:
        try:
            return work(model, Engine(Connection("any-name", server.openai_url, KEY))), model
        except MemlabError as error:
            return str(error), model


@pytest.mark.parametrize("work", ANSWERED)
def test_a_server_that_answers(work):
    script, expected = ANSWERED[work]
    server = StandIn(*script, default=Answer(status=400))
    assert expected in outcome(work, server)[0] and not server.script


@pytest.mark.parametrize("work", ANSWERED)
@pytest.mark.parametrize(
    ("answer", "cause"), [(Answer(status=401), "key"), (Answer(delay=60), "did not answer in time")]
)
def test_a_server_that_refuses_or_hangs_is_an_error_and_changes_nothing(work, answer, cause, monkeypatch):
    monkeypatch.setenv("MEMLAB_TIMEOUT", "0.3" if answer.delay else "30")
    said, model = outcome(work, StandIn(default=answer))
    assert cause in said and KEY not in said and "Nothing new" not in said and model.file.peek().text == START
