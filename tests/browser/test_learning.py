"""The Learning page."""

from playwright.sync_api import expect

from tests.browser.conftest import choose, settled


def test_the_loop_shows_a_timeline_the_cost_and_both_sessions(app, page):
    page.goto(f"{app.url}/learning")
    choose(page, "Scenario", "Writing assistant")
    # While a page is redrawn, the old chart stands beside the new one.
    expect(page.locator(".js-plotly-plot").first).to_contain_text("feedback_history")
    expect(page.get_by_test_id("stMetric").filter(has_text="Learning cost").first).to_contain_text("$0.00")
    expect(page.get_by_test_id("stMain")).to_contain_text("Use British spelling")
    expect(page.locator(".mental-model")).to_contain_text("40 words")


def test_verify_improve_and_a_typed_lesson_reach_the_sidebar(app, page):
    main, yaml = page.get_by_test_id("stMain"), page.locator(".mental-model")
    page.goto(f"{app.url}/learning?part=Verify")
    page.get_by_role("button", name="Open the demo's model").click()
    expect(yaml).to_contain_text("has no discount column")
    page.get_by_text("The orders table gains a column").click()
    expect(main).to_contain_text("1 contradicted, 4 confirmed, 2 not checked")
    expect(yaml).not_to_contain_text("total, discount")
    main.get_by_text("Remove it").click()
    main.get_by_text("Change it to").click()
    page.get_by_role("button", name="Write the ticked changes").click()
    expect(main).to_contain_text("0 contradicted")
    expect(yaml).to_contain_text("total, discount")
    expect(yaml).not_to_contain_text("has no discount column")

    main.get_by_text("Improve", exact=True).click()
    choose(page, "Sessions", "support-playbook")
    settled(page)
    page.get_by_role("button", name="Read 2 sessions").click()
    expect(main).to_contain_text("Add to ")
    expect(main).not_to_contain_text("Added")
    main.get_by_text("Always address customers by their first name").first.click()
    page.get_by_role("button", name="Apply the ticked changes").click()
    expect(yaml).to_contain_text("wireless connection")
    expect(yaml).not_to_contain_text("first name")

    main.get_by_text("Record a lesson").click()
    page.get_by_role("textbox", name="Type a correction").fill("Show amounts in pounds")
    page.get_by_role("button", name="Record it").click()
    expect(yaml.locator("mark").first).to_contain_text("Show amounts in pounds")
    expect(yaml).not_to_contain_text("euros")


def test_the_prompt_can_be_edited_and_restored(app, page):
    page.goto(f"{app.url}/learning?part=Prompt+and+settings")
    page.get_by_role("textbox", name="The self-improvement prompt").fill("Keep {only} haiku.")
    page.get_by_role("button", name="Save").click()
    instruction = page.get_by_test_id("stExpander")
    expect(instruction).to_contain_text("Keep {only} haiku.")
    page.get_by_role("button", name="Restore the original prompt").click()
    expect(instruction).to_contain_text("You keep the mental model")


def test_a_conflict_a_removal_and_what_was_not_kept_each_take_one_click(app, page):
    main, side, yaml = page.get_by_test_id("stMain"), page.get_by_test_id("stSidebar"), page.locator(".mental-model")
    page.goto(f"{app.url}/learning?part=Record+a+lesson")
    for lesson in ("The spare key is in the shed", "The spare key is under the *mat*"):
        page.get_by_role("textbox", name="Type a correction").fill(lesson)
        page.get_by_role("button", name="Record it").click()
        expect(yaml).to_contain_text(lesson)
    expect(side).to_contain_text("2 The spare key is under the *mat*")
    side.get_by_role("button", name="Keep 2").click()
    expect(yaml).not_to_contain_text("shed")
    main.get_by_text("Conflicts", exact=True).click()
    expect(main).to_contain_text("You chose the other one")
    main.get_by_role("button", name="Put back").first.click()
    expect(yaml).to_contain_text("shed")

    page.goto(f"{app.url}/chat")
    page.get_by_test_id("stChatInputTextArea").fill("Our lab is in room B12.")
    page.keyboard.press("Enter")
    expect(side).to_contain_text("Not kept: Our lab is in room B12")
    side.get_by_role("button", name="Keep it").click()
    expect(yaml).to_contain_text("Our lab is in room B12")


def test_a_lesson_goes_to_the_model_that_this_tab_names(app, page):
    main = page.get_by_test_id("stMain")
    page.goto(f"{app.url}/learning?part=Record+a+lesson")
    named = main.get_by_text("On “").inner_text()
    other = page.context.new_page()
    other.goto(f"{app.url}/learning?part=Verify")
    if "Shop demo" in named:
        choose(other, "Mental model", "My model")
    else:
        other.get_by_role("button", name="Open the demo's model").click()
    expect(other.get_by_test_id("stMain").get_by_text("On “")).not_to_have_text(named)
    page.get_by_role("textbox", name="Type a correction").fill("Write dates as day, month, year")
    page.get_by_role("button", name="Record it").click()
    expect(page.locator(".mental-model")).to_contain_text("day, month, year")
    expect(main.get_by_text("On “")).to_have_text(named)
    other.reload()
    expect(other.locator(".mental-model")).not_to_contain_text("day, month, year")
