"""Finds faults of layout and of accessibility on the page that is open."""

from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT

FAULTS_OF_LAYOUT = Path(__file__).with_name("layout_faults.js").read_text()
OURS = {"exclude": ["[data-testid=stSidebarNav]"]}  # Streamlit's list of pages is no valid list
# Streamlit's own frame has no landmarks or first-level heading, and we can't add them.
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]
OPTIONS = {"runOnly": RULES, "resultTypes": ["violations"], "selectors": False}
# Only the violations leave the page, since handing over the whole report takes as long as making it.
AXE_FAULTS = """async (given) => (await axe.run(...given)).violations
  .flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.html.slice(0, 200)}`))"""


def faults_on(page, picture):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    found = page.evaluate(FAULTS_OF_LAYOUT) + page.evaluate(AXE_FAULTS, [OURS, OPTIONS])
    if found:
        page.screenshot(path=picture)
    return found
