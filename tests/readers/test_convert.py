import json
import subprocess
import sys

import pytest

from tests.commands.conftest import chtrumor

__all__ = ["chtrumor"]


def test_options_and_report(write, chtrumor):
    path = write("tips.csv", "Said;When\nMasks sold out;01/02/2020\n;02/02/2020\n")
    run = chtrumor("convert", path, "--column", "text=Said", "--column", "created-at=When", "--day-first")
    assert json.loads(run.out)["created_at"] == "2020-02-01T00:00:00+00:00"
    assert (
        run.err
        == "Read as: a table with the text in 'Said'.\nwarning: tips.csv, line 3 was skipped: no text.\n"
    )


def test_a_refusal_keeps_the_older_output(write, chtrumor):
    output = write("posts.jsonl", "older")
    run = chtrumor("convert", write("empty.csv", ""), "-o", output)
    assert run.failed
    assert "empty.csv is empty" in run.err
    assert output.read_text() == "older"


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/stdin")
def test_a_pipe():
    command = [sys.executable, "-m", "chtrumor_core", "convert", "/dev/stdin"]
    printed = subprocess.check_output(command, input="Masks sold out\n", encoding="utf-8")
    assert json.loads(printed)["text"] == "Masks sold out"
