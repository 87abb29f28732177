import io
import logging
import traceback
import zipfile
from datetime import date

import pytest

from chtrumor_core.datasets.fetch import MIRROR_VARIABLE
from chtrumor_core.desk.factchecks.archives import all_archives, coverage, import_snopes, search_google
from chtrumor_core.errors import ChtrumorError, DownloadError
from chtrumor_core.factchecks import google as client
from tests.factchecks.fake_google import KEY, found
from tests.live.fakes.server import DROP, Reply
from tests.workspaces import only_sqlite


def test_a_search_keeps_each_publishers_check_and_survives_a_malformed_one(store, google):
    google.claims = [
        found("Garlic cures it", "A", "B"),
        {"claimant": "garlic"},
        found("Garlic is banned", "A"),
    ]
    results, report = search_google(store, " garlic\n")
    assert [(one.check.claim, one.check.publisher) for one in results] == [
        ("Garlic cures it", "A"),
        ("Garlic cures it", "B"),
        ("Garlic is banned", "A"),
    ]
    assert (results[0].check.rating, results[0].check.published) == ("False", date(2020, 4, 2))
    assert (report.added, report.reading.rejected_count) == (3, 1)
    again, report = search_google(store, "garlic")
    assert (again, report.added) == (results, 0)


def test_a_search_without_results_stores_nothing(store, google):
    assert search_google(store, "a & b = c?")[0] == all_archives(store) == []
    assert google.requests[0].query["query"] == "a & b = c?"


def test_paging_ends(store, google):
    google.claims = [found(f"Garlic {'x' * n}", "A") for n in range(50)]
    assert (len(search_google(store, "garlic")[0]), len(google.requests)) == (6, 3)


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (Reply({"error": {"message": f"API key not valid: {KEY}"}}, 400), "refused the key"),
        (Reply({"error": {"message": KEY}}, 403), "Enable the Fact Check Tools API"),
        (Reply({}, 429), "quota"),
        (Reply(KEY.encode(), 503), "HTTP 503"),
        (Reply({}, 302, {"location": "/elsewhere"}), "HTTP 302"),
        (Reply(b"<html>Sign in</html>"), "can't be read"),
        (DROP, "failed or was dropped"),
    ],
)
def test_a_failure_is_explained_without_the_key(store, google, reply, advice):
    google.fail(reply)
    with pytest.raises(ChtrumorError, match=advice) as raised:
        search_google(store, "garlic")
    assert KEY not in "".join(traceback.format_exception(raised.value))
    assert len(google.requests) == 1


@only_sqlite
def test_the_key_reaches_no_address_log_or_file(store, google, home, caplog):
    google.claims = [found("Garlic cures it", "A")]
    with caplog.at_level(logging.DEBUG):
        search_google(store, "garlic")
    saved = b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert b"Garlic cures it" in saved and "claims:search" in caplog.text
    assert KEY.encode() not in saved and KEY not in caplog.text + str(google.requests[0].query)


def test_without_a_key_nothing_is_sent(store, google, monkeypatch):
    monkeypatch.delenv(client.KEY)
    with pytest.raises(ChtrumorError, match=client.KEY):
        search_google(store, "garlic")
    assert not google.requests


def test_the_snopes_set_is_downloaded_or_says_how_to_bring_a_copy(store, google, monkeypatch):
    monkeypatch.setenv(MIRROR_VARIABLE, google.url)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("v3/verified_claims.docs.tsv", "\tvclaim\ttitle\n0\tCats vote.\tDo they?\n")
    google.fail(Reply(b"", 404), Reply(packed.getvalue()[:60]), Reply(packed.getvalue()), at="/v3.zip")
    for cause in ("status 404", "damaged"):
        with pytest.raises(DownloadError, match=f"{cause}.*import it as a file"):
            import_snopes(store)
    assert import_snopes(store).added == 1
    assert list(map(coverage, all_archives(store))) == ["1 fact-check, all from before COVID"]
