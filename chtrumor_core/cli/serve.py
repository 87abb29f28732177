"""`chtrumor serve`."""

import errno
import os
import socket
import sys
from typing import Annotated

import typer

from chtrumor_core.cli.inputs import workspace
from chtrumor_core.errors import InputError


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    browser: Annotated[bool, typer.Option(help="Open a browser, when started from a terminal.")] = True,
    behind_proxy: Annotated[
        bool,
        typer.Option("--behind-proxy", help="A proxy with a login guards it, so any address is allowed."),
    ] = False,
    login: Annotated[
        bool, typer.Option("--login", help="Ask for an OIDC login, also on 127.0.0.1 or behind a proxy.")
    ] = False,
    user_header: Annotated[
        str | None, typer.Option(metavar="NAME", help="The header in which the proxy names the user.")
    ] = None,
) -> None:
    """Start the dashboard and its background worker."""
    from chtrumor_core.desk.team import team_file
    from chtrumor_core.ui.shell.door import choose_door

    door = choose_door(host, login=login, behind_proxy=behind_proxy, user_header=user_header)
    if team_file().exists() and not door.has_roles:
        typer.echo(
            f"warning: {team_file()} is not in use, so everyone can do everything. "
            "Add --login, or --behind-proxy with --user-header.",
            err=True,
        )
    _check_address(host, port)
    from chtrumor_core.ui.shell.server import run_server
    from chtrumor_core.worker.supervisor import ensure_worker

    workspace().close()  # a database that can't be used is reported here, before anything starts
    ensure_worker()
    run_server(host, port, door, open_browser=browser and sys.stdout.isatty())


def _check_address(host: str, port: int) -> None:
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        if os.name == "posix":  # as the server does, so that a port just given up counts as free
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((host, port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise InputError(
                    f"Port {port} is in use. If chtrumor is already running, open http://{host}:{port}; "
                    f"otherwise choose another, such as --port {port % 65535 + 1}."
                ) from error
            raise InputError(
                f"Can't listen on {host}:{port}: {error.strerror}. Choose another --host or --port."
            ) from error
