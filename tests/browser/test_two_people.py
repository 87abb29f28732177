"""Nothing that anyone types is lost: to a colleague, to leaving the page, or to a double click."""

import pytest
from playwright.sync_api import expect

from chtrumor_core.desk.claims import triage
from chtrumor_core.desk.claims.claims import claim_of
from chtrumor_core.store import Store
from tests.browser.actions import card, choose
from tests.workspaces import add, post, rows, wait_for

pytestmark = pytest.mark.usefixtures("tiny_models")

WELLS = "Every well in Halvermoor has been closed"


def test_nothing_typed_is_lost(page, serve):
    store = Store.open()
    add(store, "tips", [post(1, text=WELLS)])
    claim = claim_of(store, post(1).id)
    url = serve().url
    owner, statement = page.get_by_label("Owner"), page.get_by_label("The claim, in our words")
    note = page.get_by_placeholder("What did you find?")

    def state():
        return triage.states(store, [claim])[claim]

    def open_claim():
        card(page, WELLS).get_by_role("link", name="Story").click()
        expect(owner).to_be_visible()

    page.goto(url)
    open_claim()
    statement.fill("Mine")
    triage.change(store, [claim], "Ann", statement="Hers", verdict="false", status="done")
    owner.fill("Bo")
    owner.press("Enter")
    clash = page.locator(".clash")
    expect(clash).to_contain_text("Ann changed this to “Hers”")
    wait_for(lambda: state().owner == "Bo")
    assert (state().statement, state().verdict, state().status) == ("Hers", "false", "done")
    expect(statement).to_have_value("Mine")
    choose(clash, "Keep mine")
    wait_for(lambda: state().statement == "Mine")

    triage.change(store, [claim], "Ann", harm="high")
    expect(page.get_by_role("button", name="High")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Misleading").dblclick()
    wait_for(lambda: state().verdict == "misleading")

    note.fill("Half a thought")
    owner.fill("Cy")
    page.go_back()
    wait_for(lambda: state().owner == "Cy")
    open_claim()
    expect(note).to_have_value("Half a thought")
    assert state().verdict == "misleading"
    page.reload()
    expect(note).to_have_value("Half a thought")

    page.goto(f"{url}/settings")
    name = page.get_by_label("Your newsroom's name")
    name.fill("The Bugle")
    page.reload()
    expect(name).to_have_value("The Bugle")
    page.get_by_role("button", name="Save name").click()
    expect(page.get_by_text("Saved. Drafts")).to_be_visible()
    page.get_by_label("Rating 1", exact=True).fill("Pants on fire")
    page.get_by_role("button", name="Save scale").click()
    expect(page.get_by_text("Saved the scale.")).to_be_visible()

    # Streamlit's own controls too: a second click would take the label back.
    page.goto(f"{url}/?label=1")
    card(page, WELLS).get_by_role("radio", name="Worth checking").dblclick()
    expect(page.get_by_text("You: check-worthy")).to_be_visible()
    open_claim()
    choose(page, "Pants on fire")
    wait_for(lambda: state().rated == "Pants on fire")
    assert rows(store, "SELECT value FROM annotations") == [("yes",)]
