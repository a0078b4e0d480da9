"""An OIDC token endpoint on loopback, whose tokens the first cluster's OAUTH listener takes."""

import base64
import contextlib
import json
import ssl
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

from service import HOST
from services import security

CLIENT, SECRET = "admin", "client-secret"


@dataclass
class Issuer:
    seconds: int
    url: str = ""
    # The form of each request that got a token, and that token.
    grants: list[tuple[dict[str, list[str]], str]] = field(default_factory=list)

    def answer(self, authorization: str, form: str) -> tuple[int, dict[str, object]]:
        if authorization != "Basic " + base64.b64encode(f"{CLIENT}:{SECRET}".encode()).decode():
            return 401, {"error": "invalid_client"}
        token = security.token(CLIENT, self.seconds)
        self.grants.append((parse_qs(form), token))
        return 200, {"access_token": token, "token_type": "Bearer", "expires_in": self.seconds}


@contextlib.contextmanager
def issuer(seconds: int = 600, tls: bool = False) -> Iterator[Issuer]:
    state = Issuer(seconds)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            form = self.rfile.read(int(self.headers["content-length"])).decode()
            status, reply = state.answer(self.headers["authorization"], form)
            body = json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        if tls:
            context, folder = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), security.certificates()
            context.load_cert_chain(folder / "broker.pem", folder / "broker.key")
            server.socket = context.wrap_socket(server.socket, server_side=True)
        state.url = f"http{'s' * tls}://{HOST}:{server.server_port}/token"
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield state
        finally:
            server.shutdown()
