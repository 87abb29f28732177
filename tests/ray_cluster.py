"""A real Ray cluster that listens and talks on 127.0.0.1 only. Run as a script, this is one of its nodes.

`ray start` can't be held to that. To accept a second node it must look for this machine's public address,
by way of 8.8.8.8. And even with the dashboard and usage statistics off, it starts a process that asks the
cloud metadata addresses who it is, and tells usage-stats.ray.io that statistics are off.
"""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

HOST = "127.0.0.1"
NODE_VARIABLE = "TEST_NODE"
_NO_CALLS_OUT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}


class LoopbackCluster:
    """Each node has one core. `environment` holds what a command needs in order to join."""

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="ray-"))  # short, since it holds Unix sockets
        self.environment = {
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(16),
        }
        self.address = None
        self.nodes = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for name in reversed(list(self.nodes)):
            self.kill(name)
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self, name, **variables):
        """The first is the head."""
        self.nodes[name] = node = subprocess.Popen(
            [sys.executable, "-P", __file__, self.folder, self.address or ""],
            env=os.environ | self.environment | _NO_CALLS_OUT | {NODE_VARIABLE: name} | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = next(line.split()[1] for line in node.stdout if line.startswith("ready "))

    def processes(self, name):
        node = psutil.Process(self.nodes[name].pid)
        return [node, *node.children(recursive=True)]

    def kill(self, name):
        """As a power cut would. All are frozen first, so that none starts another or says goodbye."""
        frozen = set()
        while running := set(self.processes(name)) - frozen:
            for process in running:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            frozen |= running
        for process in frozen:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.nodes.pop(name).communicate()


def be_a_node(folder, head_address):
    from ray._private.node import Node
    from ray._private.parameter import RayParams

    class NodeWithoutDashboard(Node):
        def start_api_server(self, **_):
            pass

    settings = RayParams(
        node_ip_address=HOST,
        gcs_address=head_address or None,
        temp_dir=folder,
        num_cpus=1,
        num_gpus=0,
        resources={"TPU": 0},  # a machine with one would ask its cloud about it
        object_store_memory=200 * 10**6,
        min_worker_port=0,
        max_worker_port=0,
        dashboard_agent_listen_port=0,
        include_dashboard=False,
        include_log_monitor=False,
        no_monitor=True,
        # On a busy machine, Ray would starve its own workers, or kill them for memory that others use.
        _system_config=None if head_address else {"memory_monitor_refresh_ms": 0, "worker_niceness": 0},
    )
    node = NodeWithoutDashboard(settings, head=not head_address)
    print("ready", node.gcs_address, flush=True)
    sys.stdin.read()  # so it ends with whoever started it


if __name__ == "__main__":
    be_a_node(*sys.argv[1:])
