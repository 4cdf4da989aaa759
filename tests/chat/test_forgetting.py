import json

import pytest

from memlab.agent.chat import answering, chats, edits, jobs, readouts
from memlab.agent.chat.learner import last_failure
from memlab.builtin.redact import text_without, topics_asked_for
from memlab.engine.engine import Engine
from memlab.lab.inspection.inspector import Inspector
from memlab.lab.inspection.privacy import UserData
from memlab.lab.inspection.sources import saved_sources
from memlab.memory.open_memory import NO_MATCH_TEXT
from memlab.mental_model.session_log import tool_log_in
from tests.learning.helpers import EUROS, call, entries, model_with, turn
from tests.long_term import files_holding

DAUGHTER = ["Asha is my daughter.", "I play the oboe in an orchestra."]
EPIPEN = "Asha has her EpiPen in the blue bag."


@pytest.fixture(scope="module")
def engine():
    return Engine()


def begun(*strategies, model=""):
    chat = chats.new_chat(list(strategies))
    chat.mental_model = model
    return chat


def told(chat, engine, *messages):
    for message in messages:
        work = jobs.answer(chat, answering.post(chat, message), engine)
        work.future.result()
    if learner := jobs.learner(chat.id):
        learner.wait()
        assert not last_failure(learner.model.name)
    return chats.load(chat.id)


def sent(chat, engine):
    chat = told(chat, engine, "Where is the EpiPen, and what do I play?")
    return ["".join(readouts.first_request(column, column.turns[-1]).values()) for column in chat.columns]


def over_two_sessions(chat, engine):
    """Afterwards `window` holds the name, but not whose it is."""
    told(chat, engine, *DAUGHTER)
    edits.new_session(chat.id, engine)
    return told(chat, engine, EPIPEN)


def test_a_request_acts_on_its_own_chat_says_what_went_and_can_be_undone(engine):
    rule = "  - Remind me of Asha's tablets\n"
    own, other = model_with(EUROS + rule, author="you"), model_with(EUROS + "  - My daughter rides\n", "Other")
    chat = over_two_sessions(begun("window", "vector", model="Mine"), engine)
    chat = told(chat, engine, "Please forget everything about my daughter.")
    request = chat.columns[0].turns[-1]
    assert EPIPEN in request.forgotten and NO_MATCH_TEXT not in request.notes
    assert "Remind me of Asha's tablets" in [gone.entry.text for gone in request.unlearned]
    assert "Asha" not in own.file.peek().text and "My daughter rides" in entries(other)
    edits.fork(chat.id, chat.columns[1].id, 3, engine)
    assert not any("Asha" in text for text in sent(chat, engine))

    jobs.undo_forgetting(chat, chat.columns[0].id, 3, engine).future.result()
    window, vector, branch = sent(chat, engine)
    assert EPIPEN in window and "oboe" not in window and EPIPEN in vector and "Asha" not in branch
    assert "Remind me of Asha's tablets" in entries(own) and not chats.load(chat.id).columns[0].turns[3].can_undo


def test_erasing_knows_the_name_in_every_store_spares_what_is_unticked_and_outlasts_a_fork(engine):
    own, other = model_with(), model_with(EUROS + "  - My daughter rides\n", "Other")
    chat = told(over_two_sessions(begun("window", "hybrid", model="Mine"), engine), engine, "Asha swims on Fridays.")
    (source,) = saved_sources()
    data = UserData("default", [source])
    assert "window" in data.preview("my daughter", engine)[0][EPIPEN]
    data.forget("my daughter", engine, spared=["Asha swims on Fridays."])
    edits.fork(chat.id, chat.columns[0].id, 4, engine, "serialized")
    assert files_holding(chat.folder, "blue bag") == ["chat.json"] and not files_holding(own.folder, "blue bag")
    window, _, branch = sent(chat, engine)
    assert "swims" in window and "swims" in branch and "oboe" in branch and "My daughter rides" in entries(other)


def test_an_item_that_was_deleted_does_not_come_back_in_a_fork(engine):
    chat = told(begun("vector"), engine, EPIPEN, DAUGHTER[1])
    (source,) = saved_sources()
    with Inspector(next(iter(source.memories.values())), engine) as inspector:
        inspector.change(next(entry for entry in inspector.entries() if EPIPEN in entry.text), "")
    edits.fork(chat.id, chat.columns[0].id, 2, engine, "full")
    assert "blue bag" not in (branch := sent(chat, engine)[1]) and "oboe" in branch


def test_a_deleted_chat_leaves_the_logs_that_improve_reads(engine):
    model = model_with()
    first = told(begun("none", model="Mine"), engine, "Hello there.", EPIPEN)
    told(begun("none", model="Mine"), engine, "Hello there.")
    with (model.folder / "sessions.jsonl").open("a", encoding="utf-8") as log:  # as the first release wrote it
        log.write("\n" + json.dumps({"memlab": 1, "session": "Old", "turn": 1, "user": EPIPEN, "assistant": "Ok"}))
    jobs.delete(first.id)
    assert [[said.user for said in session.exchanges] for session in model.log.sessions()] == [["Hello there."]]


def test_turns_that_wait_for_the_cooldown_outlast_the_app(engine):
    model = model_with()
    model.configure(every=3)
    chat = told(begun("none", model="Mine"), engine, "Always answer in French.", "Never use emoji.")
    jobs._learners.clear()
    assert entries(model) == ["Show amounts in euros"]
    told(chat, engine, "Always use metric units.")
    assert len(entries(model)) == 4


def test_a_tool_log_is_known_by_its_content():
    model = model_with()
    model.log.add("One", turn("Go", call("search", "None", True, q="a")))
    (session,) = tool_log_in(model.log.tool_log.read_bytes(), "tool_log (1).jsonl")
    assert session.exchanges[0].tools[0].failed and not tool_log_in(b'{"role": "user"}', "chat.jsonl")


@pytest.mark.parametrize("kept", [0, 1])
def test_a_sentence_and_the_one_that_goes_on_about_it_are_ticked_apart(kept, engine):
    said = ["My sister Samira is getting married in October.", "She wants me to give a speech."]
    told(begun("hybrid", "vector"), engine, " ".join(said))
    data = UserData("default", saved_sources())
    data.forget("my sister", engine, spared=[said[kept]])
    left = str([store["items"] for store in json.loads(data.export(engine))["stores"]])
    assert left.count(said[kept]) >= 4 and said[1 - kept] not in left


def test_a_doubtful_request_deletes_nothing_and_is_asked_about_only_where_something_is_held(engine):
    chat = told(begun("vector", "none"), engine, "i play rugby on sundays", "forget about rugby")
    assert [column.turns[-1].in_doubt for column in chat.columns] == [["rugby"], []]
    assert "rugby on sundays" in told(chat, engine, "when do i play rugby").columns[0].turns[-1].said.assistant
    assert told(chat, engine, "forget about chess").columns[0].turns[-1].in_doubt == []


def test_what_is_only_near_a_request_stays_and_is_offered(engine):
    chat = told(begun("hybrid"), engine, "i take sertraline", "i like hiking", "forget my meds")
    request = chat.columns[0].turns[-1]
    assert (request.forgotten, request.in_doubt) == ([], ["i take sertraline"]) and NO_MATCH_TEXT in request.notes
    assert told(chat, engine, "Forget everything about i take sertraline.").columns[0].turns[-1].forgotten
    assert not files_holding(chat.folder / chat.columns[0].id, "sertraline")


@pytest.mark.parametrize("strategy", ["window", "hybrid"])
@pytest.mark.parametrize(
    ("said", "request_", "gone", "kept"),
    [
        (["my name is ava", "i have a hamster named nugget"], "forget my name", "ava", "nugget"),
        (["i work at greggs", "my mum is a teacher"], "forget my job", "greggs", "teacher"),
        (["my sister is called jess", "jess lives in york", "i live in hull"], "forget my sister", "york", "hull"),
        (["i live in leeds with my flatmate tom"], "forget tom", "tom", "leeds"),
        (["i live in leeds with my flatmate tom"], "forget where i live", "leeds", "tom"),
        (["i like tea and coffee"], "forget that i like tea", "tea", "coffee"),
        (["im maya, 19"], "forget my age", "19", "maya"),
        (["im maya and im 19"], "pls forget my name", "maya", "19"),
        (["i live in york and work at lidl"], "forget my job i quit", "lidl", "york"),
    ],
)
def test_a_request_takes_what_was_named_and_says_what_went(strategy, said, request_, gone, kept, engine):
    chat = told(begun(strategy), engine, *said, request_)
    went = " ".join(chat.columns[0].turns[-1].forgotten).lower()
    listed = told(chat, engine, "what do you know about me").columns[0].turns[-1].said.assistant.lower()
    assert (gone in listed, kept in listed, gone in went, kept in went) == (False, True, True, False)


def test_a_request_takes_only_its_clause_of_an_entry_and_undo_makes_it_whole(engine):
    whole = "I play rugby and I am allergic to peanuts"
    model = model_with(f"{EUROS}  - {whole}\n")
    chat = told(begun("none", model="Mine"), engine, "Forget that I play rugby.")
    assert entries(model)[1:] == ["I am allergic to peanuts"]
    jobs.undo_forgetting(chat, chat.columns[0].id, 0, engine).future.result()
    assert entries(model)[1:] == [whole]

    told(chat, engine, "Forget that I play rugby.")
    review = model.file
    (removal,) = (removal for removal in review.removals() if "rugby" in removal.item.text)
    assert removal.item.text == "I play rugby"
    review.put_back(removal)
    assert entries(model)[1:] == [whole]


@pytest.mark.parametrize(
    ("said", "request_", "left"),
    [
        ("im maya im 19", "forget my name", "im 19"),
        ("im maya im 19", "sorry forget how old i am", "im maya"),
        ("im maya and im from leeds", "forget that my name is maya", "im from leeds"),
        ("im maya and im from leeds", "forget that my name is bob", "im maya and im from leeds"),
        ("im maya and im from leeds", "forget where im from", "im maya"),
        ("im maya, im 19 and i work at lidl", "forget my name, age and job", ""),
        ("hey im sam, first year history at york", "forget my name thank you", "… first year history at york"),
        ("my name is sam i study law i have a dog", "forget abt my dog", "my name is sam i study law"),
        ("i have a dog called rex and a cat called miso", "forget my dog", "i have a cat called miso"),
        ("im vegan and allergic to nuts", "forget my diet", "im allergic to nuts"),
        ("my locker code is 7351", "forget my locker code its wrong", ""),
        ("my friend is called ola", "forget my friend i met at uni", "my friend is called ola"),
        ("my sister is called jess", "forget that my sister is a nurse", "my sister is called jess"),
        ("my mum reckons im lazy", "forget that my mum reckons im lazy", ""),
        ("im allergic to nuts and shellfish", "forget that im allergic to nuts", "im allergic to shellfish"),
        ("im allergic to nuts and shellfish", "forget my allergies", ""),
        ("i love fish and chips", "forget that i love fish and chips", ""),
        ("i want to visit york and work at lidl", "forget york", "… work at lidl"),
        ("my essay is on rome", "forget my essay thats due on monday", "my essay is on rome"),
        ("my keys are in the hall", "ugh forgetting my keys again", "my keys are in the hall"),
        ("my email is sam@uni.ac.uk", "forget my uni", "my email is sam@uni.ac.uk"),
    ],
)
def test_a_message_with_little_punctuation_loses_only_what_was_named(said, request_, left):
    topics = topics_asked_for(request_, lambda: [said])
    assert text_without(said, lambda text: any(topic(text) for topic in topics)) == left


@pytest.mark.parametrize("request_", ["forget that", "forget everything except my name"])
def test_a_request_with_no_topic_is_told_that_nothing_went(request_, engine):
    turn = told(begun("hybrid"), engine, "im maya", request_).columns[0].turns[-1]
    assert "nothing has been forgotten" in turn.said.assistant and not (turn.forgotten or turn.stored)
