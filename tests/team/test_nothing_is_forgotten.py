"""New pages and desk functions are held to the team's rules, without anyone listing them here."""

import ast
import inspect
import re
import textwrap
from functools import cache

from chtrumor_core.desk import background
from chtrumor_core.desk.claims import triage
from chtrumor_core.desk.posts import importing
from chtrumor_core.desk.predictions import models
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.paths import APP_ROOT
from tests.team.desk_functions import imported_in, referred_to

PAGES = sorted((APP_ROOT / "pages").glob("*.py"))
UI = {path: ast.parse(path.read_text()) for path in [*PAGES, *(APP_ROOT / "chtrumor_core/ui").rglob("*.py")]}
WRITES = {"writing", "rebuilding", "write_text", "write_bytes", "unlink", "rmtree", "mkdir", "copyfileobj"}


def is_ours(value):
    is_code = inspect.isfunction(value) or inspect.isclass(value)
    return is_code and value.__module__.startswith(
        ("chtrumor_core.desk", "chtrumor_core.models.catalog.library")
    )


@cache
def writes_unguarded(function, callers=()):
    if hasattr(function, "right") or function in callers:
        return False
    tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    if any(isinstance(node, ast.Attribute) and node.attr in WRITES for node in ast.walk(tree)):
        return True
    called = filter(is_ours, referred_to(tree, vars(inspect.getmodule(function))))
    return any(writes_unguarded(one, (*callers, function)) for one in called)


@cache
def used_by_pages():
    used = {one for tree in UI.values() for one in referred_to(tree, imported_in(tree)) if is_ours(one)}
    assert triage.change in used
    # It is given a scratch folder, and keeps no part of a path that the browser names.
    return {one for one in used - {background.save_files} if not one.__module__.endswith(".access")}


def test_the_walk_finds_writers():
    assert writes_unguarded(importing.import_files)
    assert writes_unguarded(inspect.unwrap(models.delete_model))
    assert not writes_unguarded(triage.history)


def test_pages_use_no_writer_without_a_guard():
    assert [one.__name__ for one in used_by_pages() if writes_unguarded(one)] == []
    assert [path.name for path in UI if re.search(r"\.(writing|rebuilding|engine)\b", path.read_text())] == [
        "frame.py"
    ]


def test_pages_give_the_desk_no_path():
    def takes_path(function):
        parameters = inspect.signature(function).parameters.values()
        return any(re.search(r"\bPath\b", str(parameter.annotation)) for parameter in parameters)

    takers = {one for one in used_by_pages() if inspect.isfunction(one) and takes_path(one)}
    assert takers == {find_model, importing.stream_name_for}  # the second only shortens a file's name
    for path, tree in UI.items():
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            if ast.unparse(call.func).endswith("find_model"):
                assert len(call.args) + len(call.keywords) == 1, f"{path.name} must use model_named"


def test_no_bare_text_goes_to_st_html_which_would_show_a_file_of_that_name():
    for path, tree in UI.items():
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            if ast.unparse(call.func).endswith(".html"):
                assert not re.match(r"(escape|with_links|link|str)\([^+]*$", ast.unparse(call.args[0])), (
                    path.name
                )


def test_every_page_runs_wholly_behind_the_login():
    for path in PAGES:
        *before, last = UI[path].body[1:]
        assert isinstance(last, ast.With) and ast.unparse(last.items[0]).startswith("page("), path.name
        assert all(isinstance(one, ast.Import | ast.ImportFrom | ast.Assign) for one in before), path.name
