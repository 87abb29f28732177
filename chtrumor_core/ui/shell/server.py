"""Runs Streamlit on app.py. The settings that never vary are in .streamlit/config.toml."""

import json
from urllib.parse import urlsplit

from streamlit.runtime.pages_manager import PagesManager
from streamlit.web import cli

from chtrumor_core.paths import APP_ROOT
from chtrumor_core.ui.shell.door import Door
from chtrumor_core.ui.shell.download_errors import explain_failed_downloads
from chtrumor_core.ui.shell.gate import install_gate
from chtrumor_core.ui.shell.login import PROXY_USER, use_door
from chtrumor_core.ui.shell.turn_taking import make_fragments_take_turns


def run_server(host: str, port: int, door: Door, *, open_browser: bool) -> None:
    use_door(door)
    # Otherwise the first page to be opened would run without app.py, under Streamlit's own list of pages.
    PagesManager.uses_pages_directory = False
    flags = [f"--server.address={host}", f"--server.port={port}", f"--server.headless={not open_browser}"]
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    # Allowing only these hosts prevents DNS rebinding.
    names = [host, "localhost", "127.0.0.1"]
    if door.login_url:
        url = door.login_url.replace("{port}", str(port))
        public = urlsplit(url)
        names.append(public.hostname or host)
        flags.append(f"--server.corsAllowedOrigins={public.scheme}://{public.netloc}")
    if door.user_header:
        flags.append(f"--server.trustedUserHeaders={json.dumps({door.user_header: PROXY_USER})}")
    flags += [f"--server.allowedHosts={name}" for name in (["*"] if door.behind_proxy else names)]
    print(f"chtrumor is starting at {url} (Ctrl+C stops it)", flush=True)
    install_gate(door, names)
    make_fragments_take_turns()
    explain_failed_downloads()
    cli.main(["run", str(APP_ROOT / "app.py"), *flags], prog_name="streamlit")
