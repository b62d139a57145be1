"""A web server for this machine alone. Each answer is made when it is asked for."""

import re
import selectors
import socket
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from typing import Any, NamedTuple, NoReturn, cast

from whichtests.errors import WhichtestsError

_LOOPBACK = "127.0.0.1"
# Any port, since a tunnel changes it. Any other name may be a foreign site that was made to resolve to this machine.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?", re.IGNORECASE)
_TEXT = "text/plain"
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_SECONDS_TO_NOTICE_CTRL_C = 0.5
"""On Windows it does not end a wait for sockets."""


class Route(NamedTuple):
    media_type: str
    make: Callable[[], str]


class Server(TCPServer):
    # On Windows it would let two servers share a port.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64

    def __init__(self, port: int, routes: Mapping[str, Route]) -> None:
        """With port 0, the system picks one."""
        self.routes = routes
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except OSError as error:
            raise WhichtestsError(f"cannot listen on port {port}: {error.strerror}; give another --port") from error
        self.url = f"http://{_LOOPBACK}:{self.server_address[1]}/"

    def serve(self) -> NoReturn:
        """Without threads, since the index forks. Browsers open spare connections, so each waits until it speaks."""
        with selectors.DefaultSelector() as waiting:
            waiting.register(self.socket, selectors.EVENT_READ)
            while True:
                for ready, _ in waiting.select(_SECONDS_TO_NOTICE_CTRL_C):
                    with suppress(ConnectionError):
                        if ready.fileobj is self.socket:
                            connection, address = self.get_request()
                            waiting.register(connection, selectors.EVENT_READ, address)
                        else:
                            waiting.unregister(ready.fileobj)
                            with cast(socket.socket, ready.fileobj) as connection:
                                self.finish_request(connection, ready.data)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 10

    def do_GET(self) -> None:
        self.wfile.write(self._start_reply())

    def do_HEAD(self) -> None:
        self._start_reply()

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is kept for the panels' warnings."""

    def _start_reply(self) -> bytes:
        status, media_type, text = self._answer()
        body = text.encode(errors="backslashreplace")
        self.send_response(status)
        own = {"Content-Type": f"{media_type}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (own | _HEADERS).items():
            self.send_header(name, value)
        self.end_headers()
        return body

    def _answer(self) -> tuple[HTTPStatus, str, str]:
        if not _OWN_HOST.fullmatch(",".join(self.headers.get_all("Host", []))):
            return HTTPStatus.FORBIDDEN, _TEXT, f"Use {self.server.url}\n"
        if not (route := self.server.routes.get(self.path.partition("?")[0])):
            return HTTPStatus.NOT_FOUND, _TEXT, f"There is only {' and '.join(self.server.routes)}\n"
        try:
            return HTTPStatus.OK, route.media_type, route.make()
        except (WhichtestsError, OSError) as error:
            return HTTPStatus.INTERNAL_SERVER_ERROR, _TEXT, f"whichtests: {error}\n"
