"""Machines that the tests don't run on: their GPUs, SQLite versions and pipes are simulated."""

import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE

import pytest
import torch
from packaging.requirements import Requirement

from chtrumor_core.errors import WorkspaceError
from chtrumor_core.models.encoders import hardware
from chtrumor_core.paths import APP_ROOT
from chtrumor_core.store import Store
from tests.workspaces import python


def test_only_the_main_thread_gets_apples_gpu(monkeypatch):
    monkeypatch.setattr(hardware, "_cuda_works", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    with ThreadPoolExecutor() as pool:
        assert (hardware.best_device().type, pool.submit(hardware.best_device).result().type) == (
            "mps",
            "cpu",
        )


def test_a_card_without_kernels_is_ignored(monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    assert not hardware._cuda_works.__wrapped__()


def test_work_moves_to_the_cpu_when_the_gpu_is_full():
    class Network(torch.nn.Module):
        place = "gpu"

        def cpu(self):
            self.place = "cpu"

        def forward(self):
            if self.place == "gpu":
                raise torch.OutOfMemoryError("CUDA out of memory")
            return "done"

    network = Network()
    assert hardware.falling_back_to_cpu(network, network) == "done"
    with pytest.raises(RuntimeError, match="size"):
        hardware.falling_back_to_cpu(network, lambda: torch.ones(2) + torch.ones(3))


def test_a_process_watches_its_parent_without_reading_its_standard_input():
    program = (
        "import os, threading; from chtrumor_core.worker.lifeline import when_input_closes;"
        "closed = threading.Event(); when_input_closes(closed.set);"
        "print(os.read(0, 1), closed.is_set(), flush=True); print(closed.wait(30))"
    )
    with python("-c", program, stdin=PIPE, stdout=PIPE) as process:
        assert process.stdout.readline() == "b'' False\n"
        assert process.communicate()[0] == "True\n"


def test_torch_is_not_pinned_on_a_mac():
    pin = Requirement(re.search(r"TORCH := '(.*)'", (APP_ROOT / "Makefile").read_text())[1])
    assert [pin.marker.evaluate({"sys_platform": name}) for name in ("linux", "darwin")] == [True, False]


def test_an_old_sqlite_is_refused_with_the_next_step(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(WorkspaceError, match=r"3\.35 or newer.*newer Python"):
        Store.open()
