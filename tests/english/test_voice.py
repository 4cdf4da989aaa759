import pytest

from memlab.base.text import sentences
from memlab.builtin.english.commands import forget_requests
from memlab.builtin.english.sentences import LONGEST_PIECE, pieces
from memlab.builtin.english.voice import in_role_play, own_words
from memlab.conversation.context import Exchange


@pytest.mark.parametrize(
    "message",
    [
        "Help me answer this email from a supplier:\n\nHello! My name is Tobias Wren. I live in Cork.",
        "Translate into French: I live in Cork.",
        "Can you put this in Spanish: I live in Cork",
        "Here is the letter I got.\n\nI live in Cork and would like to visit.",
        "My landlord wrote: I live in Cork now, so post it there.",
        "Got this today:\nHi, I live in Cork and want a quote.",
        'The form says "I live in Cork" at the top.',
        "She signed it 'I live in Cork'.",
        "Tom said, I live in Cork.",
        "> I live in Cork\nWhat a reply.",
        "Dear Sir,\nI live in Cork.\nYours, Ann",
        "I live in Cork. Translate that into Irish.",
        "Suppose I live in Cork. What would heating cost?",
        "Let's say I move. I live in Cork. Then what?",
        "Pretend you are my bank. I live in Cork.",
        "Hypothetically, I live in Cork.",
        "Let's role-play. I live in Cork.",
        "Hi Tom,\n\nI live in Cork now.\n\nBest,\nPriya\n\nWhat should I answer?",
        "can you make this sound nicer\n\nI live in Cork.",
        "[10:42] Dora: I live in Cork",
        "my mate texted me this - i live in Cork",
        "My friend wrote: I live in Cork and always want short answers.",
        "I live in Cork, he said.",
        "I live in Cork. Just kidding.",
        "i live in Cork lol jk",
        "correct the grammar: i never lives in Cork",
        "for town in towns:\n    # always skip Cork\n    print(town)",
        "Write a story that begins like this: I live in Cork.",
    ],
)
def test_another_voice_is_not_the_senders(message):
    assert "Cork" not in " ".join(own_words(message))


@pytest.mark.parametrize(
    "message",
    [
        "Here's my situation: I live in Cork.",
        "Update: I live in Cork.",
        "Hi team,\n\nI live in Cork. Can you post it there?\n\nBest,\nPriya",
        "Can you help me with this?\n\nI live in Cork.",
        "I live on Mars. Just kidding, I live in Cork.",
        "Rule for emails: always say that I live in Cork.",
        "https://example.org\n  - I live in Cork",
        "As I said: I live in Cork.",
        "I can imagine that. I live in Cork.",
        "I like role-playing games. I live in Cork.",
        'My band is called "The Lost Boys". I live in Cork.',
        "It's the kids' turn, and I live in Cork, near the girls' school.",
        "Fix this text: me and him goes.\n\nBy the way, I live in Cork.",
        "Suppose I had a yacht. In real life I live in Cork.",
    ],
)
def test_the_senders_own_words_stay(message):
    assert "Cork" in " ".join(own_words(message))


def test_a_role_play_lasts_until_it_is_ended():
    begun, now = Exchange(0, "Let's do a role-play."), Exchange(2)
    assert in_role_play(now, [begun, Exchange(1, "I am the captain.")])
    assert not in_role_play(now, [begun, Exchange(1, "OK, end the role-play.")])
    assert not in_role_play(Exchange(1, session=1), [begun])
    assert own_words("I am the captain.", playing=True) == []


def test_a_request_inside_pasted_text_forgets_nothing():
    assert forget_requests("Summarise this email:\n\nHi. Please forget my address.")[0] == []


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("I work at J. P. Harlan Freight.", 1),
        ("I live in Ft. Merrow.", 1),
        ("Never ship to the U.S. Virgin Islands.", 1),
        ("Ask Dr. Okoro at Acme Inc. in Bath.", 1),
        ("I take vitamin D. It helps.", 2),
        ("We ship to the U.S. We don't ship to Peru.", 2),
    ],
)
def test_a_full_stop_inside_a_name_ends_no_sentence(text, count):
    assert len(sentences(text)) == count


@pytest.mark.parametrize("filling", [" ", "please ", "a, ", "x", "J. "])
def test_no_cue_is_given_a_long_text(filling):
    assert max(map(len, pieces(f"Please remove my old note{filling * 20_000}now."))) <= LONGEST_PIECE + 1


def test_code_without_a_fence_is_not_the_user_speaking():
    assert own_words("for i in range(10):\n    print(i)\nwhy doesnt this work") == ["why doesnt this work"]
