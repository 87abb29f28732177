"""What only a real process shows."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

WITHOUT_A_MODEL = """
import contextlib, sys
from chtrumor_core.cli import main

path = sys.argv[1]
for arguments in (["--help"], ["train", "--help"], ["convert", path], ["models"], ["rank", path + ".absent"]):
    sys.argv = ["chtrumor", *arguments]
    with contextlib.suppress(SystemExit):
        main()
print("imported:", *sorted({"torch", "transformers", "sklearn", "streamlit"} & sys.modules.keys()))
"""


def test_commands_that_need_no_model_import_no_torch(models, tweets):
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_A_MODEL, tweets], encoding="utf-8")
    assert '"check_worthy": true' in printed
    assert models.ranker.id in printed
    assert printed.endswith("imported:\n")


@pytest.mark.parametrize("command", ["rank", "models"])
def test_a_closed_pipe_ends_quietly(models, tweets, command):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [sys.executable, "-m", "chtrumor_core", command, *([tweets] if command == "rank" else [])]
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    run = subprocess.run(
        arguments, stdout=writer, stderr=subprocess.PIPE, text=True, env=buffered, check=False
    )
    os.close(writer)
    assert [line.split()[0] for line in run.stderr.splitlines()] == (
        ["Read", "Model:", "Scoring"] if command == "rank" else []
    )
