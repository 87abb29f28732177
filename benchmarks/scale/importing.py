"""An import's time and memory, each in a process of its own, beside a bare pandas.to_sql."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.scale.workspaces import STREAM

# Loading the libraries is not timed. The peak is that of the whole process, as Linux reports it.
_MEASURE = """
import re, sys, time
{ready}
started, cpu_before = time.perf_counter(), time.process_time()
{work}
took, status = time.perf_counter() - started, open("/proc/self/status").read()
print(took, int(re.search("VmHWM:(.*)kB", status)[1]) / 1024, time.process_time() - cpu_before)
"""
_OURS = _MEASURE.format(
    ready="from chtrumor_core.desk.posts.importing import Path, Store, import_files; store = Store.open()",
    work=f"import_files(store, [Path(sys.argv[1])], {STREAM!r})",
)
_PANDAS = _MEASURE.format(
    ready="import pandas, sqlite3",
    work="pandas.read_csv(sys.argv[1]).to_sql('posts', sqlite3.connect(sys.argv[2]), index=False)",
)


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float


def of_import(file: Path, home: Path) -> Cost:
    """Leaves the workspace in `home`."""
    shutil.rmtree(home, ignore_errors=True)
    return _cost(_OURS, file, CHTRUMOR_HOME=str(home))


def of_pandas(file: Path) -> Cost:
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        return _cost(_PANDAS, file, Path(folder, "bare.db"))


def _cost(program: str, *arguments: Path, **environment: str) -> Cost:
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return Cost(*map(float, subprocess.check_output(command, env=os.environ | environment).split()))
