from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlab.conversation.context import Exchange
from memlab.conversation.scenario import Speakers, ToolCall, parse_scenario
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.importers import read_file
from memlab.memory.open_memory import OpenMemory
from memlab.memory.store.message_index import MessageIndex, texts_to_embed
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.memory.strategies.parts.fused_ranking import Query, relevance
from memlab.memory.strategies.parts.kit import Kit
from memlab.models.embeddings import Embedder, messages_of
from tests.helpers import played
from tests.lab.conversations import CHATTY, TECHNICAL

SAMPLES = Path(__file__).parents[1] / "samples"
MARCH = datetime(2026, 3, 2)
SMALL_TALK = [(line, "I see. Tell me more.") for line in CHATTY.split("\n")]
BAKES = ("sponge", "loaf", "muffin", "brioche", "bagel", "crumpet", "teacake", "flapjack")


@pytest.fixture(scope="module")
def engine():
    return Engine()


@pytest.fixture
def opened(tmp_path, engine):
    memories = []

    def open_memory(spec="fused", user="default", kit=None):
        memories.append(OpenMemory(parse_spec(spec), kit or Kit(tmp_path, upkeep_for(engine), user)))
        return memories[-1]

    yield open_memory
    for memory in memories:
        memory.close()


def told(memory, *sessions, dated=False, speakers=None):
    """Sessions are ten days apart. The last is left open."""
    position = 0
    for number, turns in enumerate(sessions):
        memory.end_session()
        when = MARCH + timedelta(10 * number) if dated else None
        for n, (user, assistant, *tools) in enumerate(turns):
            exchange = Exchange(position, user, assistant, tuple(tools), when, number, n == 0, speakers or Speakers())
            memory.remember(exchange)
            position += 1
    return memory


def test_an_empty_memory_sends_nothing(opened):
    assert opened().context("Hello?", 100).text == ""


def test_it_finds_a_code_by_its_letters_and_a_fact_by_its_meaning(opened):
    facts = [("Locker ZQ-7731 is ours.", "Noted."), ("I drive a green Volvo.", "Nice.")]
    memory = told(opened(), facts + SMALL_TALK)
    assert "Locker ZQ-7731 is ours." in memory.context("ZQ-7731?", 60).text
    assert "green Volvo" in memory.context("What car do I own?", 60).text


def test_an_answer_is_found_through_the_question_before_it(opened):
    turns = [*SMALL_TALK[:20], ("Hi again.", "Which locker did the gym give you?"), ("Number 4471.", "Good.")]
    memory = told(opened(), turns + SMALL_TALK[20:])
    assert "4471" in memory.context("Which is my gym locker?", 70).text
    assert "4471" not in opened("fused:without=neighbours").context("Which is my gym locker?", 70).text


def test_a_named_speaker_is_preferred_to_one_who_says_the_name(opened):
    turns = [("I adopted a grey parrot from the shelter in town, and he is already learning to whistle.", "")]
    turns += [("", "Ada, I adopted a pet from the shelter in town too, a small brown rabbit that eats everything.")]
    memory = told(opened(), turns, speakers=Speakers(user="Ada Byron", assistant="Ben"))
    memory.end_session()
    assert "parrot" in memory.context("What pet did Ada adopt?", 36).text
    assert "rabbit" in memory.context("What pet did Ben adopt?", 36).text


@pytest.mark.parametrize(
    ("question", "dish"),
    [("on 2 March", "risotto"), ("on March 12, 2026", "paella"), ("ten days ago", "paella"), ("on 21 March", "ramen")],
)
def test_a_date_in_the_question_picks_the_session(opened, question, dish):
    dishes = ["risotto", "paella", "ramen"]
    memory = told(opened(), *[[(f"I cooked {name} for dinner.", "")] for name in dishes], dated=True)
    memory.end_session()
    text = memory.context(f"What did I cook {question}?", 28).text
    assert [name for name in dishes if name in text] == [dish]


def test_values_come_oldest_first_and_each_date_once(opened):
    first = [("The deposit is 900 euros.", "Noted."), *SMALL_TALK[:10]]
    second = [("The deposit went up to 1,100 euros.", "Noted."), *SMALL_TALK[20:30]]
    text = told(opened(), first, second, dated=True).context("How much is the deposit?", 120).text
    marks = ["[2 March 2026]", "900 euros", "[12 March 2026]", "1,100 euros"]
    assert [text.count(mark) for mark in marks] == [1, 1, 1, 1]
    assert sorted(marks, key=text.index) == marks


def test_a_follow_up_gets_the_last_turn_once_even_after_a_restart(opened):
    memory = told(opened(), [*SMALL_TALK, ("How far is the moon?", "About 384,400 km.")])
    context = memory.context("And in miles?", 60)
    assert [turn.position for turn in context.history] == [len(SMALL_TALK)]
    assert context.text.count("384,400") == 1
    assert "384,400" in opened().context("Say that again.", 60).text


def test_a_long_last_turn_does_not_crowd_out_an_older_fact(opened):
    long = ("Summarise the incident.", " ".join(TECHNICAL.split("\n")[:8]))
    memory = told(opened(), [*SMALL_TALK, long])
    assert "Velvet Harbour" in memory.context("What was that band?", 120).text
    assert memory.context("What was that band?", None).history[0].assistant == long[1]


def test_a_result_too_large_to_fit_is_cut_down_to_what_was_asked(opened):
    rows = [{"part": f"bolt-{n}", "stock": n} for n in range(400)]
    rows[271] = {"part": "flywheel", "stock": 90210}
    turn = ("List the inventory.", "There are 400 parts.", ToolCall(name="inventory", result=rows))
    context = told(opened(), [turn, *SMALL_TALK[:5]]).context("How many of the flywheel are in stock?", 300)
    [excerpt] = [note for note in context.retrieved if '"flywheel", "stock": 90210' in note.text]
    assert excerpt.turns == (0,)
    assert excerpt.text.startswith("Tool call: inventory({})") and excerpt.text.endswith('"stock": 399}]')


def test_a_budget_is_filled_and_a_set_option_is_a_further_cap(opened, engine):
    memory = told(opened(), SMALL_TALK)
    assert 590 <= memory.context("Who is coming?", 600).tokens(engine.count) <= 600
    assert 380 <= opened().context("Who is coming?", None).tokens(engine.count) <= 400
    assert 80 <= opened("fused:tokens=100").context("Who is coming?", 600).tokens(engine.count) <= 100


def test_no_message_or_budget_breaks_it(opened, engine):
    odd = [("", "?!"), ("…", ""), ("", ""), ("x" * 5000, "猫" * 900), ("the", "a", ToolCall(name="f"))]
    strategy = told(opened(), odd, SMALL_TALK[:5], dated=True, speakers=Speakers(user="C++ (dev)")).strategy

    @given(
        st.text(max_size=40) | st.sampled_from(["x" * 5000, "猫?", "C++ (dev)", "999 years ago"]), st.integers(0, 200)
    )
    def check(message, budget):
        assert strategy.context(message, budget).tokens(engine.count) <= budget

    check()


def test_a_new_process_sends_what_the_old_one_did(opened):
    memory = opened()
    for position, (user, assistant) in enumerate(SMALL_TALK * 2):
        memory.context(user, 150)
        memory.remember(Exchange(position, user, assistant, when=MARCH))
    memory.end_session()
    question = "How many guests are coming to the reception?"
    assert opened().context(question, 150).text == memory.context(question, 150).text != ""


def test_a_restart_keeps_the_index_and_sees_what_was_added_since(opened):
    first = told(opened(), SMALL_TALK[:3])
    index = first.strategy.store.index(first.kit.count)
    opened().remember(Exchange(3, "I drive a green Volvo.", "Nice."))
    again = opened(kit=first.kit)
    assert "green Volvo" in again.context("My car?", 200).text
    assert again.strategy.store.index(first.kit.count) is index


def test_users_do_not_see_each_other(opened):
    told(opened(user="ada"), [("I drive a green Volvo.", "Nice.")])
    assert opened(user="ben").stored() == []
    assert "Volvo" in opened(user="ada").stored()[0].text


def test_what_is_forgotten_leaves_the_files_and_every_opening(opened, tmp_path):
    memory = told(opened(), [("I like tea. My locker code is 774411.", "774411, got it."), *SMALL_TALK[:4]])
    other = opened()
    assert "774411" in other.context("locker code", 200).text
    memory.remember(replace(memory.strategy.history[-1], position=5, user="Forget my locker code.", assistant="Done."))
    for holder in (memory, other):
        text = holder.context("locker code", 500).text
        assert "774411" not in text
        assert "I like tea." in text
    assert not any(b"774411" in path.read_bytes() for path in tmp_path.iterdir())


def test_the_end_of_a_long_message_is_found():
    record = played(read_file(SAMPLES / "end-of-long-message.yaml").pick(), "fused")
    assert record.results[0].probes[0].delivered


def test_long_advice_gives_way_to_the_user_unless_it_is_asked_about(opened):
    advice = "".join(f"Tip {n}: a job interview goes better when you prepare and rehearse.\n" for n in range(40))
    advice += "\nBring a zinc lozenge for your throat.\n\n" + advice
    turns = [(f"My interview with {firm} is on {n} May.", advice) for n, firm in enumerate(["Acme", "Bolt", "Cog"], 3)]
    memory = told(opened(), turns)
    memory.end_session()
    text = memory.context("Which job interviews do I have to prepare for?", 400).text
    assert all(user in text for user, _ in turns)
    assert "zinc lozenge" in memory.context("What did you suggest for my throat?", 300).text
    assert advice in memory.context("Which interviews?", 5000).text


def test_the_reply_of_the_one_turn_that_fits_is_searched_though_nobody_says_you(opened):
    filler = "".join(f"Step {n}: knead the dough well and let it rest in a warm place.\n" for n in range(40))
    turns = [("How do I bake rye bread?", f"{filler}\nSet the oven to 235 degrees.\n\n{filler}"), *SMALL_TALK]
    memory = told(opened(), turns)
    memory.end_session()
    assert "235 degrees" in memory.context("How hot is the oven for the rye bread?", 500).text


@pytest.mark.parametrize(
    ("spec", "said_to", "is_sent"),
    [("fused", "Assistant", True), ("fused:without=standing", "Assistant", False), ("fused", "Ben", False)],
)
def test_an_assistants_standing_instruction_comes_with_a_request_that_shares_no_word(opened, spec, said_to, is_sent):
    rule = "Always give amounts in metric units."
    baking = [(f"My {bake} sank in the oven. How much flour should a {bake} have?", "Less.") for bake in BAKES]
    memory = opened(spec)
    told(memory, [(rule, "I will."), *SMALL_TALK, *baking], SMALL_TALK[:2], speakers=Speakers(assistant=said_to))
    assert (rule in memory.context("How much flour goes into a scone?", 120).text) == is_sent


def test_replies_and_steps_are_not_embedded_and_are_still_found(monkeypatch):
    embedded, embed = [], type(Embedder().load()).embed
    monkeypatch.setattr(
        type(Embedder().load()), "embed", lambda model, text: embedded.append(text) or embed(model, text)
    )
    advice = "Water the seedlings sparingly. " * 30 + "Sow the okra in April."
    calls = [{"name": "stock", "result": "okra seed: 412 packets"}]
    turns = [{"user": "How do I start a vegetable patch?", "assistant": advice}, {"user": "Count.", "tools": calls}]
    turns.append({"user": "Thanks.", "assistant": "Mind the seedlings."})
    probes = [{"question": "When is okra sown?", "answers": ["April"]}, {"question": "Packets?", "answers": ["412"]}]
    scenario = parse_scenario({"sessions": [{"turns": turns}], "probes": probes}, "garden")
    [result] = played(scenario, "fused:steps=true", budget=150).results
    assert [probe.delivered for probe in result.probes] == [True, True]
    assert turns[0]["user"] in embedded and not any("seedlings" in text or "412" in text for text in embedded)


def test_vectors_that_an_earlier_release_stored_for_replies_change_nothing(engine):
    turns = [Exchange(0, "Plan my week.", "Go sailing on the lake. " * 30), Exchange(1, "I keep bees.", "Noted.")]
    found = []
    for texts in (texts_to_embed, messages_of):
        index = MessageIndex(engine.count)
        for turn in turns:
            index.add(turn, engine.embedder.many(texts(turn)).ravel())
        found.append(index.nearness(engine.embedder("Boats")).tolist())
    assert found[0] == found[1] and found[0][0] == found[0][1] != found[0][2] == found[0][3]


def points_for(signal, question, turns, engine):
    """Give what a signal adds to the score of each message."""
    index = MessageIndex(engine.count)
    for turn in turns:
        index.add(turn, engine.embedder.many(texts_to_embed(turn)).ravel())
    query = Query.of(question, index)
    scores = [relevance(query, index, engine.embedder, None, False, without, 100) for without in ("nothing", signal)]
    return (scores[0] - scores[1]).round(4).tolist()


def test_what_users_tell_of_themselves_counts_unless_a_reply_is_asked_for(engine):
    turns = [Exchange(0, "my bees are on the roof. is that ok?", "I think so."), Exchange(1, "How do I feed bees?")]
    assert points_for("personal", "Any tips on bees?", turns, engine) == [1, 0, 0]
    assert points_for("personal", "What did you say about bees?", turns, engine) == [0, 0, 0]


def test_a_message_with_a_figure_counts_when_an_amount_is_asked_for(engine):
    turns = [Exchange(0, "I keep bees."), Exchange(1, "I have three hives."), Exchange(2, "The honey was $9 a jar.")]
    assert points_for("amounts", "how many hives do i have", turns, engine) == [0, 2.5, 2.5]
    assert points_for("amounts", "where are my hives", turns, engine) == [0, 0, 0]


def test_the_message_that_opens_a_session_counts_as_far_as_it_matches(engine):
    said = ["I keep bees.", "The bees are calm.", "Fix my printer driver.", "The bees swarmed."]
    turns = [Exchange(position, text, session=position // 2) for position, text in enumerate(said)]
    on_bees, later, on_printers, last = points_for("opening", "Any tips on bees?", turns, engine)
    assert on_bees > 5 * abs(on_printers) and later == last == 0


@pytest.mark.parametrize(
    "question", ["what did you say about rye bread", "In our chat about rye bread, what was the ninth step?"]
)
def test_the_reply_that_is_asked_for_comes_whole(opened, question):
    recipes = {
        bread: "".join(f"{n}. Work the {bread} dough and let it rest in a warm place.\n" for n in range(1, 20))
        for bread in ("spelt", "rye", "wheat", "barley")
    }
    memory = told(opened(), [(f"How do I bake {bread} bread?", recipe) for bread, recipe in recipes.items()])
    memory.end_session()
    assert recipes["rye"] in memory.context(question, 400).text


def test_a_reply_that_is_asked_for_is_matched_by_the_message_that_it_answers(engine):
    advice = "Let the dough rest in a warm place.\n" * 20
    turns = [Exchange(0, "How do I bake pumpernickel?", advice), Exchange(1, "How do I bake brioche?", advice)]
    question, answer, *others = points_for("words", "What did you tell me about pumpernickel?", turns, engine)
    assert question > answer > 0.4 * question and answer > others[1]
