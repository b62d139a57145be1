"""Where the model is. Only flags and the environment say, since a repository could send its user's key anywhere."""

import ipaddress
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field

import httpx2

from whichtests.errors import WhichtestsError
from whichtests.model.durations import parse_duration

_URL, _NAME, _KEY, _TIMEOUT = (f"WHICHTESTS_MODEL_{part}" for part in ("URL", "NAME", "KEY", "TIMEOUT"))
_USUAL_TIMEOUT = "2m"
_OF_ANTHROPIC, _OF_OPENAI = "/messages", "/chat/completions"


@dataclass(frozen=True)
class Endpoint:
    url: httpx2.URL
    name: str
    seconds: float
    key: str = field(repr=False)

    @property
    def is_anthropic(self) -> bool:
        return self.url.path.endswith(_OF_ANTHROPIC)

    @property
    def is_local(self) -> bool:
        with suppress(ValueError):
            return ipaddress.ip_address(self.url.host).is_loopback
        return self.url.host == "localhost"


def find_endpoint(url: str | None, name: str | None, key_variable: str | None) -> Endpoint:
    """The arguments are the flags, which outrank the environment."""
    if not (url := url or os.environ.get(_URL)):
        raise WhichtestsError(f"--model needs an endpoint, and has no default: give --model-url or set {_URL}")
    if not (name := name or os.environ.get(_NAME)):
        raise WhichtestsError(f"--model needs the model's name: give --model-name or set {_NAME}")
    if not (seconds := parse_duration(os.environ.get(_TIMEOUT) or _USUAL_TIMEOUT)):
        raise WhichtestsError(f"{_TIMEOUT} must be a length of time above 0, such as 90s or 5m")
    return Endpoint(_whole_address(url.strip()), name, seconds, _key(key_variable))


def _whole_address(text: str) -> httpx2.URL:
    """No error quotes it, since it may hold a secret."""
    wrong = WhichtestsError("the model's endpoint must be an http or https address, such as http://localhost:8080/v1")
    try:
        url = httpx2.URL(text)
        is_whole = url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 1 << 16
    except (httpx2.InvalidURL, UnicodeError):
        raise wrong from None
    if not is_whole:
        raise wrong
    if url.userinfo:
        raise WhichtestsError(f"the model's endpoint must hold no user or password: set {_KEY}")
    path = url.raw_path.partition(b"?")[0].decode().rstrip("/") or "/v1"
    if not path.endswith((_OF_ANTHROPIC, _OF_OPENAI)):
        path += _OF_ANTHROPIC if url.host == "api.anthropic.com" else _OF_OPENAI
    return url.copy_with(path=path)


def _key(variable: str | None) -> str:
    key = os.environ.get(variable or _KEY, "").strip()
    # Somebody may have given the key itself, so the message leaves the flag's value out.
    if variable is not None and not key:
        raise WhichtestsError("--model-key-var must name a variable of the environment that holds the key")
    if not re.fullmatch(r"[!-~]*", key):
        raise WhichtestsError("the model's key has a space or a character outside ASCII: copy it again")
    return key
