from playwright.sync_api import expect

from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import name_in_use
from tests.learning.desks import drifted_posts
from tests.workspaces import add, only_sqlite, store

__all__ = ["store"]


@only_sqlite
def test_a_journalist_learns_from_corrections_switches_and_switches_back(page, serve, tiny_models, store):
    page.goto(f"{serve(as_command=True, HF_HUB_OFFLINE='1').url}/models")
    panel, in_use = page.locator(".st-key-panel-learn-ranker"), page.locator(".st-key-in-use-ranker")
    learn = panel.get_by_role("button", name="Learn from corrections")
    expect(learn).to_be_disabled()
    expect(page.locator(".st-key-panel-ct-bert")).to_contain_text("about 1.4 GB")

    add(store, "later", drifted_posts())
    page.reload()
    expect(panel).to_contain_text("60 labels")
    learn.click()
    expect(panel.locator(".message.success")).to_contain_text("Better than “tiny”")
    assert name_in_use(ModelKind.RANKER) == "tiny"

    panel.get_by_role("button", name="Switch to the new model").click()
    expect(in_use).to_contain_text("Learned from “tiny” and 60 of the desk's labels")
    assert name_in_use(ModelKind.RANKER).startswith("learned-")
    in_use.get_by_role("button", name="Switch back").click()
    expect(in_use.locator(".model-name")).to_have_text("tiny")
    assert name_in_use(ModelKind.RANKER) == "tiny"
