import io
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar

import pytest

from chtrumor_core.desk import access
from chtrumor_core.desk.access import GuardedStore, Right
from chtrumor_core.desk.annotation import annotating, disputes
from chtrumor_core.desk.claims import claims, triage
from chtrumor_core.desk.posts import exporting, importing, streams
from chtrumor_core.desk.team import Role, read_team, team_file
from chtrumor_core.errors import AccessError, WorkspaceError
from chtrumor_core.paths import SAMPLE
from chtrumor_core.records.labels import YES
from chtrumor_core.records.posts import Question
from tests.team.desk_functions import desk_functions
from tests.workspaces import add, post, rows, store, tweet_id

__all__ = ["store"]

ANN, ED, ADA = "ann@example.org", "ed@example.org", "ada@example.org"
TEAM = f'annotators = ["{ANN}"]\neditors = ["{ED}"]\nadmins = ["{ADA}"]\n'
LEAST_ROLES = {
    Role.ANNOTATOR: "cases.complete_study "
    "annotating.annotate annotating.remark annotating.undo triage.add_note claims.claims_of "
    "background.retry conversation.read_next fact_checks.look_up rivals.request_scores rivals.stop_scoring "
    "studies.ask studies.ask_again tips.send_tip tips.take_findings",
    Role.ADMIN: "alerts.add_alert alerts.remove_alert "
    "streams.delete_stream archives.remove_archive models.delete_model rechecking.submit_recheck",
}


@pytest.fixture
def stream(store):
    return add(store, "Posts", [post(1), post(2)])


@pytest.fixture
def sign_in(store, stream, monkeypatch):
    """As in a server, only the thread that serves a person knows who they are."""
    signed_in = ContextVar("signed_in", default=None)

    def identify():
        if signed_in.get() is None:
            raise AccessError("Not signed in.")
        return signed_in.get()

    team_file().parent.mkdir(exist_ok=True)
    team_file().write_text(TEAM)
    monkeypatch.setattr(access, "_identify", identify)
    return signed_in.set


@pytest.fixture
def pages(store):
    return GuardedStore(store.engine)


def test_without_a_login_everything_is_allowed_under_any_name(pages, stream):
    disputes.rule(pages, tweet_id(1), Question.CHECK_WORTHY, YES, "Sam")
    assert rows(pages, "SELECT annotator FROM annotations") == [("Sam",)]
    streams.delete_stream(pages, stream)
    assert streams.all_streams(pages) == []


def test_each_function_refuses_every_lesser_role_before_it_does_anything(sign_in):
    guarded = {name: function for name, function in desk_functions().items() if hasattr(function, "right")}
    least = {name: role for role, names in LEAST_ROLES.items() for name in names.split()}
    assert least.keys() < guarded.keys()
    for name, function in guarded.items():
        assert function.right.role == least.get(name, Role.EDITOR), name
        for address, role in ((None, 0), ("eve@example.org", 0), (ANN, 1), (ED, 2), (ADA, 3)):
            sign_in(address)
            # Whoever is let through trips over the missing arguments.
            with pytest.raises(AccessError if role < function.right.role else TypeError):
                function()


def test_every_export_needs_the_right_to_export():
    exports = {name: one for name, one in desk_functions().items() if ".export_" in name}
    assert "comparing.export_run" in exports
    assert [name for name, one in exports.items() if getattr(one, "right", None) is not Right.EXPORT] == []


def test_people_write_under_their_verified_address(pages, sign_in):
    sign_in("Ann@Example.ORG")
    annotating.annotate(pages, tweet_id(1), Question.CHECK_WORTHY, YES, ADA)
    sign_in(ED)
    disputes.rule(pages, tweet_id(1), Question.CHECK_WORTHY, YES, by=ADA)
    claim = claims.claim_of(pages, tweet_id(1))
    triage.change(pages, [claim], ADA, status="done", owner=ANN)
    assert sorted(rows(pages, "SELECT annotator FROM annotations")) == [(ANN,), (ED,)]
    assert {event.by for event in triage.history(pages, claim)} == {ED}
    assert triage.states(pages, [claim])[claim].owner == ANN


def test_a_refusal_says_who_can(sign_in):
    sign_in(ANN)
    assert access.refusal(Right.RULE) == "Only editors and admins can rule on disputes. You are an annotator."
    assert access.refusal(Right.LABEL) is None


def test_a_writer_without_a_guard_is_refused_even_to_an_admin(pages, sign_in, stream):
    sign_in(ADA)
    streams.rename_stream(pages, stream, "Renamed")  # and its leave to write ends with it
    with pytest.raises(AccessError, match="No role allows this"):
        importing.import_files(pages, [SAMPLE])
    assert [one.name for one in streams.all_streams(pages)] == ["Renamed"]


def test_a_change_to_the_list_holds_at_once_for_reading_too(pages, sign_in, stream):
    sign_in(ED)
    assert streams.all_streams(pages) == [stream]
    team_file().write_text(TEAM.replace(ED, "other@example.org"))
    with pytest.raises(AccessError, match="not in this team"):
        streams.all_streams(pages)
    team_file().unlink()
    with pytest.raises(WorkspaceError, match="is missing"):
        streams.all_streams(pages)


def test_a_download_runs_for_whoever_was_offered_it_with_the_role_they_have_then(pages, sign_in):
    def export():
        exporting.export_annotations(pages, None, exporting.ExportFormat.CSV, out := io.BytesIO())
        return out.getvalue()

    sign_in(ED)
    offered = access.on_behalf(export)
    sign_in(None)
    with ThreadPoolExecutor(1) as thread:
        assert b"annotator" in thread.submit(offered).result()
        with pytest.raises(AccessError, match="Not signed in"):
            thread.submit(export).result()
        team_file().write_text(f'annotators = ["{ED}"]')
        with pytest.raises(AccessError, match="Only editors and admins can export"):
            thread.submit(offered).result()


def test_a_look_alike_address_is_someone_else(sign_in):
    team_file().write_text('admins = ["kim@example.org"]')
    sign_in("\N{KELVIN SIGN}im@example.org")
    with pytest.raises(AccessError, match="not in this team"):
        access.member()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_list_is_read_as_editors_save_it_and_a_double_entry_gets_the_lesser_role(home, encoding):
    home.mkdir()
    text = f'# The desk\r\nadmins = [" ADA@example.org ", "{ED}"]\r\neditors = ["{ED}",]\r\n'
    team_file().write_bytes(text.encode(encoding))
    assert read_team() == {ADA: Role.ADMIN, ED: Role.EDITOR}


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"", "names nobody"),
        (b'admins = ["ada@example.org"', "not valid TOML"),
        (b'admin = ["ada@example.org"]', "Check the spelling"),
        (b'admins = "ada@example.org"', "no square brackets"),
        (b'admins = ["ada@example.org", 7]', "entry 2 of its admins"),
        (b'editors = ["*@example.org"]', "entry 1 of its editors"),
        (b'editors = ["ada@example.org,ed@example.org"]', "entry 1 of its editors"),
        (b'editors = [""]', "entry 1 of its editors"),
    ],
)
def test_a_damaged_list_lets_nobody_in_and_names_nobody(home, content, fault):
    home.mkdir()
    team_file().write_bytes(content)
    with pytest.raises(WorkspaceError, match=f"Nobody is let in.*team.toml.*{fault}") as raised:
        read_team()
    assert ADA not in str(raised.value)
