"""The requests and responses of OpenAI's chat completions, and of Anthropic's messages."""

from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from whichtests.llm.endpoint import Endpoint

_MOST_TOKENS = 4096
_FORM = "reply"


class Prompt(NamedTuple):
    instructions: str
    """Only words of ours."""
    text: str
    schema: dict[str, Any]


class ModelError(Exception):
    """`reason` is in our words, and fit for a public comment. `detail` is the server's, and only for stderr."""

    def __init__(self, reason: str, detail: str = "", status: int = 0) -> None:
        super().__init__(reason)
        self.reason, self.detail, self.status = reason, detail, status


def headers_for(endpoint: Endpoint) -> dict[str, str]:
    if endpoint.is_anthropic:
        return {"anthropic-version": "2023-06-01", **({"x-api-key": endpoint.key} if endpoint.key else {})}
    return {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}


def body_for(endpoint: Endpoint, prompt: Prompt, *, is_plain: bool) -> dict[str, Any]:
    """A plain one has only what every server knows, and leaves the reply's form to the instructions."""
    user = {"role": "user", "content": prompt.text}
    body: dict[str, Any]
    options: dict[str, Any]
    if endpoint.is_anthropic:
        body = {"max_tokens": _MOST_TOKENS, "system": prompt.instructions, "messages": [user]}
        tool = {"name": _FORM, "description": "Hands in the reply.", "input_schema": prompt.schema}
        options = {"tools": [tool], "tool_choice": {"type": "tool", "name": _FORM}}
    else:
        # Servers disagree on the name of the limit, and reasoning counts against it, so time is the only one here.
        body = {"messages": [{"role": "system", "content": prompt.instructions}, user]}
        form = {"name": _FORM, "strict": True, "schema": prompt.schema}
        options = {"response_format": {"type": "json_schema", "json_schema": form}}
    return {"model": endpoint.name, **body, **({} if is_plain else options)}


class _Block(Struct):
    type: str
    text: str = ""
    input: Any = None


class _Message(Struct):
    content: str | list[_Block] | None = None
    refusal: str | None = None
    stop_reason: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_Choice]


def reply_in(endpoint: Endpoint, response: bytes) -> object:
    """The JSON that the model wrote."""
    try:
        if endpoint.is_anthropic:
            message = msgspec.json.decode(response, type=_Message)
            ending = message.stop_reason
        else:
            choice = msgspec.json.decode(response, type=_Completion).choices[0]
            message, ending = choice.message, choice.finish_reason
    except (ValueError, IndexError, RecursionError) as error:
        raise ModelError("the server does not answer in the protocol", str(error)) from None
    if message.refusal or ending in ("refusal", "content_filter"):
        raise ModelError("it refused", message.refusal or "")
    if ending in ("length", "max_tokens"):
        raise ModelError("its reply was cut short")
    blocks = message.content if isinstance(message.content, list) else [_Block("text", message.content or "")]
    if tool := next((one for one in blocks if one.type == "tool_use"), None):
        return tool.input
    return _object_in("".join(one.text for one in blocks))


def _object_in(text: str) -> object:
    """Models put their thoughts, a greeting or a code fence around it."""
    said = text.partition("</think>")[2] if text.lstrip().startswith("<think>") else text
    try:
        return msgspec.json.decode(said[said.find("{") : said.rfind("}") + 1])
    except (ValueError, RecursionError):
        raise ModelError("its reply is not the JSON that was asked for", said) from None
