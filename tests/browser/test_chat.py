from playwright.sync_api import expect
from pydantic_ai.messages import ModelMessagesTypeAdapter

from tests.browser.conftest import choose, serving, settled
from tests.conftest import make_home
from tests.stand_in_servers import Answer, StandIn


def column(page, number):
    return page.locator(f".st-key-column-{number}")


def button(place, name):
    return place.get_by_role("button", name=name)


def idle(page):
    expect(button(page.get_by_test_id("stMain"), "Stop")).to_have_count(0)
    settled(page)


def open_chat(page, address):
    page.goto(address)
    expect(page.get_by_placeholder("Your message")).to_be_visible()
    settled(page)


def type_in(page, message):
    page.get_by_placeholder("Your message").fill(message)
    page.get_by_placeholder("Your message").press("Enter")


def say(page, message, expected, number=1):
    type_in(page, message)
    expect(column(page, number)).to_contain_text(expected)
    idle(page)


def test_the_follow_up_with_and_without_memory(app, page):
    open_chat(page, f"{app.url}/chat")
    say(page, "What does the Pro plan cost?", "$12 per month")
    say(page, "and that for a year?", "$120 per year")
    expect(column(page, 2)).to_contain_text("I don't know what “that” refers to")
    expect(page.get_by_placeholder("Your message")).to_be_in_viewport()

    button(column(page, 1), "Trace").last.click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("ModelRequestNode")
    dialog.get_by_role("tab", name="Context sent").click()
    expect(dialog.get_by_text("User: What does the Pro plan cost?")).to_be_visible()
    dialog.get_by_role("button", name="Close").click()

    button(page.locator(".st-key-menu-1"), "Experiments").click()
    with page.expect_download() as download:
        button(page, "JSON").click()
    assert len(ModelMessagesTypeAdapter.validate_json(download.value.path().read_bytes())) == 6
    button(page, "Send to Compare").click()
    expect(page.get_by_role("heading", name="Compare", exact=True)).to_be_visible()


def test_an_approval_and_a_denial(app, page):
    open_chat(page, f"{app.url}/chat")
    choose(page, "Tools", "Sales analyst")
    expect(button(page, "holiday quarter")).to_be_visible()
    say(page, "Set March revenue to 2.5", "This call changes data")
    expect(button(column(page, 1), "Approve")).to_be_in_viewport()
    button(column(page, 1), "Approve").click()
    expect(column(page, 1)).to_contain_text("March revenue is now $2.5M")
    idle(page)
    button(column(page, 2), "Deny").click()
    expect(column(page, 2)).to_contain_text("nothing was changed")
    idle(page)
    say(page, "What was Q1 revenue?", "$6.9M in total")
    expect(column(page, 2)).to_contain_text("$6.3M in total")


def test_a_fork_and_both_of_its_branches(app, page):
    open_chat(page, f"{app.url}/chat")
    say(page, "I live in Lisbon.", "Noted.")
    say(page, "I now live in Porto.", "I now live in Porto.")
    expect(button(column(page, 1), "Fork")).to_have_count(2)
    button(column(page, 1), "Fork").first.click()
    button(page, "Make the branch").click()
    expect(column(page, 3)).to_contain_text("Forked from column 1")
    idle(page)
    say(page, "Where do I live?", "You said: “I now live in Porto.”")
    expect(column(page, 3)).to_contain_text("You said: “I live in Lisbon.”")


def test_a_chat_resumes_after_the_app_restarts_and_a_real_model_streams_into_it(page, tmp_path):
    home = make_home(tmp_path / "home")
    with serving(home) as first:
        open_chat(page, f"{first.url}/chat")
        say(page, "My locker code is 4417.", "Noted.")

    with (
        StandIn(default=Answer(status=400)) as server,
        serving(home, MEMLAB_MODEL="gpt-4o", MEMLAB_BASE_URL=server.openai_url) as second,
    ):
        open_chat(page, f"{second.url}/chat")
        expect(page.get_by_text("Each message spends money")).to_be_visible()
        button(page, "Chats").click()
        button(page, "My locker code is 4417.").click()
        expect(column(page, 1)).to_contain_text("Noted.")
        idle(page)

        say(page, "What is my code?", "rejected the request")
        assert sorted("4417" in str(request.body) for request in server.requests) == [False, True]
        server.default = Answer("It begins " + "slowly " * 2000, pause=0.1)
        button(column(page, 1), "Try again").click()
        expect(column(page, 1)).to_contain_text("It begins slowly")
        page.reload()
        expect(column(page, 1)).to_contain_text("It begins slowly")
        button(page.get_by_test_id("stMain"), "Stop").click()
        expect(column(page, 1)).to_contain_text("You stopped this reply.")
        expect(column(page, 1)).to_contain_text("What is my code?")


def test_every_column_follows_its_newest_reply_and_the_controls_fit_a_phone(app, page):
    open_chat(page, f"{app.url}/chat")
    expect(page.get_by_test_id("stMultiSelect")).to_contain_text("mental-model")
    choose(page, "Memory", "full")
    page.keyboard.press("Escape")
    expect(column(page, 3)).to_be_visible()
    choose(page, "Tools", "Sales analyst")
    expect(button(page, "holiday quarter")).to_be_visible()
    for quarter, total in (("Q1", "6.3"), ("Q2", "7.7"), ("Q3", "8.8"), ("Q4", "10.0")):
        say(page, f"What was {quarter} revenue?", f"${total}M in total", 3)
    column(page, 2).hover()
    page.mouse.wheel(0, -2000)  # a look back must not hide what comes next
    expect(column(page, 2).get_by_text("What was Q1 revenue?")).to_be_in_viewport()
    say(page, "Set March revenue to 2.5", "This call changes data", 3)
    for number in (1, 2, 3):
        expect(button(column(page, number), "Approve")).to_be_in_viewport()

    expect(button(page, "New session")).to_be_in_viewport()
    page.set_viewport_size({"width": 390, "height": 844})
    page.reload()
    expect(column(page, 1)).to_contain_text("This call changes data")
    assert page.get_by_test_id("stMultiSelect").bounding_box()["width"] > 200
