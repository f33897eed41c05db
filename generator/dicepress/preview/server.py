"""The site on this computer alone, served from memory, reloading itself when it is remade."""

import json
import threading
from collections.abc import Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit
from uuid import uuid4

from dicepress.core.errors import DicepressError
from dicepress.core.resources import TEMPLATES
from dicepress.publish.media_types import media_type

HOST = "127.0.0.1"
_STATE = "/__preview"
_PATIENCE = 20
_BLANK = b'<!doctype html><html lang="en"><meta charset="utf-8"><title>Preview</title><body></body>'


class Preview(ThreadingHTTPServer):
    """Each page asks for the state, and the answer waits until it differs from the page's own."""

    daemon_threads = True

    def __init__(self, port: int) -> None:
        try:
            super().__init__((HOST, port), _Request)
        except OSError as error:
            raise DicepressError(
                f"Port {port} cannot be used: {error.strerror}.",
                fix="Choose another with --port, or --port 0 for any that is free.",
            ) from None
        self.changed = threading.Condition()
        self.files: Mapping[str, bytes] = {}
        self.state = {"site": "", "turn": uuid4().hex, "error": ""}

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.server_port}/"

    def show(self, files: Mapping[str, bytes]) -> None:
        with self.changed:
            site = self.state["site"] if files == self.files else uuid4().hex
            self.files = files
            self._announce(site, "")

    def show_error(self, message: str) -> None:
        """Over the last good site, which stays."""
        with self.changed:
            self._announce(self.state["site"], message)

    def _announce(self, site: str, error: str) -> None:
        self.state = {"site": site, "turn": uuid4().hex, "error": error}
        self.changed.notify_all()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser that closes a tab mid-request is not worth a traceback."""


class _Request(BaseHTTPRequestHandler):
    server: Preview

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        # Another site's name for this address must not be able to read an unpublished book.
        if self.headers.get("Host", "").partition(":")[0] not in (HOST, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif address.path == _STATE:
            self._send_state(parse_qs(address.query).get("turn", [""])[0])
        else:
            self._send_file(unquote(address.path).lstrip("/") or "index.html")

    def _send_state(self, turn: str) -> None:
        with self.server.changed:
            self.server.changed.wait_for(lambda: self.server.state["turn"] != turn, _PATIENCE)
            state = json.dumps(self.server.state)
        self._send(HTTPStatus.OK, "application/json", state.encode())

    def _send_file(self, name: str) -> None:
        with self.server.changed:
            files, site = self.server.files, self.server.state["site"]
        status, kind = HTTPStatus.OK, media_type(name)
        if name not in files:
            status = HTTPStatus.NOT_FOUND if files else HTTPStatus.OK
            name, kind = "404.html", "text/html"
        body = files.get(name, _BLANK)
        if kind == "text/html":
            script = (TEMPLATES / "preview/reload.js").read_bytes()
            tag = b'<script data-site="%s">%s</script></body>' % (site.encode(), script)
            body = tag.join(body.rsplit(b"</body>", 1))
        self._send(status, kind, body)

    def _send(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for the designer's mistakes."""
