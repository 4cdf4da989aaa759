from pydantic_ai.messages import ModelMessagesTypeAdapter

from memlab.agent.chat import chats
from memlab.base.settings import home
from memlab.lab.inspection.privacy import UserData
from memlab.mental_model import library
from tests.long_term import files_holding
from tests.pages.visit import Visit


def column(visit, number):
    return visit.part(f"column-{number}")


def say(visit, message):
    return visit.set("Your message", message)


def test_the_follow_up_with_and_without_memory():
    visit = Visit("/chat").set("Memory", ["window", "none"]).choose("Tools", "Product support")
    say(visit, "What does the Pro plan cost?")
    assert "$12 per month" in column(visit, 1).text
    say(visit, "and that for a year?")
    assert "$120 per year" in column(visit, 1).text
    assert "I don't know what “that” refers to" in column(visit, 2).text

    column(visit, 1).press("Trace", nth=-1)
    assert "ModelRequestNode" in visit.dialog.text
    assert "User: What does the Pro plan cost?" in visit.dialog.text

    menu = visit.run().part("menu-1")
    assert len(ModelMessagesTypeAdapter.validate_json(menu.download("JSON")[1])) == 6
    assert menu.press("Send to Compare").title == "Compare"


def test_an_approval_and_a_denial():
    visit = Visit("/chat").choose("Tools", "Sales analyst")
    assert "holiday quarter" in visit.text
    assert "This call changes data" in column(say(visit, "Set March revenue to 2.5"), 1).text
    column(visit, 1).press("Approve")
    assert "March revenue is now $2.5M" in column(visit, 1).text
    column(visit, 2).press("Deny")
    assert "nothing was changed" in column(visit, 2).text
    say(visit, "What was Q1 revenue?")
    assert "$6.9M in total" in column(visit, 1).text
    assert "$6.3M in total" in column(visit, 2).text


def test_a_fork_and_both_of_its_branches():
    visit = Visit("/chat")
    say(visit, "I live in Lisbon.")
    say(visit, "I now live in Porto.")
    assert len(column(visit, 1).widgets("Fork")) == 2
    column(visit, 1).press("Fork").press("Make the branch")
    assert "Forked from column 1" in column(visit, 3).text
    say(visit, "Where do I live?")
    assert "“I now live in Porto.” (turn 2)" in column(visit, 1).text
    assert "“I live in Lisbon.” (turn 1)" in column(visit, 3).text and "Porto" not in column(visit, 3).text


def test_it_opens_on_two_memories_that_differ_after_a_new_session():
    visit = say(Visit("/chat"), "im allergic to peanuts")
    assert "Kept: your words, for this session" in column(visit, 1).text and "Kept: " in column(visit, 2).text
    assert "peanuts" in visit.yaml and "Use a model on this computer" in visit.text
    say(visit.press("New session"), "what am i allergic to")
    assert "none of the lines that I was sent" in column(visit, 1).text
    assert "peanuts” (turn 1)" in column(visit, 2).text


def test_a_doubtful_request_to_forget_takes_one_click_and_can_be_undone():
    visit = say(say(Visit("/chat"), "i play rugby on sundays"), "forget about rugby")
    assert "Forgotten" not in visit.text
    column(visit, 1).press("Forget “rugby” from memory?")
    went = column(visit, 1).text.partition("Forgotten:")[2]
    assert "i play rugby on sundays" in went and "nothing has been forgotten" not in went
    assert "(turn 1)" not in column(say(visit, "what sport do i play"), 1).text
    column(visit, 1).press("Undo")
    assert "“i play rugby on sundays” (turn 1)" in column(say(visit, "what sport do i play"), 1).text


def test_a_reopened_chat_reads_and_teaches_its_own_mental_model():
    first = say(Visit("/chat").set("Memory", ["mental-model"]), "Always answer in French.")
    own, other = library.NamedModel(library.active_name()), library.create("Other")
    library.activate(other.name)
    visit = say(Visit(f"/chat?{first.query}"), "Never use emoji.")
    assert "French" in visit.yaml and "emoji" in own.file.peek().text and "emoji" not in other.file.peek().text

    visit.sidebar.choose("Mental model", "Other")
    say(visit.reload(), "Always use metric units.")
    assert "metric" in other.file.peek().text and "metric" not in own.file.peek().text


def test_erasing_a_user_everywhere_takes_their_damaged_chats_and_nobody_elses():
    for user_id in ("default", "zoë"):
        chats.save(chat := chats.new_chat(["window"], user_id=user_id))
        (chat.folder / "chat.json").write_bytes((chat.folder / "chat.json").read_bytes()[:150])
    UserData("default", [], everywhere=True).erase()
    assert list(home().glob("chats/*")) == chats.folders_of("zoë") == [chat.folder]


def test_nothing_that_is_pressed_brings_an_erased_user_back():
    visit = Visit("/chat").set("Memory", ["hybrid", "mental-model"])
    for message in ("I always want zebra facts in my answers.", "my sister is called jess", "forget my sister"):
        say(visit, message)
    assert "zebra" in visit.yaml
    undoing, forking, restarting, typing = (Visit(f"/chat?{visit.query}") for _ in range(4))
    column(forking, 1).press("Fork")

    memory = Visit("/memory").choose("Run or chat", "Chat: I always").open("/memory?view=Privacy")
    assert "Erased default." in memory.set("Delete all that is stored for default", True).press("Erase").text
    column(undoing, 1).press("Undo")
    forking.press("Make the branch")
    restarting.press("New session")
    say(typing, "hello")
    assert all("no longer in the data folder" in "".join(tab.errors) for tab in (undoing, restarting, typing))
    assert not [
        name for part in home().iterdir() if part.name != "models" for name in files_holding(part, "zebra", "jess")
    ]
