"""An https proxy on loopback, which passes requests and WebSockets on to a dashboard."""

import re
import socket
import threading
from contextlib import suppress
from select import select
from socketserver import BaseRequestHandler, ThreadingTCPServer


class HttpsProxy(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, tls):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.tls, self.target_port = tls, None
        self.keeps_host = True  # some proxies name the server behind them instead
        self.url = f"https://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def forwarded(self, sent):
        host = rb"\g<1>" if self.keeps_host else b"127.0.0.1:%d" % self.target_port
        return re.sub(rb"\r\nHost: (\S+)", b"\r\nX-Forwarded-Proto: https\r\nHost: " + host, sent)


class _Handler(BaseRequestHandler):
    def handle(self):
        proxy = self.server
        with (
            suppress(OSError),
            proxy.tls.wrap_socket(self.request, server_side=True) as browser,
            socket.create_connection(("127.0.0.1", proxy.target_port)) as dashboard,
        ):
            while True:
                sender = browser if browser.pending() else select([browser, dashboard], [], [])[0][0]
                if not (sent := sender.recv(65536)):
                    return
                if sender is browser:
                    dashboard.sendall(proxy.forwarded(sent))
                else:
                    browser.sendall(sent)
