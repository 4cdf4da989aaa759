"""The real built-in model."""

from dataclasses import replace
from datetime import datetime

import pytest

from memlab.agent.ask import ask
from memlab.base.errors import MemlabError
from memlab.builtin.answering import DONT_KNOW
from memlab.conversation.context import Context, Exchange, Note
from memlab.conversation.scenario import Scenario, Speakers
from memlab.engine.engine import Engine
from memlab.lab.play.run import Run
from memlab.models.connection import Connection
from memlab.models.embeddings import Embedder

FILLER = [Exchange(n, "Could you go over that once more, slowly?", "Of course, step by step.") for n in range(60)]
FACT = Exchange(60, "My dog is called Biscuit.", "What a good name.")


@pytest.mark.parametrize(
    ("context", "answer"),
    [
        (Context(history=[FACT, *FILLER]), "Biscuit"),
        (Context(history=[*FILLER, FACT]), "Biscuit"),
        (Context(retrieved=[FACT.note()]), "Biscuit"),
        (Context(stable=[Note("My dog is called Biscuit.")]), "Biscuit"),
        (Context(history=FILLER[:3]), DONT_KNOW),
        (Context(), DONT_KNOW),
    ],
)
def test_it_reads_the_whole_prompt_and_nothing_else(context, answer):
    assert ask(Engine(), "Be brief.", context, "What is my dog called?", []) == answer


FRIENDS = Speakers(user="Ada", assistant="Ben")
NEWS = Exchange(0, "I adopted a tortoise yesterday!", "I bought a canoe.", (), datetime(2026, 3, 1), 0, True, FRIENDS)
FARES = [Exchange(n, f"And to {town}?", f"That is £{n + 4}0.") for n, town in enumerate(["Ghent", "Tartu", "Porto"])]


@pytest.mark.parametrize(
    ("context", "question", "answer"),
    [
        (Context(history=[NEWS]), "When did Ada adopt a tortoise?", "28 February 2026"),
        (Context(history=[NEWS]), "What did Ben buy?", "a canoe"),
        (Context(history=[replace(NEWS, assistant="Oh!")]), "What did Ben adopt?", DONT_KNOW),
        (Context(history=[FACT, *FILLER]), "What is my blood type?", DONT_KNOW),
        (Context(history=FARES, retrieved=[Note("User: The hotel is £95.")]), "How much was that again?", "£60"),
        (Context(retrieved=[Note("Profile:"), Note("employer: Vesta Glass")]), "Who is my employer?", "Vesta Glass"),
        (Context(stable=[Note("x" * 5000 + " 猫 The ticket is DW-4417.")]), "Which ticket is it?", "DW-4417"),
    ],
)
def test_it_knows_who_said_what_and_when(context, question, answer):
    assert ask(Engine(), "", context, question, []) == answer


def test_it_reads_stored_facts_after_a_restart():
    sessions = [{"turns": [{"user": said}]} for said in ("I live at 14 Elm Street in Leeds.", "Hello again.")]
    probes = [{"question": "Where do I live?", "answers": ["Elm Street", "Leeds"]}]
    record = Run(Scenario(sessions=sessions, probes=probes), ["hybrid", "facts", "semantic"]).execute()
    assert [result.probes[0].verdict for result in record.results] == ["right"] * 3


def test_the_end_of_a_long_text_counts_in_its_embedding():
    embed = Embedder()
    start = "We went over the figures again and again. " * 20
    sailing = embed("sailing boats")
    assert embed(start + "The yacht sailed across the bay. " * 20) @ sailing > embed(start) @ sailing + 0.1


def test_an_environment_key_never_goes_to_a_typed_address(monkeypatch):
    monkeypatch.setenv("MEMLAB_API_KEY", "secret")
    monkeypatch.setenv("MEMLAB_BASE_URL", "http://127.0.0.1:1/v1")
    assert Connection.typed("m", "http://127.0.0.1:2/v1", "").api_key is None
    assert Connection.typed("anthropic:claude-haiku-4-5", "", "").api_key is None
    assert Connection.typed("m", "http://127.0.0.1:1/v1", "").api_key == "secret"
    assert "secret" not in repr(Connection.configured("m"))


@pytest.mark.parametrize(
    "url", ["localhost:11434", "ftp://127.0.0.1", "http://me:pw@127.0.0.1", "http://127.0.0.1?key=x"]
)
def test_a_bad_address_is_refused(url):
    with pytest.raises(MemlabError, match="base URL"):
        Connection("m", url)
