#!/usr/bin/env python3
"""Measures the time that `nterse mcp` adds to a tool call over stdio.

The same minimal server answers directly and through the proxy, turn by turn, so that both see the same load.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from typing import IO

WARM_UP_CALLS = 50
BUDGET_MS = 1.0


def status_table(ports: int) -> str:
    rows = [("Port", "Name", "Status", "Vlan", "Duplex", "Speed")]
    rows += [
        (f"Eth1/{n}", f"rack-{n * 7 % 13}", "connected", str(100 + n % 3), "full", "10G") for n in range(1, ports + 1)
    ]
    return "".join("".join(f"{cell:14}" for cell in row).rstrip() + "\n" for row in rows)


# Each command's output. The small calls must keep within the budget.
SMALL = {"show clock": "12:00:00.000 UTC Mon Jan 4 2027\n", "show interface status": status_table(8)}
OUTPUTS = SMALL | {"show interface status module 1": status_table(200)}


def serve() -> None:
    """Answers as the Python SDK does for a tool that returns a string."""
    for line in sys.stdin:
        request = json.loads(line)
        text = OUTPUTS[request["params"]["arguments"]["command"]]
        result = {"content": [{"type": "text", "text": text}], "structuredContent": {"result": text}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)


def time_call(pipes: tuple[IO[bytes], IO[bytes]], number: int, command: str) -> tuple[float, int]:
    """The round trip in milliseconds, and the size of the reply."""
    requests, replies = pipes
    params = {"name": "show", "arguments": {"command": command}}
    request = json.dumps({"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}).encode() + b"\n"
    start = time.perf_counter()
    requests.write(request)
    requests.flush()
    reply = replies.readline()
    elapsed = time.perf_counter() - start
    if "result" not in json.loads(reply):
        sys.exit(f"the call failed: {reply!r}")
    return elapsed * 1000, len(reply)


def start(stack: ExitStack, command: list[str]) -> tuple[IO[bytes], IO[bytes]]:
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    stack.enter_context(process)
    assert process.stdin and process.stdout
    return process.stdin, process.stdout


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nterse", nargs="?", default="target/release/nterse", help="the binary to measure")
    parser.add_argument("--calls", type=int, default=2000, help="calls for each command")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.serve:
        serve()
        return 0

    server = [sys.executable, __file__, "--serve"]
    over_budget = False
    print(f"{'command':32}{'bytes':>8}{'compact':>9}{'direct ms':>11}{'proxied ms':>12}{'added ms':>10}")
    with ExitStack() as stack:
        routes = start(stack, server), start(stack, [arguments.nterse, "mcp", "--", *server])
        for command in OUTPUTS:
            turns = [[time_call(route, n, command) for route in routes] for n in range(WARM_UP_CALLS + arguments.calls)]
            direct, proxied = (statistics.median(turn[side][0] for turn in turns[WARM_UP_CALLS:]) for side in (0, 1))
            (_, size), (_, compact) = turns[-1]
            print(f"{command:32}{size:8}{compact:9}{direct:11.3f}{proxied:12.3f}{proxied - direct:10.3f}")
            over_budget |= command in SMALL and proxied - direct >= BUDGET_MS
    if over_budget:
        print(f"a small call is over the budget of {BUDGET_MS} ms", file=sys.stderr)
    return int(over_budget)


if __name__ == "__main__":
    sys.exit(main())
