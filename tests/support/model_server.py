"""A model's server on loopback, which speaks both protocols and refuses a request that the real ones would."""

import json
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator

KEY = "key-of-this-test"


class Request(NamedTuple):
    path: str
    headers: dict[str, str]
    body: Any

    @property
    def text(self) -> str:
        return self.body["messages"][-1]["content"]

    @property
    def schema(self) -> Any:
        if "tools" in self.body:
            return self.body["tools"][0]["input_schema"]
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")


class Raw(NamedTuple):
    """A response as it is, and not a model's reply."""

    status: int
    body: Any
    headers: dict[str, str] = {}  # noqa: RUF012


DRIPPING = Raw(200, None)
"""One byte after the other, without end."""


class Server:
    def __init__(self) -> None:
        self.reply: Callable[[Request], Any] = lambda request: {"findings": []}
        self.requests: list[Request] = []
        self.faults: list[Exception] = []
        self.closed = Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self) -> None:
        self.closed.set()
        self._http.shutdown()
        self._http.server_close()

    def respond(self, request: Request) -> Raw:
        self.requests.append(request)
        is_anthropic = request.path.startswith("/v1/messages")
        try:
            _check(request, is_anthropic)
            reply = self.reply(request)
        except Exception as fault:
            self.faults.append(fault)
            return Raw(500, {})
        if isinstance(reply, Raw):
            return reply
        text = reply if isinstance(reply, str) else json.dumps(reply)
        if not is_anthropic:
            message = {"role": "assistant", "content": text, "refusal": None}
            return Raw(200, {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})
        if "tools" in request.body and not isinstance(reply, str):
            block = {"type": "tool_use", "id": "toolu_1", "name": request.body["tools"][0]["name"], "input": reply}
            return Raw(200, {"type": "message", "content": [block], "stop_reason": "tool_use"})
        return Raw(200, {"type": "message", "content": [{"type": "text", "text": text}], "stop_reason": "end_turn"})


def _check(request: Request, is_anthropic: bool) -> None:
    body, roles = request.body, [one["role"] for one in request.body["messages"]]
    assert request.headers["content-type"] == "application/json"
    assert body["model"]
    if is_anthropic:
        assert (request.headers["anthropic-version"], roles) == ("2023-06-01", ["user"])
        assert body["max_tokens"] > 0
        assert "tools" not in body or body["tool_choice"] == {"type": "tool", "name": body["tools"][0]["name"]}
    else:
        assert (request.path.partition("?")[0], roles) == ("/v1/chat/completions", ["system", "user"])
    if request.schema:
        Draft202012Validator.check_schema(request.schema)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        raw = self.server.owner.respond(Request(self.path, headers, body))
        with suppress(OSError):
            self.send_response(raw.status)
            for name, value in raw.headers.items():
                self.send_header(name, value)
            self.end_headers()
            while raw is DRIPPING and not self.server.owner.closed.wait(0.02):
                self.wfile.write(b" ")
            self.wfile.write(raw.body if isinstance(raw.body, bytes) else json.dumps(raw.body).encode())

    def log_message(self, *arguments: Any) -> None:
        pass


def finding(**fields: Any) -> dict[str, Any]:
    """On the changed function of `support.pull_requests`."""
    place = {"file": "shop/cart.py", "symbol": "total", "line": 4}
    texts = {
        "title": "adds cents exactly",
        "input": "total([0.1, 0.2])",
        "expected": "0.3",
        "rationale": "Floats drift.",
    }
    options = {
        "kind": "domain case",
        "priority": "HIGH",
        "level": "unit",
        "marks": [],
        "needs_change": "",
        "only_if": "",
    }
    return place | texts | options | fields
