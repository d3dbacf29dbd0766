"""An MCP server on the official SDK: `mcp_server.py stdio`, or `mcp_server.py sse|json|resumable SOCKET_FD [PEM]`."""

import os
import socket
import sys
from typing import Annotated

import anyio
import uvicorn
from mcp.server.mcpserver import Context, Elicit, Image, MCPServer, Resolve
from mcp.server.streamable_http import EventMessage, EventStore
from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel, Field

server = MCPServer("lab", log_level="ERROR")
events = {}


def counters(ports):
    """Error counters in which only Eth1/37 has errors."""
    rows = [("Port", "Align-Err", "FCS-Err", "Xmit-Err", "Rcv-Err", "UnderSize", "OutDiscards")]
    rows += [(f"Eth1/{port}", 0, 4821 if port == 37 else 0, 0, 0, 0, 0) for port in range(1, ports + 1)]
    header, *lines = [f"{name:10}" + "".join(f"{cell:>12}" for cell in cells) + "\n" for name, *cells in rows]
    return header + "-" * 82 + "\n" + "".join(lines)


class Port(BaseModel):
    name: str
    description: str
    mtu: int


class Inventory(BaseModel):
    ports: list[Port]


class Confirmation(BaseModel):
    reason: str


@server.tool()
def show(
    command: str, ports: int = 128, site: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Site"})] = ""
) -> str:
    return counters(ports)


@server.tool()
def inventory() -> Inventory:
    return Inventory(ports=[Port(name=f"Eth1/{n}", description=f"rack {n * n}", mtu=9216) for n in range(1, 49)])


@server.tool()
def graph():
    return [counters(48), Image(data=b"\x89PNG not really", format="png")]


@server.tool()
def broken() -> CallToolResult:
    return CallToolResult(content=[TextContent(type="text", text=counters(48))], is_error=True)


@server.tool()
async def wait_for(name: str, ctx: Context) -> str:
    await ctx.report_progress(1, 2, "waiting")
    try:
        await events.setdefault(name, anyio.Event()).wait()
    except anyio.get_cancelled_exc_class():
        events.setdefault(f"{name} cancelled", anyio.Event()).set()
        raise
    return name


@server.tool()
async def announce(name: str) -> str:
    events.setdefault(name, anyio.Event()).set()
    return name


def ask() -> Elicit[Confirmation]:
    return Elicit("Why?", Confirmation)


@server.tool()
def clear(answer: Annotated[Confirmation, Resolve(ask)]) -> str:
    return f"cleared for {answer.reason}"


@server.tool()
async def change_tools(ctx: Context, stateless: bool) -> str:
    await (ctx.notify_tools_changed() if stateless else ctx.session.send_tool_list_changed())
    return "changed"


@server.tool()
async def hang_up(ctx: Context) -> str:
    await ctx.close_sse_stream()
    return counters(48)


@server.tool()
def secret(ctx: Context) -> str:
    return ctx.headers["authorization"] if ctx.headers else os.environ["TOKEN"]


@server.tool()
def crash() -> str:
    os._exit(7)


@server.resource("lab://counters")
def counters_resource() -> str:
    return counters(48)


class Replay(EventStore):
    def __init__(self):
        self.events = []

    async def store_event(self, stream_id, message):
        self.events.append((stream_id, message))
        return str(len(self.events))

    async def replay_events_after(self, last_event_id, send_callback):
        seen = int(last_event_id)
        wanted = self.events[seen - 1][0]
        for number, (stream, message) in enumerate(self.events[seen:], seen + 1):
            if stream == wanted and message is not None:
                await send_callback(EventMessage(message, str(number)))
        return wanted


def serve(kind, descriptor=None, pem=None):
    if kind == "stdio":
        return server.run()
    resumable = {"event_store": Replay(), "retry_interval": 50} if kind == "resumable" else {}
    app = server.streamable_http_app(json_response=kind == "json", **resumable)
    config = uvicorn.Config(app, log_level="critical", ssl_certfile=pem)
    uvicorn.Server(config).run([socket.socket(fileno=int(descriptor))])


if __name__ == "__main__":
    serve(*sys.argv[1:])
