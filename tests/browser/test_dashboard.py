"""A journalist's path through the product, with the bundled models."""

import csv
import json
import re

from playwright.sync_api import expect

from chtrumor_core.paths import SAMPLE
from tests.browser.actions import card, choose, open_menu, reply, upload


def write_upload(path):
    """One conversation from the sample, and thirty posts around it, as a spreadsheet would save them."""
    posts = [json.loads(line) for line in SAMPLE.read_text(encoding="utf-8").splitlines()]
    source_id = next(post["conversation_id"] for post in posts if post["parent_id"])
    thread = [post for post in posts if post["conversation_id"] == source_id]
    others = [post for post in posts if not post["parent_id"] and post["id"] != source_id][:30]
    with path.open("w", encoding="utf-8-sig", newline="") as out:
        writer = csv.DictWriter(
            out, ["id", "text", "author", "parent_id", "check_worthy"], extrasaction="ignore"
        )
        writer.writeheader()
        writer.writerows(others + thread)
    return thread


def test_upload_rank_read_correct_and_find_it_after_a_restart(page, serve, tmp_path):
    source, first_reply, *later_replies = write_upload(tmp_path / "morning.csv")
    dashboard = serve(as_command=True)
    page.goto(dashboard.url)
    upload(page, tmp_path / "morning.csv")

    expect(page.locator(".headline")).to_contain_text("31 labelled")
    expect(page.get_by_text("stories, page 1 of 2")).to_be_visible()
    assert float(page.locator(".headline").inner_text().split()[1]) > 0.6
    expect(page.get_by_text("FacebookAI/roberta-base + CNN")).to_be_visible()
    scores = [float(score) for score in page.locator(".score b").all_inner_texts()]
    assert scores == sorted(scores, reverse=True)
    assert page.locator(".score.worthy").count() == sum(score >= 0.5 for score in scores) > 0

    open_menu(page, "Sort and filter")
    choose(page, "Has replies")
    page.get_by_test_id("stPopoverBody").get_by_text("Label posts").click()
    page.keyboard.press("Escape")
    expect(page.locator("article.card")).to_have_count(1)
    choose(card(page, source["text"]), "Worth checking")
    expect(page.get_by_text("You: check-worthy")).to_be_visible()
    page.get_by_role("link", name=f"Open thread · {len(later_replies) + 1} replies").click()

    expect(page.locator(".verdict.model")).to_have_text(re.compile("[Ll]eans|No verdict"))
    leans = "No verdict" not in page.locator(".verdict.model").inner_text()
    expect(page.locator(".heatmap-label", has_text=re.compile(r"^[+−]?\d+\.\d$")).first).to_be_visible()
    expect(page.locator(".js-plotly-plot .heatmap-label")).to_have_count(5 * 6)
    for tick, cell in zip(page.locator(".xtick text").all(), page.locator(".hm image").all(), strict=True):
        heading, column = tick.bounding_box(), cell.bounding_box()
        assert column["x"] < heading["x"] + heading["width"] / 2 < column["x"] + column["width"]
    if len(later_replies) >= 14:
        page.get_by_text("Show all plain comments").click()
    expect(page.locator("article.reply .chip", has_text="%")).to_have_count(len(later_replies) + 1)

    choose(reply(page, first_reply["text"]), "Query")
    expect(reply(page, first_reply["text"]).get_by_text("You: query")).to_be_visible()
    choose(page, "False")
    expect(page.locator(".verdict.desk")).to_have_text("False")

    dashboard.stop()
    dashboard.start()
    page.goto(f"{dashboard.url}/thread?post={first_reply['id']}")
    expect(reply(page, first_reply["text"]).get_by_text("You: query")).to_be_visible()
    expect(page.locator(".verdict.desk")).to_have_text("False")
    expect(page.get_by_text("You: check-worthy")).to_be_visible()

    page.goto(f"{dashboard.url}/sources?tab=streams")
    page.get_by_role("button", name="Export the whole workspace").click()
    with page.expect_download() as download:
        page.locator(".st-key-export-all-annotations-jsonl button").click()
    rows = map(json.loads, download.value.path().read_text(encoding="utf-8").splitlines())
    mine = [
        (row["post_id"], row["value"], bool(row["suggestion"])) for row in rows if row["origin"] == "person"
    ]
    assert mine == [
        (source["id"], "yes", True),
        (first_reply["id"], "query", True),
        (source["id"], "false", leans),
    ]
