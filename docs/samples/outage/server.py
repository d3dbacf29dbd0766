"""A stand-in for a network MCP server. Its one tool answers from the captures in this folder."""

import json
import os
import sys
from pathlib import Path
from typing import Any

CAPTURES = {
    "show interface": f"interfaces-{os.environ.get('POLLED_AT', '0900')}.txt",
    "show mac address-table": "macs.txt",
    "show running-config": "config.txt",
}
TOOL = {
    "name": "show",
    "description": f"Runs a command on the switch leaf1. It knows: {', '.join(CAPTURES)}.",
    "inputSchema": {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]},
}


def answer(method: str, params: dict[str, Any]) -> dict[str, Any]:
    if method == "initialize":
        about = {"name": "leaf1", "version": "1"}
        return {"result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": about}}
    if method == "tools/list":
        return {"result": {"tools": [TOOL]}}
    if method == "tools/call":
        name = CAPTURES.get(params.get("arguments", {}).get("command"))
        text = Path(__file__).with_name(name).read_text() if name else "% Invalid command"
        return {"result": {"content": [{"type": "text", "text": text}], "isError": not name}}
    if method == "ping":
        return {"result": {}}
    return {"error": {"code": -32601, "message": "Method not found"}}


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request and "method" in request:
        reply = answer(request["method"], request.get("params", {}))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
