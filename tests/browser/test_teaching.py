from playwright.sync_api import expect

from tests.browser.conftest import settled


def test_the_tour_asks_for_a_prediction_before_each_result(app, page):
    page.goto(f"{app.url}/tour")
    main = page.get_by_test_id("stMain")
    for number in range(1, 9):
        expect(main.get_by_role("heading", level=1)).to_contain_text(f"{number}.")
        expect(main.get_by_text("Choose one to see what happens.")).to_be_visible()
        expect(main.get_by_test_id("stPlotlyChart")).to_have_count(0)
        main.get_by_role("radiogroup", name="Your prediction").get_by_role("radio").first.click()
        expect(main.get_by_test_id("stPlotlyChart").first).to_be_visible()
        expect(main.get_by_text("Try it:")).to_be_visible()
        if number < 8:
            main.get_by_role("button", name="Next").click()
    expect(main.get_by_text("as edited: line charts")).to_be_visible()
    main.get_by_role("textbox").fill("scatter charts")
    page.keyboard.press("Enter")
    expect(main.get_by_text("as edited: scatter charts")).to_be_visible()
    main.get_by_role("button", name="Next").click()
    expect(main.get_by_role("heading", level=1)).to_contain_text("A tool loop")
    main.get_by_role("radiogroup", name="Your prediction").get_by_role("radio").first.click()
    expect(main.get_by_text("clear delivered")).to_be_visible()


def test_a_strategy_shows_what_it_keeps_at_a_turn(app, page):
    page.goto(f"{app.url}/strategies")
    strip = page.locator(".st-key-statuses[data-stale=false]")
    expect(strip).to_contain_text("kept (5)")
    expect(page.get_by_text("deque(maxlen=5)")).to_be_visible()
    page.get_by_role("spinbutton", name="turns").fill("2")
    page.keyboard.press("Enter")
    expect(strip).to_contain_text("kept (2)")
    settled(page)
    page.get_by_role("radio", name="vector").click()
    expect(strip).to_contain_text("retrieved (3)")
