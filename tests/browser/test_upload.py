import io
import json
import re
import zipfile
from pathlib import Path

from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from memlab.ui.shared import upload
from tests.browser.conftest import settled

SAMPLES = Path(__file__).parents[1] / "samples"
TITLE = "<b>Bold</b> costs $5 or $6 ![x](http://127.0.0.1:9/t.png)"
MARKUP = "I paid Quillon $12 and $15 </script><img src=//127.0.0.1:9/i.png> ![cat](//127.0.0.1:9/c.png) **twice**"


def chat(title, day, messages):
    mapping = {}
    for n, text in enumerate(messages):
        message = {"author": {"role": "assistant" if n % 2 else "user"}, "content": {"parts": [text]}}
        message["content"]["content_type"] = "text"
        mapping[str(n)] = {"id": str(n), "message": message, "parent": str(n - 1) if n else None, "children": []}
    return {"title": title, "create_time": 1.7e9 + day * 86400, "mapping": mapping, "current_node": str(n)}


def export():
    chats = [chat(f"Errand {n}", n, [f"Parcel {n} weighs {n + 7000} grams.", "Noted."]) for n in range(2000)]
    chats.insert(700, chat(TITLE, 3, [MARKUP, "Noted.", "The kiln reaches 1240 degrees.", "Hot."]))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("conversations.json", json.dumps(chats))
    return {"name": "export.zip", "mimeType": "application/zip", "buffer": packed.getvalue()}


def open_upload(page, url):
    page.goto(url)
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("dialog")).to_contain_text("Nothing leaves this machine unless you choose a real model")
    settled(page)
    return page.get_by_role("dialog")


def tick(page, words, title):
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Search the conversations").fill(words)
    page.keyboard.press("Enter")
    expect(dialog.get_by_test_id("glide-cell-1-0")).to_have_text(title)
    settled(page)
    dialog.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 52})


def test_a_chatgpt_zip_reaches_the_charts_and_the_report_with_its_markup_as_typed(app, page, tmp_path):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    dialog = open_upload(page, f"{app.url}/?scenario=six-turns&s=full&s=none")
    expect(page.get_by_test_id("stProgress")).to_have_count(0)  # the dialog outlasts the run behind it
    dialog.locator("input[type=file]").set_input_files(export())
    tick(page, "KILN", TITLE)
    dialog.get_by_role("button", name="Compare on it").click()
    expect(page.get_by_text("full (2 of 2)").first).to_be_visible()
    for chart in ("tokens", "cost", "fidelity"):
        expect(page.locator(f".st-key-{chart} .main-svg").first).to_be_visible()
    page.get_by_role("button", name="Click a cell").click()
    expect(dialog.get_by_text(MARKUP).first).to_be_visible()
    dialog.get_by_role("button", name="Close").click()
    expect(page.get_by_test_id("stProgress")).to_have_count(0)

    settled(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Report (HTML)").click()
    download.value.save_as(report := tmp_path / "report.html")
    page.goto(f"{app.url}/runs")
    expect(page.get_by_text("<b>Bold</b> costs $5 or $6 ![x](http:")).to_be_visible()
    assert [url for url in fetched if not url.startswith((app.url, "data:", "blob:"))] == []

    fetched.clear()
    complaints = []
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(report.as_uri())
    expect(page.locator("h1")).to_have_text(TITLE)
    expect(page.locator(".chart.js-plotly-plot")).to_have_count(5)
    expect(page.locator("blockquote").first).to_have_text(MARKUP)
    expect(page.locator(".chart").last).to_contain_text("How many degrees does the kiln reach?")
    expect(page.get_by_text("flatters retrieval")).to_be_visible()
    assert (fetched, complaints, page.locator("img").count()) == ([report.as_uri()], [], 0)


def test_conversations_from_two_searches_are_joined_in_date_order(app, page):
    dialog = open_upload(page, f"{app.url}/scenarios")
    dialog.locator("input[type=file]").set_input_files(export())
    tick(page, "8500 grams", "Errand 1500")
    expect(dialog).to_contain_text("Errand 1500: 1 turn")
    tick(page, "kiln", TITLE)
    dialog.get_by_role("button", name="Join these 2").click()
    expect(page.get_by_text("3 turns, 2 sessions")).to_be_visible()
    shown = page.locator(".st-key-preview").inner_text()
    assert shown.index(MARKUP) < shown.index("Parcel 1500")


def test_a_bad_file_is_refused_and_what_a_good_one_lost_is_told(app, page):
    dialog = open_upload(page, f"{app.url}/scenarios")
    dialog.locator("input[type=file]").set_input_files(
        [SAMPLES / "refuse-cut-short.json", SAMPLES / "chatgpt-export.zip"]
    )
    expect(dialog.get_by_role("alert")).to_contain_text("refuse-cut-short.json")
    dialog.get_by_text("What was left out").click()
    expect(dialog.get_by_text("Messages on other branches")).to_be_visible()


def test_a_home_made_file_is_corrected_with_the_pickers_and_reaches_the_charts(app, page):
    said = ["Hello, how can I help?", "My kiln reaches 1240 degrees.", "That is hot.", "I fire it on Sundays.", "Fine."]
    note = "This line was checked by the night shift, who found nothing."
    rows = [{"who": ("Pip", "Dana")[n % 2], "words": text, "note": note} for n, text in enumerate(said)]
    dialog = open_upload(page, f"{app.url}/?s=full&s=none")
    file = {"name": "mine.json", "mimeType": "application/json", "buffer": json.dumps(rows).encode()}
    dialog.locator("input[type=file]").set_input_files(file)
    expect(dialog.get_by_role("alert")).to_contain_text("read 'who' as the speaker and 'note' as the text")
    for label, option, first_cell in (("Text", "words", said[0]), ("Whose memory", "Dana", "")):
        settled(page)
        dialog.get_by_role("combobox", name=label).click()
        page.get_by_role("option", name=option).click()
        expect(dialog.get_by_test_id("glide-cell-0-0")).to_have_text(first_cell)
    expect(dialog.get_by_role("alert")).to_have_count(0)
    dialog.get_by_role("button", name="Compare on it").click()
    for chart in ("tokens", "cost", "fidelity"):
        expect(page.locator(f".st-key-{chart} .main-svg").first).to_be_visible()
    page.get_by_role("button", name="Conversation", exact=True).click()
    expect(page.get_by_role("dialog").get_by_text(said[3]).first).to_be_visible()


def test_a_pasted_transcript_is_read_once_however_often_the_page_reruns(monkeypatch):
    def script():
        import streamlit as st

        from memlab.ui.shared.upload import choose_conversation

        st.session_state.chosen = choose_conversation("own")

    reads, read_bytes = [], upload.read_bytes
    monkeypatch.setattr(upload, "read_bytes", lambda data, name, *more: reads.append(name) or read_bytes(data, name))
    test = AppTest.from_function(script, default_timeout=60)
    test.session_state["own-way"] = "Paste a transcript"
    test.run().text_area[0].set_value("User: I keep bees.\nAssistant: How many?").run().run()
    assert test.session_state.chosen is None
    test.button(key="own-use").click().run()
    assert [turn.user for turn in test.session_state.chosen.turns] == ["I keep bees."]
    assert len(reads) == 1


def test_a_paste_outlasts_a_run_and_the_conversation_outlasts_a_reload(app, page):
    dialog = open_upload(page, f"{app.url}/?s=summary&s=vector&budget=937")
    dialog.get_by_text("Paste a transcript").click()
    text = "User: My kiln reaches 1240 degrees.\nAssistant: Hot.\nUser: I fire it on Sundays.\nAssistant: Fine."
    dialog.get_by_role("textbox").fill(text)
    page.wait_for_timeout(4000)  # longer than a run waits between redraws
    dialog.get_by_role("button", name="Read it").click()
    dialog.get_by_role("button", name="Compare on it").click()
    picker = page.get_by_role("combobox", name="Scenario")
    expect(picker).to_have_value(re.compile("yours"))
    expect(page.get_by_role("button", name="Record (JSON)")).to_be_enabled()
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    page.reload()
    expect(picker).to_have_value(re.compile("yours"))
    assert "kiln" not in page.url


def test_the_page_holds_still_behind_the_upload_dialog_and_catches_up_after(app, page):
    dialog = open_upload(page, f"{app.url}/?s=full&s=summary&s=vector&budget=941")
    record = page.locator("button", has_text="Record (JSON)").and_(page.locator(":enabled"))
    before = record.count()  # none, unless the run was quicker than the click
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    settled(page)
    assert record.count() == before
    dialog.get_by_role("button", name="Close").click()
    expect(record).to_have_count(1)
