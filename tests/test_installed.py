"""The wheel, unpacked away from the checkout, has everything that the command needs."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

from chtrumor_core.paths import APP_ROOT, SAMPLE

pytestmark = pytest.mark.slow

DASHBOARD = """
from streamlit.testing.v1 import AppTest
from chtrumor_core.paths import APP_ROOT
app = AppTest.from_file(str(APP_ROOT / "app.py"), default_timeout=120).run()
assert not app.exception and app.selectbox[0].value == "Sample (invented)"
print(APP_ROOT)
"""


def test_the_wheel_works_away_from_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=APP_ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    installed = tmp_path / "site" / "chtrumor_core" / "_app"
    assert {path.name for path in (tmp_path / "site").iterdir() if path.suffix != ".dist-info"} == {
        "chtrumor_core"
    }
    assert (installed / ".streamlit" / "config.toml").is_file()

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        run = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert run.returncode == 0, run.stderr
        return run.stdout

    (tmp_path / "posts.jsonl").write_bytes(b"".join(SAMPLE.read_bytes().splitlines(keepends=True)[:5]))
    ranked = python("-m", "chtrumor_core", "rank", "posts.jsonl", "--format", "jsonl").splitlines()
    assert len({json.loads(line)["score"] for line in ranked}) == 5
    assert "336 added" in python("-m", "chtrumor_core", "import", "--sample")
    assert python("-c", DASHBOARD).strip() == str(installed)


def test_onnx_runtime_is_told_to_report_nothing_before_it_loads():
    check = """import os, sys, chtrumor_core
print(os.environ["ORT_DISABLE_TELEMETRY"], "onnxruntime" in sys.modules)"""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    assert subprocess.check_output([sys.executable, "-c", check], env=environment).split() == [b"1", b"False"]
