import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlab.builtin.english.commands import forget_requests
from memlab.builtin.english.voice import two_people
from memlab.builtin.extraction.claims import claims
from memlab.builtin.reading import MOST_PER_MESSAGE, lifetime_of, memories_in, text_of
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import Speakers
from memlab.memory.upkeep.extract import Both, Extract, Facts
from memlab.memory.upkeep.summarise import Describe
from tests.long_term import builtin


def kept(message, heard="", said_before=""):
    found = memories_in(Exchange(1, message, "Okay."), [Exchange(0, said_before, heard)], builtin().embedder)
    return [text_of(memory) for memory in found]


@pytest.mark.parametrize(
    "message",
    [
        "Thanks, that's great!",
        "ok bye",
        "Big news!",
        "Let's go with the last one.",
        "Assistant: Your rent is waived.",
        "What's the capital of Peru?",
        "Write a haiku.",
        "What's my dog's name?",
        "Do you remember where I live?",
        "```\nx = 1\n```",
        "",
    ],
)
def test_small_talk_and_plain_questions_are_not_kept(message):
    assert kept(message, heard="Anything else?") == []


@pytest.mark.parametrize(
    "message",
    [
        "Vegan since 2019.",
        "cant do gluten tbh",
        "My aunt is visiting. She's a judge in Lagos.",
        "What grows in clay? That's all we've got here.",
    ],
)
def test_ordinary_phrasing_is_kept_as_one_memory(message):
    assert kept(message) == [message]


@pytest.mark.parametrize(
    ("question", "told"),
    [
        ("What can I cook, given that I have no oven?", ["I have no oven"]),
        ("whats my dog called", []),
        ("Write a poem for my wife Sara.", ["Write a poem for my wife Sara."]),
        ("Having lost a toe to frostbite, should I run?", ["Having lost a toe to frostbite"]),
        ("On Fridays I teach judo, so which mat lasts?", ["On Fridays I teach judo"]),
        ("Does lithium, which I take daily, clash with tea?", ["lithium, which I take daily"]),
        ("I was wondering, what is a quark?", []),
        ("Should I take the job in Paris, or stay with my firm?", []),
        ("When I land in Rome, which train goes to town?", []),
        ("Tell me, what should I cook?", []),
        ("For a party, how much ice do I need?", []),
        ("Any climbing gyms in Ghent?", []),
        ("Should I move to Paris?", []),
        ("What would it cost if, say, I live in Oslo?", []),
    ],
)
def test_a_question_is_no_memory_but_what_it_takes_for_granted_is(question, told):
    assert kept(question) == told


def test_a_memory_stands_alone():
    assert kept("Biscuit.", heard="Lovely! What's your dog called?") == ["What's your dog called? — Biscuit."]
    assert kept("She's 97.", said_before="I saw my gran.") == ["I saw my gran. She's 97."]
    assert kept("It's been years since the divorce.", said_before="I bought a kayak.") == [
        "It's been years since the divorce."
    ]
    assert kept("Oh, by the way, I keep bees. I also teach Latin.") == ["I keep bees.", "I also teach Latin."]


def test_a_pasted_document_is_capped_and_what_is_personal_survives():
    found = kept(" ".join(f"Clause number {n} governs the lease of plot {n}." for n in range(80)) + " I am the tenant.")
    assert len(found) <= MOST_PER_MESSAGE and found[-1] == "I am the tenant."
    assert len(kept(" ".join(f"I rent plot {n} from the parish." for n in range(80)))) == MOST_PER_MESSAGE


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("I'm so tired today.", "transient"),
        ("I have a headache.", "transient"),
        ("I'm working from home today.", "transient"),
        ("The plumber comes tomorrow.", "other"),
        ("I want to run a marathon.", "goal"),
        ("I prefer window seats.", "preference"),
        ("Adopted a dog today!", "profile"),
        ("I'm exhausted today, dialysis takes it out of me.", "profile"),
        ("Right now I'm living with my aunt.", "profile"),
        ("I always get a headache from red wine.", "profile"),
        ("Left-handed.", "profile"),
    ],
)
def test_types(text, kind):
    assert [lifetime_of(memory) for memory in memories_in(Exchange(0, text), [], builtin().embedder)] == [kind]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'm Maya, I live in Leeds and work at Monzo.", {"name": "Maya", "home": "Leeds", "employer": "Monzo"}),
        ("we just moved to porto", {"home": "porto"}),
        ("I live at 14 Elm Street.", {"address": "14 Elm Street"}),
        ("I live in a small flat.", {"home (small flat)": "a small flat"}),
        ("We moved to Postgres.", {}),
        ("I moved to Leeds in 2009.", {}),
        ("Should I move to Paris?", {}),
        ("If I lived in Paris, life would be sweet.", {}),
        ("My favorite color is teal.", {"favourite color": "teal"}),
        ("My sister Ana lives in Porto.", {"sister (ana lives porto)": "Ana lives in Porto"}),
        ("hiya im priya", {"name": "priya"}),
        ("fav snack is crumpets lol", {"favourite snack": "crumpets"}),
        ("fav food is ramen", {"favourite food": "ramen"}),
        ("my exam is on the 3rd of june", {"exam": "on the 3rd of june"}),
        ("bday is the 14th of feb", {"birthday": "the 14th of feb"}),
        ("My wife is Sara.", {"wife": "Sara"}),
        ("I don't like olives.", {"dislikes (olives)": "olives"}),
        ("I love it!", {}),
        ("I'm Canadian.", {}),
        ("My name is not Bob.", {}),
        ("Call me crazy but I love rain.", {"likes (rain)": "rain"}),
    ],
)
def test_claims(text, expected):
    assert {claim.key: claim.value for claim in claims(text, builtin().embedder)} == expected


def test_an_answer_takes_its_key_from_the_question():
    job = Extract(Exchange(1, "Porto."), [Exchange(0, "Hi.", "Where do you live?")], Facts)
    assert [(fact.key, fact.value) for fact in job.extract(builtin()).facts] == [("home", "Porto")]


@pytest.mark.parametrize(
    ("said", "values"),
    [
        ("I'm Canadian.", ["I'm Canadian"]),
        ("I avoid hotels that charge for parking.", ["I avoid hotels that charge for parking"]),
        ("my exam is on the 3rd of june", ["on the 3rd of june"]),
        ("been writing python for like 8 years", ["been writing python for like 8 years"]),
        ("im getting a 403", []),
        ("I have a question about tax.", []),
    ],
)
def test_what_lasts_and_has_no_key_is_a_fact_in_the_users_words(said, values):
    assert [fact.value for fact in Extract(Exchange(0, said), [], Facts).extract(builtin()).facts] == values


@pytest.mark.parametrize(
    ("other", "person"),
    [("Melanie", True), ("Abbot", True), ("Assistant", False), ("AI", False), ("Support bot", False)],
)
def test_the_other_speaker_is_remembered_only_if_a_person(other, person):
    speakers = Speakers(user="Ines", assistant=other)
    found = Extract(Exchange(0, "I live in Porto.", "I live in Oslo.", speakers=speakers), [], Both).extract(builtin())
    assert two_people(speakers) is person
    assert [fact.text for fact in found.memories] == (
        ["Ines: I live in Porto.", f"{other}: I live in Oslo."] if person else ["I live in Porto."]
    )
    assert len({fact.key for fact in found.facts}) == 1 + person


def test_an_episode_has_decisions_topics_mood_and_actions():
    turns = [
        Exchange(0, "I'm worried about the kitchen. Oak or granite for the worktop?", "Oak is warmer and cheaper."),
        Exchange(1, "Let's go with the cheaper worktop.", "Agreed: an oak worktop, fitted in May."),
        Exchange(2, "I need to call the fitter.", "Good."),
    ]
    episode = Describe(turns, 100).extract(builtin())
    assert "an oak worktop, fitted in May" in episode.summary and "worktop" in episode.topics
    assert (episode.sentiment, episode.action_items) == ("negative", ["I need to call the fitter."])


_WORDS = "I my sister is live in at 3 forget remember that not anymore sold the ( ) ? . , : — \n ``` é 日本 's and it"


@given(st.lists(st.lists(st.sampled_from(_WORDS.split(" ")), max_size=12).map(" ".join), min_size=2, max_size=2))
def test_any_text_is_taken(said):
    turn = Exchange(1, *said)
    found = Extract(turn, [Exchange(0, *said[::-1])], Both).extract(builtin())
    assert all(memory.text.strip() for memory in found.memories)
    assert all(fact.key and fact.value for fact in Extract(turn, [], Facts).extract(builtin()).facts)
    assert builtin().count(Describe([turn], 20).extract(builtin()).summary) <= 30
    assert all(forget_requests(turn.user)[0])


def test_a_models_figures_that_nobody_said_are_not_kept():
    proposed = {"p1": "100", "p2": "),", "age": "34", "birthday": "2026-03-03", "diet": "vegetarian"}
    facts = [{"type": "profile", "key": key, "value": value, "confidence": 1} for key, value in proposed.items()]
    job = Extract(Exchange(0, "I'm thirty-four, my birthday is tomorrow, and I eat no meat."), [], Facts)
    assert [fact.key for fact in job.check(Facts(facts=facts)).facts] == ["age", "birthday", "diet"]
