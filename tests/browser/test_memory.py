import json

from playwright.sync_api import expect

from tests.browser.conftest import choose, settled
from tests.browser.test_chat import button, open_chat, say
from tests.long_term import files_holding


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    settled(page)


def fill(page, label, text, key="Enter"):
    page.get_by_role("textbox", name=label).fill(text)
    page.keyboard.press(key)
    settled(page)


def pick_item(page, text):
    page.get_by_role("combobox", name="Edit or delete").fill(text)
    page.get_by_role("option", name=text).first.click()
    settled(page)


def test_a_user_looks_into_the_sample_and_takes_things_back(app, page):
    stores = app.home / "stores"
    others = set(stores.glob("*"))

    def holding(word):
        return [name for folder in set(stores.glob("*")) - others for name in files_holding(folder, word)]

    page.goto(f"{app.url}/memory")
    pick_item(page, "home: Bristol")
    expect(page.get_by_text("Big news! I moved to")).to_be_visible()
    fill(page, "Value of home", "Cardiff", "Control+Enter")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved. The original words still stand")).to_be_visible()
    pick_item(page, "gym locker code: 7351")
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Deleted. The original words")).to_be_visible()

    open_tab(page, "Try a query")
    sent = page.get_by_test_id("stHtml").filter(has_text="Remembered from earlier")
    expect(sent).to_contain_text("home: Cardiff")
    expect(sent).not_to_contain_text("Bristol")

    open_tab(page, "Forgetting")
    page.get_by_role("slider").press("End")
    expect(page.get_by_text(": 0 left")).to_be_visible()

    open_tab(page, "Consolidation")
    page.get_by_role("button", name="Consolidate now").click()
    expect(page.get_by_text("Upkeep: extractive")).to_be_visible()

    choose(page, "Strategy", "vector")
    open_tab(page, "Health")
    expect(page.get_by_test_id("stMetric").filter(has_text="Hit rate")).to_contain_text("%")

    open_tab(page, "Privacy")
    fill(page, "Forget everything about", "my sister")
    assert holding("Samira")
    page.get_by_role("button", name="for good").click()
    expect(page.get_by_text("The words still stand")).to_be_visible()
    assert not holding("Samira")

    settled(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    exported = json.loads(download.value.path().read_text(encoding="utf-8"))
    assert exported["user"] == "noor" and "Pickle" in str(exported) and "Samira" not in str(exported)

    page.get_by_text("Delete all that is stored for noor").click()
    page.get_by_role("button", name="Erase").last.click()
    expect(page.get_by_text("Erased noor.")).to_be_visible()
    assert not holding("Pickle")
    open_tab(page, "Stored")
    expect(page.get_by_text("Nothing is stored for this user.")).to_be_visible()

    page.get_by_role("button", name="Reset").first.click()
    expect(page.get_by_text("Edit or delete one of")).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_chats_that_begin_alike_open_their_own_stores_also_after_a_reload(app, page):
    for code in ("4417", "9052"):
        open_chat(page, f"{app.url}/chat")
        button(page, "Chats").click()
        button(page, "New chat").click()
        expect(button(page, "New session")).to_be_disabled()
        page.keyboard.press("Escape")
        say(page, "Hi, twin", "Hi, twin")
        say(page, f"My locker code is {code}.", code)
    page.goto(f"{app.url}/memory?view=Try+a+query")
    box = page.get_by_role("combobox", name="Run or chat")
    for place, code in enumerate(("9052", "4417")):
        settled(page)
        box.fill("Hi, twin")
        page.get_by_role("option").nth(place).click()
        expect(page.get_by_role("combobox", name="Strategy")).to_have_value("mental-model")
        settled(page)
        fill(page, "Message", "What is my code?")
        expect(page.get_by_test_id("stMain")).to_contain_text(f"My locker code is {code}")
    page.reload()
    fill(page, "Message", "What is my code?")
    expect(page.get_by_test_id("stMain")).to_contain_text("My locker code is 4417")
