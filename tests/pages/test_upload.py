import json
import re
from pathlib import Path

from memlab.ui.shared import upload
from tests.pages.files import MARKUP, agent_session, chatgpt_export
from tests.pages.visit import SMALL, Visit
from tests.test_languages import FOLDER

SAMPLES = Path(__file__).parents[1] / "samples"


def has_charts(visit):
    """With fewer than five probes, a box for a question of one's own stands in place of the bars of fidelity."""
    first = re.search(r"\*\*Remembered|Ask about this conversation", visit.text)
    drawn = "$" in visit.part("cost").text and "tokens" in visit.part("tokens").text
    return drawn and first.start() < visit.text.index("**Cost")


def test_a_bad_upload_gets_one_message_and_a_good_one_its_charts():
    visit = Visit(f"/{SMALL}&ask=off").press("Upload")
    (error,) = visit.upload(SAMPLES / "refuse-cut-short.json").errors
    assert "refuse-cut-short.json" in error
    visit.upload(SAMPLES / "pydantic-ai.json").press("Compare on it")
    assert "six-turns" not in visit.query and not visit.dialog.text
    assert "full" in visit.part("cost").text


def test_a_bad_file_is_refused_and_what_a_good_one_lost_is_told():
    visit = Visit("/scenarios").press("Upload")
    visit.upload(SAMPLES / "refuse-cut-short.json", SAMPLES / "chatgpt-export.zip")
    assert "refuse-cut-short.json" in visit.dialog.text
    assert "Messages on other branches" in visit.dialog.text


def test_conversations_from_two_searches_are_joined_in_date_order():
    visit = Visit("/scenarios").press("Upload").upload(chatgpt_export())
    for words in ("8500 grams", "kiln"):
        visit.set("Search the conversations", words).dialog.select_rows(0).set("Search the conversations", words)
    assert "Errand 1500" in visit.dialog.text
    assert "3 turns, 2 sessions" in visit.press("Join these 2").text
    shown = visit.part("preview").text
    assert shown.index(MARKUP) < shown.index("Parcel 1500")


def test_a_home_made_file_is_corrected_with_the_pickers_and_reaches_the_charts():
    said = ["Hello, how can I help?", "My kiln reaches 1240 degrees.", "That is hot.", "I fire it on Sundays.", "Fine."]
    note = "This line was checked by the night shift, who found nothing."
    rows = [{"who": ("Pip", "Dana")[n % 2], "words": text, "note": note} for n, text in enumerate(said)]
    visit = Visit("/?scenario=six-turns&s=full&s=none&ask=off").press("Upload")
    visit.upload(("mine.json", json.dumps(rows).encode()))
    assert "read 'who' as the speaker and 'note' as the text" in visit.dialog.text
    for label, option, first_cell in (("Text", "words", said[0]), ("Whose memory", "Dana", "")):
        assert visit.choose(label, option).dialog.block.dataframe[0].value.iloc[0, 0] == first_cell
    assert not visit.dialog.block.warning
    assert has_charts(visit.press("Compare on it"))
    assert said[3] in visit.press("Conversation").dialog.text


def test_a_pasted_transcript_is_read_once_however_often_the_page_reruns(monkeypatch):
    reads, read = [], upload.read_uploads
    monkeypatch.setattr(upload, "read_uploads", lambda files, *more: reads.append(files) or read(files, *more))
    visit = Visit(f"/{SMALL}&ask=off").press("Upload").choose("Source", "Paste a transcript")
    visit.set("A transcript", "User: I keep bees.\nAssistant: How many?").run().run()
    assert "six-turns" in visit.query
    assert "I keep bees." in visit.press("Compare on it").press("Conversation").dialog.text
    assert len([files for files in reads if files]) == 1


def test_a_coding_agents_log_reaches_the_charts_a_missed_need_and_its_bill():
    visit = Visit("/?scenario=six-turns&s=full&s=window").press("Upload")
    assert has_charts(visit.upload(agent_session()).press("Compare on it"))
    assert "request %{x:,}" in visit.part("tokens").text
    titles = ("Where the money goes", "sent with each request", "The bill by tool")
    order = [visit.text.index(title) for title in titles]
    assert order == sorted(order)
    story = "At request 15 the agent passed src/tide_table.py to edit. It was last seen in turn 1, and was not in"
    assert story in visit.grid().press("Click a cell").dialog.choose("Strategy", "window").dialog.text


def test_another_language_is_warned_of_and_gets_the_multilingual_embedder_in_one_click():
    visit = Visit("/?scenario=six-turns&s=fused&s=summary&budget=250&ask=off").press("Upload")
    visit.upload(FOLDER / "moving.zh.yaml").press("Compare on it")
    assert "This conversation is in Chinese" in visit.text and "summary is not ranked" in visit.text
    assert "not ranked" in visit.part("fidelity").text
    visit.press("Use the multilingual embedder")
    assert visit.widgets("Embedder: multilingual") and "embedder=multilingual" in visit.query
    assert "English embedder" not in visit.text
    assert re.search("Combined search remembered 1[3-6] of 16", visit.part("verdict").text)
