"""A stand-in for an agent. It makes one tool call through `nterse mcp`, and prints what a model would read.

usage: python3 agent.py TOOL [NAME=VALUE]...
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

SERVER = [sys.executable, str(Path(__file__).with_name("server.py"))]
PROXY = ["nterse", "mcp", "--quiet", "--save", "--profile", "errors", "--", *SERVER]


def send(proxy: "subprocess.Popen[str]", **message: object) -> Any:
    """Sends a message, and returns the reply if it is a request."""
    assert proxy.stdin and proxy.stdout
    print(json.dumps({"jsonrpc": "2.0", **message}), file=proxy.stdin, flush=True)
    return json.loads(proxy.stdout.readline()) if "id" in message else None


def main(tool: str, *pairs: str) -> None:
    arguments = dict(pair.split("=", 1) for pair in pairs)
    with subprocess.Popen(PROXY, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as proxy:
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "agent", "version": "1"}}
        send(proxy, id=1, method="initialize", params=hello)
        send(proxy, method="notifications/initialized")
        reply = send(proxy, id=2, method="tools/call", params={"name": tool, "arguments": arguments})
    if "error" in reply:
        sys.exit(reply["error"]["message"])
    for block in reply["result"]["content"]:
        print(block["text"].rstrip("\n"))


if len(sys.argv) < 2:
    sys.exit(__doc__)
main(*sys.argv[1:])
