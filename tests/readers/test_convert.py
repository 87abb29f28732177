import json
import subprocess
import sys

import pytest


def convert(*arguments, **more):
    command = [sys.executable, "-c", "from chtrumor_core.cli import main; main()", "convert", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **more)


def test_options_and_report(write):
    path = write("tips.csv", "Said;When\nMasks sold out;01/02/2020\n;02/02/2020\n")
    run = convert(path, "--column", "text=Said", "--column", "created-at=When", "--day-first")
    assert json.loads(run.stdout)["created_at"] == "2020-02-01T00:00:00+00:00"
    assert (
        run.stderr
        == "Read as: a table with the text in 'Said'.\nwarning: tips.csv, line 3 was skipped: no text.\n"
    )


def test_a_refusal_keeps_the_older_output(write):
    output = write("posts.jsonl", "older")
    run = convert(write("empty.csv", ""), "-o", output)
    assert run.returncode != 0
    assert "empty.csv is empty" in run.stderr
    assert output.read_text() == "older"


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/stdin")
def test_a_pipe():
    assert json.loads(convert("/dev/stdin", input="Masks sold out\n").stdout)["text"] == "Masks sold out"
