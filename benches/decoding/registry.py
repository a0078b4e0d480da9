"""As much of Confluent's API as a consumer uses, on loopback."""

import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from .data import SCHEMA_IDS

Reply = Mapping[str, object]


def serving(schema_type: str, schema: str) -> AbstractContextManager[str]:
    """Gives the address of a registry that has the schema under each ID, in another spelling."""
    replies = {
        f"/schemas/ids/{number}": {"schemaType": schema_type, "schema": schema + "\n" * number}
        for number in SCHEMA_IDS
    }
    return replying(replies)


@contextmanager
def replying(replies: Mapping[str, Reply]) -> Iterator[str]:
    """Gives the address of a registry that answers each of these paths."""

    class Handler(BaseHTTPRequestHandler):
        # Like a real one, it keeps a connection open.
        protocol_version = "HTTP/1.1"
        wbufsize = -1

        def do_GET(self) -> None:
            reply = replies.get(urlsplit(self.path).path)
            body = json.dumps(reply or {"error_code": 40403, "message": "Schema not found"})
            self.send_response(200 if reply else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
