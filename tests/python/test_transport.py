"""Headers and failures, against a small server of the test's own."""

import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from statescope import Client, StatescopeError, UnreachableError


@contextmanager
def serving(body=b"{}", status=200):
    """Yields the port, and a list that gains each request's Authorization header."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            seen.append(self.headers["Authorization"])
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server.server_port, seen
        finally:
            server.shutdown()


def test_sends_the_token_as_a_bearer(monkeypatch):
    with serving() as (port, seen):
        Client(f"127.0.0.1:{port}").recordings()
        monkeypatch.setenv("STATESCOPE_TOKEN", "from-a-file\r\n")
        Client(f"127.0.0.1:{port}").recordings()
        Client(f"127.0.0.1:{port}", token="given").recordings()
        Client(f"127.0.0.1:{port}", token="").recordings()
    assert seen == [None, "Bearer from-a-file", "Bearer given", None]


def test_a_broken_token_is_refused_and_not_shown():
    with pytest.raises(StatescopeError, match="copy it again") as error:
        Client("127.0.0.1:1", token="secret\nmore")
    assert "secret" not in str(error.value)


@pytest.mark.parametrize("status", [200, 307, 404])
def test_another_kind_of_server_is_named_and_not_followed(status):
    with (
        serving(b"<html>", status) as (port, seen),
        pytest.raises(UnreachableError, match="not a Statescope"),
    ):
        Client(f"127.0.0.1:{port}").recordings()
    assert len(seen) == 1


def test_json_that_is_cut_short_or_broken_comes_as_text():
    values = [
        {"name": "cut", "value": {"json": "[1, 2", "truncated": True}},
        {"name": "broken", "value": {"json": "{arrows}"}},
    ]
    reply = {"total": 1, "machines": [{"id": "1", "values": values}]}
    with serving(json.dumps(reply).encode()) as (port, _):
        [machine] = Client(f"127.0.0.1:{port}", recording="any").machines()
    assert machine.values == {"cut": "[1, 2…", "broken": "{arrows}"}


def test_no_server_is_an_error_with_the_fix():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(UnreachableError, match="statescope serve"):
            Client(f"127.0.0.1:{unused.getsockname()[1]}").recordings()


@pytest.mark.parametrize("url", ["ftp://127.0.0.1", "http://", "127.0.0.1:port", "http://[::1"])
def test_a_wrong_url_is_refused(url):
    with pytest.raises(StatescopeError, match="is not a URL"):
        Client(url)
