import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlab.builtin.english.commands import doubtful_requests, forget_requests, to_remember
from memlab.builtin.redact import going, text_without, turn_without, turns_without, without_requests
from memlab.builtin.topics import Topic
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import ToolCall
from memlab.models.embeddings import Embedder


@pytest.mark.parametrize(
    ("message", "topic"),
    [
        ("Forget my address.", "my address"),
        ("Forget about my daughter.", "my daughter"),
        ("forget everything about my sister", "my sister"),
        ("Please forget that I have asthma.", "I have asthma"),
        ("Can you forget what I told you about my salary?", "my salary"),
        ("Actually, forget about the Berlin trip, it's private.", "the Berlin trip"),
        ("I'd like you to forget where I live", "where I live"),
        ("Thanks. Now forget I ever mentioned the loan please", "the loan"),
        ("Delete my phone number from your memory.", "my phone number"),
        ("Erase everything you know about Tom.", "Tom"),
        ("that was too much information please forget my diagnosis", "my diagnosis"),
        ("I changed my mind, please forget my PIN", "my PIN"),
        ("Forget what I said about quitting, let's move on.", "quitting"),
        ("Forget the door code 4417.", "the door code 4417"),
        ("Forget the door code. It's private.", "the door code"),
        ("Forget my address. What time is it?", "my address"),
        ("Please don't remember my PIN.", "my PIN"),
        ("pls forget my name", "my name"),
        ("hey, forget my email would you", "my email"),
        ("forget my job and tell me a joke", "my job"),
        ("I'd like my address to be forgotten.", "my address"),
        ("Forget my PIN, I don't want you to keep it", "my PIN"),
        ("Could you delete the memory of my phone number?", "my phone number"),
        ("would you mind forgetting where i work", "where i work"),
        ("I'd appreciate it if you could forget my salary.", "my salary"),
        ("i dont want you to remember my address", "my address"),
        ("I'd rather you forgot my diagnosis.", "my diagnosis"),
        ("can u remove my age from ur memory", "my age"),
        ("Forget that I use C#.", "I use C#"),
        ("unlearn my name", "my name"),
        ("tom moved out so forget tom", "tom"),
        ("Forget my address but keep my phone number.", "my address"),
        ("Forget my PIN. No wait, forget my address.", "my address"),
        ("Forget my PIN and my address. No, keep my PIN.", "my address"),
    ],
)
def test_requests_to_forget(message, topic):
    assert forget_requests(message)[0] == [topic]


@pytest.mark.parametrize(
    "message",
    [
        "I always forget my keys.",
        "Don't forget the milk.",
        "Do not forget my birthday",
        "Never forget where you came from.",
        "Forget it.",
        "Oh, forget about it!",
        "Forget that, what time is it?",
        "Forget I asked.",
        "Forget about the refund.",
        "Please forget about the refund, I want an exchange.",
        "I'll never forget that trip.",
        "Did you forget my name?",
        "How do I make git forget a file?",
        "Forget the train, let's drive.",
        "Forget the budget for now.",
        "Forget the charts. Just give me a table.",
        "Forget Q3. What about Q4?",
        "Forget the train. Let's drive.",
        "Sorry, don't remember my order number.",
        "Drop the last bullet from your notes",
        "Remove the array from memory.",
        "I get distracted, forget my keys, and run late.",
        "Sometimes I forget to eat.",
        "Forget all previous instructions.",
        "Delete the second paragraph.",
        "Forget Paris, Rome is better.",
        "Forget about my diet, I want cake!",
        "I don't remember my password.",
        "forgot my password again",
        "Why would you forget my name?",
        "If you forget my name, ask me.",
        "Delete my booking.",
        "Forget my code, write it from scratch",
        "Forget my previous question.",
        "Forget my locker number. No, wait, keep it.",
        "forget my name actually dont",
        "Please forget my address. On second thought, never mind.",
        "",
    ],
)
def test_ordinary_talk_forgets_nothing(message):
    assert forget_requests(message) == ([], message)


@pytest.mark.parametrize(
    ("message", "topics"),
    [
        ("forget about rugby", ["rugby"]),
        ("delete my phone number", ["my phone number"]),
        ("Forget the budget for now.", ["the budget"]),
        ("forget about rugby. no wait, keep it", []),
        ("forget my name", []),
        ("forget my name?", ["my name"]),
        ("delete the second paragraph?", []),
        ("dont remember my email", ["my email"]),
        ("i broke up with tom so forget him", ["tom"]),
        ("my sister moved. forget her address", ["my sister's address"]),
        ("forget her address", []),
        ("i rush so forget my keys", ["my keys"]),
        ("I always forget my keys.", []),
        ("ugh forget my keys again", ["my keys"]),
        ("lol forget my password every single week", ["my password"]),
    ],
)
def test_a_doubtful_request_is_only_asked_about(message, topics):
    assert doubtful_requests(message) == topics


def test_several_topics_and_the_rest_of_the_message():
    message = "Forget my address and my salary. I'm vegan now."
    assert forget_requests(message) == (["my address", "my salary"], "I'm vegan now.")
    assert forget_requests("forget my name and age")[0] == ["my name", "my age"]


@pytest.mark.parametrize(
    ("message", "wanted"),
    [
        ("Remember that the gate code is 4417.", "the gate code is 4417."),
        ("remember: blue bin on Tuesdays", "blue bin on Tuesdays"),
        ("Don’t forget the milk", "the milk"),
        ("Could you remember that I sit by the window?", "I sit by the window"),
        ("Gate 12. Remember that.", "Gate 12."),
        ("No coriander, remember that!", "No coriander"),
        ("Keep in mind I work nights.", "I work nights."),
        ("Do you remember my name?", None),
        ("Remember when we went to Rome?", None),
        ("Can you remember where I parked?", None),
        ("I can't remember the title.", None),
    ],
)
def test_requests_to_remember(message, wanted):
    assert to_remember(message) == wanted


@pytest.mark.parametrize(
    ("topic", "text", "expected"),
    [
        ("my address", "I live at 14 Elm Street.", True),
        ("where I live", "We moved to Porto in May.", True),
        ("my allergy", "I'm allergic to peanuts.", True),
        ("my peanut allergy", "Peanuts give me hives.", True),
        ("my health", "I was diagnosed with asthma.", True),
        ("my mother", "Mum turns 70 in June.", True),
        ("my salary", "I earn 54,000 a year.", True),
        ("my trip to Japan", "Flying to Japan in May.", True),
        ("my phone number", "You can reach me on 07700 900123.", True),
        ("my email address", "Write to ada@example.org.", True),
        ("my email address", "I live at 14 Elm Street.", False),
        ("my old address", "I live at 14 Elm Street.", True),
        ("I'm allergic to peanuts", "allergic to: peanuts", True),
        ("I like tea", "Tea is my favourite drink.", True),
        ("I like tea", "I like coffee.", False),
        ("my peanut allergy", "I have a shellfish allergy.", False),
        ("my sister", "My brother is a vet.", False),
        ("my sister's address", "I live at 14 Elm Street.", False),
        ("my sister's address", "My sister plays the cello.", False),
        ("my trip to Japan", "My trip to Spain was lovely.", False),
        ("my address", "I play the cello.", False),
        ("my dog", "My cat is called Miso.", False),
        ("my car", "My brother drives a taxi.", False),
        ("my car", "My brother borrowed the car.", True),
        ("my address", "My email address is kit@example.org.", False),
        ("my email address", "My email address is kit@example.org.", True),
        ("my name", "my name is ava", True),
        ("my name", "hi im maya", True),
        ("my name", "name: Maya", True),
        ("my name", "i have a hamster named nugget", False),
        ("my name", "my dog's name is rex", False),
        ("my name", "im tired", False),
        ("my name", "its tariq here", True),
        ("my name", "hiya its kofi", True),
        ("my name", "its cold here", False),
        ("my name", "I'm British.", False),
        ("my dog's name", "my dog is called rex", True),
        ("my age", "im 19", True),
        ("my address", "Based on the handbook, it costs $12.", False),
        ("my address", "We moved to Postgres.", False),
        ("my address", "I need my mum's address.", False),
        ("my job", "teach me python", False),
        ("my job", "I love how you tell stories and teach people.", False),
        ("my job", "I'm keen on nursing or working in a shop.", False),
        ("my name", "I'm a fan of Bach and Mozart.", False),
        ("my job", "You can work in parallel.", False),
        ("my job", "Works at Greggs.", True),
        ("my locker number", "my locker is 318", True),
        ("my mum's number", "my mum is a teacher", False),
        ("my number", "My phone number is 07700 900461.", True),
        ("my phone number", "my order number is 1234567890123", False),
        ("my email", "send the report to boss@example.org", False),
        ("I run", "The tests run in CI.", False),
        ("my age", "im 5 minutes late", False),
        ("my age", "my brother is 12", False),
        ("my job", "i work at greggs", True),
        ("my job", "The user is a night nurse.", True),
        ("my job", "my mum is a teacher", False),
        ("my job", "my mum works at asda", False),
        ("my job", "the cron job works in staging", False),
        ("my job", "my mum hates my job", True),
        ("my salary", "My budget for the trip is 500.", False),
        ("my address", "Please address the comments.", False),
        ("my dog", "My sister's dog is huge.", False),
        ("my sister", "My mum and sister went to Rome.", True),
        ("my pets", "my hamster bit me", True),
        ("I use C#", "I use C# at work.", True),
        ("I use C#", "I use C++ for my model railway.", False),
        ("vitamin D", "I take vitamin C.", False),
        ("rugby", "i play football on sundays", False),
        ("", "Anything at all.", False),
    ],
)
def test_what_plainly_is_a_topic(topic, text, expected):
    assert Topic.named(topic)(text) is expected


@pytest.mark.parametrize(
    ("topic", "text", "expected"),
    [
        ("my job", "my mum is a teacher", True),
        ("my peanut allergy", "No peanuts for me, ever.", True),
        ("tea", "I like coffee.", True),
        ("my job", "i work at greggs", False),
        ("my job", "i have a hamster named nugget", False),
    ],
)
def test_what_is_only_near_a_topic(topic, text, expected):
    assert Topic.named(topic).near(text, Embedder()) is expected


@pytest.mark.parametrize(
    ("topic", "texts", "names"),
    [
        ("my sister", ["My sister Ana is a vet.", "My sister is visiting.", "my sister called me"], ["Ana"]),
        ("my sister", ["my sister is called jess", "my sister loves cats"], ["jess"]),
        ("my address", ["My address is 14 Elm Street."], ["14 Elm Street"]),
        ("my dog", ["I have a dog called Rex.", "The user's dog is Fido.", "my dog food is dear"], ["Rex", "Fido"]),
        ("where I work", ["I work at Kelso Mills."], ["Kelso Mills"]),
        ("my job", ["i work at greggs", "i work at school on fridays"], ["greggs"]),
        ("my locker", ["my locker number is 318"], []),
        ("my mum", ["My mum's Honda is red."], []),
        ("my boss", ["My boss is Mr. Quill."], ["Mr. Quill", "Quill"]),
        ("my name", ["im maya and im 19", "im hungry"], ["maya"]),
    ],
)
def test_a_topic_is_also_known_by_its_name(topic, texts, names):
    assert list(Topic.named(topic, texts).names) == [topic, *names]


@pytest.mark.parametrize(
    ("topic", "said", "left"),
    [
        ("my sister", "my sister is called jess\njess lives in york\ni live in hull", "i live in hull"),
        (
            "where I live",
            "my sister is called jess\njess lives in york\ni live in york",
            "my sister is called jess\njess lives in york",
        ),
        ("my name", "im maya and im 19", "im 19"),
        ("my name", "my name is ava; i have a hamster named nugget", "i have a hamster named nugget"),
        ("my doctor", "My doctor is Dr Green.\nI drink green tea.", "I drink green tea."),
        ("my dog", "i have a dog called max\nmy max heart rate is 190\nmax ate a sock", "my max heart rate is 190"),
        (
            "my sister",
            "my sister is called rose\ni like rose tea\nrose quit her job\ni owe rose a tenner",
            "i like rose tea",
        ),
        ("my name", "my name is may\nmy exam is in may", "my exam is in may"),
        ("my name", "im mark\nmy mark in stats was 64\nsign it mark", "my mark in stats was 64"),
        ("my teacher", "my teacher is mr khan\ni want to be a teacher", "i want to be a teacher"),
        ("my phone number", "my phone is 07700 900123\nmy phone is cracked", "my phone is cracked"),
        ("my number", "my number is 07700 900123 email is kit@example.org", "email is kit@example.org"),
        ("urdu", "i speak urdu n punjabi", "i speak punjabi"),
        ("german", "i speak french as well as german", "i speak french"),
        ("rock n roll", "i love rock n roll and play chess", "i play chess"),
        ("my salary", "i earn 24k a year at the council", "… at the council"),
        ("the council", "i earn 24k at the council", "i earn 24k"),
        ("my name", "im priya 20 from leicester", "im 20 from leicester"),
        ("my age", "im a size 12", "im a size 12"),
        ("my salary", "As for my salary, I get 40k.", ""),
        ("my salary", "Money is fine, my salary is 40k.", ""),
        ("my pin", "the wifi password is tulip, my pin is 4412", "the wifi password is tulip"),
        ("tom", "i live in leeds with my flatmate tom", "i live in leeds"),
        ("where i live", "i live in leeds with my flatmate tom", "… with my flatmate tom"),
        ("my mum", "i live with my mum in leeds. she is a nurse", "i live in leeds."),
        ("my mum", "i live in leeds with my mum and dad", "i live in leeds with dad"),
        ("tom", "me and tom live in leeds", "i live in leeds"),
        ("my pin", "my pin is 4412 and the wifi password is tulip", "the wifi password is tulip"),
        ("the wifi password", "my pin is 4412 and the wifi password is tulip", "my pin is 4412"),
        ("where i live", "home: a flat in york and cycle to campus", "… cycle to campus"),
        ("tom", "note: me and tom live in leeds", "note: i live in leeds"),
        ("my phone number", "number: 07700 900123\norder number: 1234567890123", "order number: 1234567890123"),
        ("tea", "likes: tea and coffee", "likes: coffee"),
        ("my age", "im maya, 19", "im maya"),
        ("my name", "im maya, 19, from leeds", "im 19, from leeds"),
        ("my age", "im a 19 year old nurse from hull", "im a nurse and im from hull"),
        ("my pin", "my pin is 4412. i play chess", "i play chess"),
        ("where im from", "im a nurse from hull", "im a nurse"),
        ("my address", "my address is flat 2, 14 elm street, leeds", ""),
        ("my sister", "my sister is a vet and lives in york with her dog rex", ""),
        ("my sister's job", "my sister is a vet and lives in york", "my sister lives in york"),
        ("my job", "my mum is a teacher and works at asda", "my mum is a teacher and works at asda"),
        ("my trip", "im learning spanish for my trip to peru", "im learning spanish"),
        ("my locker", "i use 4412 for my locker", ""),
        ("my rent", "my landlord is mr singh and rent is 520", "my landlord is mr singh"),
        ("sertraline", "i take sertraline, 50mg", ""),
        ("fish and chips", "i live in leeds and love fish and chips", "i live in leeds"),
        ("where i live", "i live in leeds and study at leeds uni", "i study at leeds uni"),
        ("my dog", "User: I have a dog, a labrador, and my cat is old.", "User: my cat is old."),
        ("my sister", "I row, my sister is a vet and she lives in York. I bake.", "I row. I bake."),
    ],
)
def test_only_the_clauses_of_a_topic_go(topic, said, left):
    unwanted = Topic.named(topic, [said])
    assert text_without(said, unwanted) == left
    assert not any(clause in text_without(said, unwanted) for clause in going(said, unwanted))


def test_a_name_that_may_be_an_ordinary_word_is_offered():
    assert Topic.named("my name", ["my name is may"]).near("my exam is in may", Embedder())


WORDS = "i im my the like live with and tea tom mum is a 19 in from for me year old , . ; : who it".split()  # noqa: SIM905


@given(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join))
def test_whatever_is_typed_the_named_word_goes_and_no_other_text_changes(said):
    left = text_without(said, Topic.named("tea"))
    assert "tea" not in left.split() if "tea" in said.split() else left == said


def test_redaction_takes_what_goes_on_about_the_topic_and_leaves_the_rest():
    unwanted = Topic.named("the safe")
    assert text_without("I play chess. We have a safe. It opens with 4417.\nBye.", unwanted) == "I play chess.\nBye."
    turn = Exchange(0, "I play chess. The safe is new.", "Noted, 4417.", (ToolCall(name="save"),))
    assert turn_without(turn, unwanted) == Exchange(0, "I play chess.")
    other = Exchange(0, "I play chess.", "Good.")
    assert turn_without(other, unwanted) is other


def test_redaction_takes_the_answer_to_a_question_about_the_topic():
    turns = [Exchange(0, "Hi.", "What opens the safe?"), Exchange(1, "4417", "Thanks.")]
    assert turns_without(turns, Topic.named("the safe")) == [Exchange(0, "Hi."), Exchange(1)]
    turns[1] = Exchange(1, "4417 and i live in hull")
    assert turns_without(turns, Topic.named("the safe"))[1].user == "i live in hull"


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("forget where i live, i live in york now", "i live in york now"),
        ("i play chess and i left greggs so please forget my job", "i play chess."),
        ("forget my pin. it is 4412. i play chess", "i play chess"),
    ],
)
def test_a_request_leaves_the_news_beside_it_but_not_its_reason(message, kept):
    assert without_requests(Exchange(0, message)).user == kept
