"""Stands before a listener without TLS, to see what a client sends when it logs in."""

import contextlib
import re
import select
import socket
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from socketserver import BaseRequestHandler, ThreadingTCPServer

from service import HOST


@dataclass
class Relay:
    address: str = ""
    sent: bytearray = field(default_factory=bytearray)

    def bearer_logins(self) -> list[dict[str, str]]:
        """The pairs of each OAUTHBEARER message (RFC 7628, section 3.1)."""
        messages = re.findall(rb"n,,\x01(.*?)\x01\x01", bytes(self.sent))
        return [dict(pair.split("=", 1) for pair in it.decode().split("\x01")) for it in messages]


@contextlib.contextmanager
def relay(port: int) -> Iterator[Relay]:
    state = Relay()

    class Handler(BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection((HOST, port)) as broker, contextlib.suppress(OSError):
                while True:
                    ready = select.select([self.request, broker], [], [])[0][0]
                    if not (data := ready.recv(1 << 16)):
                        return
                    if ready is broker:
                        self.request.sendall(data)
                    else:
                        state.sent += data
                        broker.sendall(data)

    with ThreadingTCPServer((HOST, 0), Handler) as server:
        server.daemon_threads = True
        state.address = f"{HOST}:{server.socket.getsockname()[1]}"
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield state
        finally:
            server.shutdown()
