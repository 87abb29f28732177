"""The manual's commands run, and its links lead somewhere."""

import csv
import re
import shlex
import subprocess
import zipfile

import pytest

from chtrumor_core.desk.claims.claims import claim_of
from chtrumor_core.desk.claims.triage import change
from chtrumor_core.paths import APP_ROOT
from chtrumor_core.store import Store
from tests.cases.saved import POSTS, save
from tests.tiny_models import ranker_posts
from tests.workspaces import add

FOLLOWED = [APP_ROOT / "README.md", *sorted((APP_ROOT / "docs" / "guides").glob("*.md"))]
PAGES = [APP_ROOT / "README.md", *sorted((APP_ROOT / "docs").rglob("*.md"))]


def do_in_the_browser():
    """A shortlisted claim, and a case study."""
    store = Store.open()
    add(store, "monday", POSTS)
    change(store, [claim_of(store, POSTS[0].id)], "ann", status="to-check")
    save(store)


@pytest.mark.usefixtures("models")
@pytest.mark.parametrize("page", FOLLOWED, ids=lambda page: page.stem)
def test_the_commands_run_as_written(page, chtrumor, threads, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "tweets.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *((post.id, post.text) for post in ranker_posts(6))])
    with zipfile.ZipFile("threads.zip", "w") as archive:
        archive.write(threads, threads.name)
    do_in_the_browser()

    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    commands = [shlex.split(line, comments=True) for block in blocks for line in block.splitlines()]
    assert commands
    for program, *arguments in commands:
        if program == "make":  # one of them is this test
            subprocess.run(["make", "--dry-run", *arguments], cwd=APP_ROOT, check=True, capture_output=True)
        elif arguments:  # the browser tests start the dashboard
            run = chtrumor(*arguments)
            assert (program, run.failed) == ("chtrumor", False), run.err
            assert (tmp_path / arguments[-1]).stat().st_size if "-o" in arguments else run.out


def test_the_readme_lists_every_page():
    listed = re.findall(r"\]\((docs/[^)#]+)", PAGES[0].read_text(encoding="utf-8").partition("## Manual")[2])
    assert {APP_ROOT / name for name in listed} == set(PAGES[1:])


def test_pages_that_the_code_names_exist():
    sources = [*(APP_ROOT / "chtrumor_core").rglob("*.py"), *(APP_ROOT / "benchmarks").glob("*.py")]
    named = {name for one in sources for name in re.findall(r"docs/[\w/-]+\.md", one.read_text("utf-8"))}
    assert named
    assert {APP_ROOT / name for name in named} <= set(PAGES)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_a_file_and_a_heading(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = target.partition("#")
        file = page.parent / name if name else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}, (
                target
            )
