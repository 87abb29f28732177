"""The server and its worker, forked from a process that has already loaded the libraries."""

import multiprocessing
import os
import sys
from unittest import mock

from chtrumor_core.cli import main
from chtrumor_core.worker import runner
from chtrumor_core.worker.lifeline import when_input_closes
from tests.browser.dashboard import Dashboard
from tests.embedders import grouper_with

_forking = multiprocessing.get_context("forkserver")
_forking.set_forkserver_preload(["tests.browser.preloaded"])


class ForkedDashboard(Dashboard):
    is_quick = False

    def launch(self, arguments, environment):
        self.process = _started(_serve, self.log, environment, arguments)
        self.worker = _started(_work, self.log, environment, self.is_quick)

    def is_running(self):
        return self.process.is_alive()

    def stop(self):
        self.process.kill()
        self.worker.terminate()  # as when its server dies, it gives up its lease first
        self.process.join()
        self.worker.join()


def _started(*arguments):
    process = _forking.Process(target=_run, args=arguments, daemon=True)
    process.start()
    return process


def _run(function, log, environment, *arguments):
    os.environ.clear()
    os.environ.update(environment)
    with log.open("ab") as output:
        for stream in (1, 2):
            os.dup2(output.fileno(), stream)
    os.dup2(multiprocessing.parent_process().sentinel, 0)  # which closes if the tests are killed
    function(*arguments)


def _serve(arguments):
    when_input_closes(lambda: os._exit(1))
    sys.argv = ["chtrumor", *arguments]
    with mock.patch("chtrumor_core.worker.supervisor.ensure_worker"):
        main()


class _MatchingWhenAsked(runner.Matching):
    def pending(self, connection):
        return not self.is_background(connection) and super().pending(connection)


def _work(is_quick):
    if is_quick:
        quicker = {runner.Grouper: grouper_with, runner.Matching: _MatchingWhenAsked}
        runner._TASKS = [quicker.get(task, task) for task in runner._TASKS]
    runner.main()
