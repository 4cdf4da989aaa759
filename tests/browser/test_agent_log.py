import json

from playwright.sync_api import expect

from tests.browser.conftest import choose
from tests.browser.test_upload import open_upload


def session_file():
    """A pi session in which the agent edits a file that it was told of seven turns before."""
    rows, billed = [{"type": "session", "id": "s", "timestamp": "2026-03-02T10:00:00Z", "cwd": "/p"}], 1500

    def add(role, content, **more):
        message = {"role": role, "content": content, **more}
        rows.append({"type": "message", "timestamp": f"2026-03-02T10:00:{len(rows):02}Z", "message": message})

    def answer(part):
        nonlocal billed
        usage = {"input": 3, "cacheRead": 0 if len(rows) == 14 else billed, "cacheWrite": 150, "output": 30}
        usage["cacheWrite"] += billed - usage["cacheRead"]
        add("assistant", [part], usage=usage, model="claude-sonnet-4-5")
        billed += 150

    for n in range(8):
        add("user", [{"type": "text", "text": "Mend the tide table." if n == 7 else "Look further."}])
        name, path = ("edit", "src/tide_table.py") if n == 7 else ("read", "notes")
        answer({"type": "toolCall", "id": f"c{n}", "name": name, "arguments": {"path": path}})
        result = ("" if n else "The table lives in src/tide_table.py\n") + "nothing else here\n" * 55
        add("toolResult", [{"type": "text", "text": result}], toolCallId=f"c{n}", toolName=name)
        answer({"type": "text", "text": "Done."})
    return {"name": "session.jsonl", "mimeType": "text/plain", "buffer": "\n".join(map(json.dumps, rows)).encode()}


def test_a_coding_agents_log_reaches_the_charts_a_missed_need_and_its_bill(app, page):
    dialog = open_upload(page, f"{app.url}/?s=full&s=window")
    dialog.locator("input[type=file]").set_input_files(session_file())
    dialog.get_by_role("button", name="Compare on it").click()
    expect(page.locator(".st-key-tokens .xtitle")).to_have_text("request")
    expect(page.locator(".st-key-cost .js-plotly-plot")).to_be_visible()
    expect(page.locator(".st-key-fidelity .js-plotly-plot")).to_be_visible()
    page.get_by_role("button", name="Click a cell").click()
    choose(page, "Strategy", "window")
    story = "At request 15 the agent passed src/tide_table.py to edit. It was last seen in turn 1, and was not in"
    expect(page.get_by_text(story)).to_be_visible()
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    page.get_by_role("button", name="Price every strategy on claude-sonnet-4-5").click()
    expect(page.get_by_role("button", name="Price without the log's cache misses")).to_be_visible()
