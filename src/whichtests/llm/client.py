"""Puts prompts to the endpoint, all at once. Neither a reply nor an error holds the key."""

import asyncio
import json
from collections.abc import Sequence
from importlib.metadata import version
from typing import TypeVar

import httpx2
import msgspec

from whichtests.llm.endpoint import Endpoint
from whichtests.llm.protocols import ModelError, Prompt, body_for, headers_for, reply_in

_Reply = TypeVar("_Reply")
_LARGEST_RESPONSE = 1 << 20
_NOT_UNDERSTOOD = (400, 422)
_SHORTEST_SECRET = 8
"""Local servers are given keys such as `none`, which replies spell by chance."""


def ask_all(endpoint: Endpoint, prompts: Sequence[Prompt], kind: type[_Reply]) -> list[_Reply | ModelError]:
    async def together() -> list[_Reply | ModelError]:
        try:
            http = httpx2.AsyncClient(
                headers={"User-Agent": f"whichtests/{version('whichtests')}", **headers_for(endpoint)},
                timeout=None,
                # A redirect would take the code, and Anthropic's key, to a server that the user did not name.
                follow_redirects=False,
                # What is meant for this machine goes through no proxy.
                trust_env=not endpoint.is_local,
            )
        except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
            return [ModelError("the environment's proxy or certificates cannot be used", str(error))] * len(prompts)
        async with http:
            return await asyncio.gather(*(_ask(http, endpoint, prompt, kind) for prompt in prompts))

    return asyncio.run(together())


async def _ask(http: httpx2.AsyncClient, endpoint: Endpoint, prompt: Prompt, kind: type[_Reply]) -> _Reply | ModelError:
    try:
        # The library's own timeout starts anew with each byte that arrives.
        async with asyncio.timeout(endpoint.seconds):
            try:
                response = await _post(http, endpoint, body_for(endpoint, prompt, is_plain=False))
            except ModelError as error:
                if error.status not in _NOT_UNDERSTOOD:
                    raise
                response = await _post(http, endpoint, body_for(endpoint, prompt, is_plain=True))
        return msgspec.convert(reply_in(endpoint, response), kind, strict=False)
    except TimeoutError:
        return ModelError(f"it timed out after {endpoint.seconds:g} s", "WHICHTESTS_MODEL_TIMEOUT allows more")
    except httpx2.HTTPError as error:
        return ModelError("the connection failed", _without_key(str(error).encode(), endpoint).decode())
    except msgspec.ValidationError as error:
        return ModelError("its reply is not the JSON that was asked for", str(error))
    except ModelError as error:
        return error


async def _post(http: httpx2.AsyncClient, endpoint: Endpoint, body: object) -> bytes:
    # ASCII, since a file's name need not be valid text.
    content, headers = json.dumps(body).encode(), {"Content-Type": "application/json"}
    received = bytearray()
    async with http.stream("POST", endpoint.url, content=content, headers=headers) as response:
        async for part in response.aiter_bytes():
            received += part
            if len(received) > _LARGEST_RESPONSE:
                raise ModelError("the server's answer is over 1 MB")
    answer, status = _without_key(bytes(received), endpoint), response.status_code
    if response.is_redirect:
        raise ModelError(f"the server answered {status}", "redirects are not followed: give the final address")
    if not response.is_success:
        raise ModelError(f"the server answered {status}", answer.decode(errors="replace"), status)
    return answer


def _without_key(text: bytes, endpoint: Endpoint) -> bytes:
    """A proxy or a server may quote the request."""
    return text.replace(endpoint.key.encode(), b"***") if len(endpoint.key) >= _SHORTEST_SECRET else text
