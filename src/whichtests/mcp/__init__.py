"""The MCP server. Only `server.py` needs the SDK, and each call is answered by a process of its own."""
