"""A real `chtrumor serve` process on loopback."""

import os
import socket
import subprocess
import sys
import time
import urllib.request


class Dashboard:
    def __init__(self, log, *flags, **environment):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = log
        self.flags = flags
        self.environment = environment
        self.process = None

    def launch(self, arguments, environment):
        with self.log.open("ab") as log:
            command = [sys.executable, "-m", "chtrumor_core", *arguments]
            self.process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)

    def is_running(self):
        return self.process.poll() is None

    def start(self):
        arguments = ["serve", "--port", str(self.port), *self.flags]
        self.launch(arguments, os.environ | {"NO_COLOR": "1"} | self.environment)
        for _ in range(600):
            assert self.is_running(), self.log.read_text()
            try:
                urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=5).close()
                return self
            except OSError:
                time.sleep(0.1)
        raise AssertionError(f"The server did not start: {self.log.read_text()}")

    def stop(self):
        """Without warning, as a crash would."""
        if self.process:
            self.process.kill()
            self.process.wait()
