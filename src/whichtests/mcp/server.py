"""Speaks MCP on stdio, in both generations of the protocol."""

import sys
from importlib.metadata import version
from typing import Any

import anyio
import msgspec
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from whichtests.errors import WhichtestsError
from whichtests.mcp.answering import Call, Reply
from whichtests.mcp.roots import Roots
from whichtests.mcp.schemas import input_schema, output_schema
from whichtests.mcp.tools import INSTRUCTIONS, TOOLS

# Without -P, a module in the working folder would be imported in place of one of ours.
_ANSWERER = (sys.executable, "-P", "-m", Call.__module__)
_CALLS_AT_ONCE = 4
_ONLY_READS = types.ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


def serve(roots: Roots) -> None:
    anyio.run(_Handlers(roots).serve)


class _Handlers:
    def __init__(self, roots: Roots) -> None:
        self._roots = roots
        self._turns = anyio.Semaphore(_CALLS_AT_ONCE)

    async def serve(self) -> None:
        server: Server[Any] = Server(
            "whichtests",
            version=version("whichtests"),
            instructions=INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    async def _list_tools(
        self, context: ServerRequestContext[Any], request: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=name,
                title=tool.title,
                description=tool.description,
                input_schema=input_schema(name),
                output_schema=output_schema(name),
                annotations=_ONLY_READS,
            )
            for name, tool in TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def _call_tool(
        self, context: ServerRequestContext[Any], request: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if request.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"no such tool: {request.name}; the tools are {', '.join(TOOLS)}")
        try:
            reply = await self._reply(request.name, request.arguments or {})
        except (WhichtestsError, OSError) as error:
            reply = Reply(error=str(error))
        if reply.error:
            return types.CallToolResult(content=[types.TextContent(text=reply.error)], is_error=True)
        text = msgspec.json.encode(reply.answer).decode()
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=reply.answer)

    async def _reply(self, tool: str, given: dict[str, Any]) -> Reply:
        arguments = TOOLS[tool].parse(given)
        folder = self._roots.folder_for(arguments.path, arguments.names())
        call = msgspec.json.encode(Call(tool, given, str(folder), self._roots))
        async with self._turns:
            done = await anyio.run_process(_ANSWERER, input=call, check=False)
        sys.stderr.write(complaint := done.stderr.decode(errors="replace"))
        if done.returncode:
            last = complaint.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
            return Reply(error=f"internal error, so run all tests ({last}). The server's log has the rest.")
        return msgspec.json.decode(done.stdout, type=Reply)
