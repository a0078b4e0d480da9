"""Requests in JSON, whose refusals are answers too."""

import json
import urllib.error
import urllib.request
from typing import Any


def call(method: str, url: str, body: object = None) -> tuple[int, Any]:
    """The status, and the reply's JSON or else None."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
    try:
        reply = urllib.request.urlopen(request, timeout=60)
    except urllib.error.HTTPError as refusal:
        reply = refusal
    with reply:
        try:
            return reply.status, json.load(reply)
        except ValueError:
            return reply.status, None


def must(method: str, url: str, body: object = None) -> Any:
    status, reply = call(method, url, body)
    if status >= 300:
        raise RuntimeError(f"{method} {url}: {status} {reply}")
    return reply
