import socket
import threading

import pytest

from chtrumor_core import datasets
from chtrumor_core.datasets import CATALOG, fetch
from chtrumor_core.errors import DownloadError, WorkspaceError


@pytest.mark.parametrize("name", CATALOG)
def test_a_download_gives_every_split_and_the_same_posts_as_a_copy(name, home, saved):
    assert not datasets.is_present(name)

    assert datasets.download(name) == home / "datasets" / name

    assert datasets.is_present(name)
    assert [path.name for path in (home / "datasets").iterdir()] == [name]
    assert datasets.available_splits(name) == list(CATALOG[name].splits)
    for split in CATALOG[name].splits:
        assert datasets.load(name, split) == datasets.load(name, split, copy=saved)


def test_progress_counts_bytes(published):
    reports = []
    datasets.download("checkthat2020", lambda *report: reports.append(report))
    for file, content in published["checkthat2020"].items():
        assert (f"Downloading {file}", len(content), len(content)) in reports


@pytest.mark.parametrize("answer", [None, lambda request: request.send_error(503), b"<html>Sign in</html>"])
def test_an_optional_file_that_fails_is_left_out(published, answer, caplog):
    published["checkthat2022"]["CT22_english_1A_checkworthy_test_gold.zip"] = answer
    datasets.download("checkthat2022")
    assert datasets.available_splits("checkthat2022") == ["train", "dev", "dev_test"]
    assert "test_gold.zip was left out" in caplog.text


def promises(length):
    def answer(request):
        request.send_response(200)
        request.send_header("Content-Length", str(length))
        request.end_headers()
        request.wfile.write(b"x" * 100_000)

    return answer


@pytest.mark.parametrize(
    ("name", "file", "answer", "cause"),
    [
        ("checkthat2020", "test-input.zip", None, "status 404"),
        ("checkthat2020", "v2.zip", lambda request: request.send_error(503), "status 503"),
        ("checkthat2020", "test-input.zip", promises(200_000), "before the file was complete"),
        ("checkthat2020", "test-input.zip", promises(10**10), "larger than 500 MB"),
        ("checkthat2020", "test-input.zip", b"<html>Sign in to the wifi</html>", "not an archive"),
        ("semeval2017", "subtaskb.json", b"<html>Moved</html>", "not the set's answer key"),
        ("pheme", "PHEME_veracity.tar.bz2", b"something else", "checksum"),
    ],
)
def test_a_failure_names_its_cause_and_changes_nothing(name, file, answer, cause, published, workspace_files):
    datasets.download(name)
    before = workspace_files()
    published[name][file] = answer

    with pytest.raises(DownloadError, match=cause) as raised:
        datasets.download(name)

    assert f"chtrumor datasets add {name} PATH" in str(raised.value)
    assert all(remote.url in str(raised.value) for remote in CATALOG[name].files)
    assert workspace_files() == before


def test_a_silent_server_times_out(published, monkeypatch):
    monkeypatch.setattr(fetch, "TIMEOUT_SECONDS", 0.1)
    finished = threading.Event()
    published["checkthat2020"]["v2.zip"] = lambda request: finished.wait(10)
    with pytest.raises(DownloadError, match="did not answer"):
        datasets.download("checkthat2020")
    finished.set()


def test_an_unreachable_server(monkeypatch, workspace_files):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("CHTRUMOR_DATASETS_MIRROR", f"http://127.0.0.1:{not_listening.getsockname()[1]}")
        with pytest.raises(DownloadError, match="could not be reached"):
            datasets.download("pheme")
    assert workspace_files() == {}


def test_an_interrupted_download_leaves_nothing(workspace_files):
    def interrupt(task, done, total):
        if done and "test-input" in task:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        datasets.download("checkthat2020", interrupt)
    assert workspace_files() == {}


def test_a_workspace_that_is_a_file(home):
    home.write_text("not a folder")
    with pytest.raises(WorkspaceError, match="CHTRUMOR_HOME"):
        datasets.download("pheme")
