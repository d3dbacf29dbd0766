#!/usr/bin/env python3
"""Times nterse beside cat, mawk and neterse, through each interface, with peak memory.

Needs mawk and GNU time. neterse is timed if it can be imported.
"""

import argparse
import importlib.util
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import inputs

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "target" / "bench"
MAWK = ["mawk", "{$1=$1};1"]
NETERSE = """import sys, neterse
command, path, *platform = sys.argv[1:]
sys.stdout.write(neterse.compact(open(path).read(), command, platform=next(iter(platform), None)))"""
MODULE = "import sys, nterse; sys.stdout.buffer.write(nterse.compact(open(sys.argv[2], 'rb').read(), sys.argv[1]))"
FLAGS = [
    *(f"--profile {profile}" for profile in ("brief", "updown", "errors")),
    *(f"--format {form}" for form in ("csv", "json", "toon", "gcf")),
    "--max-tokens 1000",
    "--stats",
    "--save",
]
SMALL_CAPTURES = 100
SMALL_BYTES = 4096

Command = Sequence[str | Path]


@dataclass
class Bench:
    nterse: Path
    lines: int
    runs: int
    corpus: Path | None

    def seconds(self, command: Command, runs: int | None = None) -> float:
        """The least wall time, which is the one that other load disturbed least."""
        return min(run_once(command) for _ in range(runs or self.runs))

    def large(self) -> None:
        heading("Input", "MB", "cat", "mawk", "nterse", "with hint", "over mawk", "MiB", "neterse", "over a tenth")
        files = [(name, inputs.write(name, self.lines, FOLDER), hint) for name, (_, hint) in inputs.LARGE.items()]
        if self.corpus:
            files.append(("transcript", inputs.write_transcript(self.corpus, FOLDER), "show version"))
        for name, path, hint in files:
            cat, mawk, own = (self.seconds([*command, path]) for command in (["cat"], MAWK, [str(self.nterse)]))
            hinted = self.seconds([self.nterse, "--cmd", hint, path])
            peer = f"{self.seconds([sys.executable, '-c', NETERSE, hint, path], 1):.2f}" if has("neterse") else ""
            tenth = name in inputs.LARGE and self.seconds([self.nterse, inputs.write(name, self.lines // 10, FOLDER)])
            times = (f"{seconds:.3f}" for seconds in (cat, mawk, own, hinted))
            size, scaling = f"{path.stat().st_size / 1e6:.0f}", f"{own / tenth:.1f}" if tenth else ""
            row(name, size, *times, f"{own / mawk:.1f}", peak_mib([self.nterse, path]), peer, scaling)

    def interfaces(self) -> None:
        names = ["macs", "interfaces"]
        heading("Interface", *(f"{name} {unit}" for name in names for unit in ("s", "MiB")), "small ms")
        paths = [inputs.write(name, self.lines, FOLDER) for name in names] + [inputs.write("macs", 40, FOLDER)]
        hints = [inputs.LARGE[name][1] for name in [*names, "macs"]]
        commands = [self.each_interface(path, hint) for path, hint in zip(paths, hints, strict=True)]
        for interface in commands[0]:
            *large, small = (of_input[interface] for of_input in commands)
            cells = [cell for command in large for cell in self.cost(command)]
            row(interface, *cells, f"{self.seconds(small, 10 * self.runs) * 1000:.1f}")
        shutil.rmtree(FOLDER / "store")

    def cost(self, command: Command) -> tuple[str, str]:
        try:
            return f"{self.seconds(command):.2f}", peak_mib(command)
        except subprocess.CalledProcessError:
            return "refused", ""

    def each_interface(self, path: Path, hint: str) -> dict[str, Command]:
        compact, changed = path.with_suffix(".terse"), path.with_suffix(".changed")
        compact.write_bytes(subprocess.check_output([self.nterse, path]))
        changed.write_bytes(path.read_bytes().replace(b"1/0/1", b"1/0/49", 2))
        commands: dict[str, Command] = {"filter": [self.nterse, "--cmd", hint, path]}
        commands |= {f"`{flags}`": [self.nterse, "--cmd", hint, *flags.split(), path] for flags in FLAGS}
        commands["`run`"] = [self.nterse, "run", "--cmd", hint, "--", "cat", path]
        commands["`page`"] = [self.nterse, "page", "--cmd", hint, "--color", "always", path]
        commands["`expand`"] = [self.nterse, "expand", compact]
        commands["`diff`"] = [self.nterse, "diff", "--cmd", hint, path, changed]
        commands["Python, whole process"] = [sys.executable, "-c", MODULE, hint, path]
        return commands

    def small(self) -> None:
        heading("Small captures", "median ms", "90th percentile ms", "median over cat")
        captures = small_captures(self.corpus)
        cat = [self.seconds(["cat", path], 5 * self.runs) for path, *_ in captures]
        contenders: dict[str, list[Command]] = {
            "cat": [["cat", path] for path, *_ in captures],
            "nterse": [[self.nterse, path] for path, *_ in captures],
            "nterse with hints": [[self.nterse, "-c", hint, "-p", platform, path] for path, hint, platform in captures],
        }
        if has("neterse"):
            peer = [sys.executable, "-c", NETERSE]
            contenders["neterse with the command"] = [[*peer, hint, path] for path, hint, _ in captures]
            contenders["neterse with both hints"] = [[*peer, hint, path, platform] for path, hint, platform in captures]
        for name, commands in contenders.items():
            times = [self.seconds(command, 1 if "neterse" in name else 5 * self.runs) for command in commands]
            median, high = statistics.median(times), statistics.quantiles(times, n=10)[-1]
            row(name, f"{median * 1000:.2f}", f"{high * 1000:.2f}", f"{median / statistics.median(cat):.1f}")

    def library(self) -> None:
        print(flush=True)
        files = [inputs.write(name, lines, FOLDER) for name in ("macs", "interfaces") for lines in (80, self.lines)]
        subprocess.run(["cargo", "bench", "--quiet", "--bench", "library", "--", *files], cwd=ROOT, check=True)

    def proxy(self) -> None:
        print(flush=True)
        subprocess.run([sys.executable, ROOT / "benches" / "mcp.py", self.nterse], check=True)


def run_once(command: Command) -> float:
    # Looking the program up on PATH is no part of its time.
    program = shutil.which(command[0]) or command[0]
    start = time.perf_counter()
    done = subprocess.run([program, *command[1:]], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    elapsed = time.perf_counter() - start
    if done.returncode > ("diff" in command):
        done.check_returncode()
    return elapsed


def peak_mib(command: Command) -> str:
    """From GNU time, since a child of this process would count this process's memory too."""
    done = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return f"{int(done.stderr.split()[-1]) / 1024:.0f}"


def small_captures(corpus: Path | None) -> list[tuple[Path, str, str]]:
    if corpus:
        captures = [
            (capture["raw"], capture["command"], capture["platform"]) for capture in map(json.loads, corpus.open())
        ]
    else:
        captures = [(path.read_text(), "", path.parent.name) for path in sorted(ROOT.glob("tests/fixtures/*/*.txt"))]
    small = [capture for capture in captures if len(capture[0]) < SMALL_BYTES]
    files = []
    for number, (raw, hint, platform) in enumerate(random.Random(1).sample(small, min(len(small), SMALL_CAPTURES))):
        path = FOLDER / f"small-{number}.txt"
        path.write_text(raw)
        files.append((path, hint, platform))
    return files


def has(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def heading(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parts = ["large", "interfaces", "small", "library", "proxy"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nterse", type=Path, help="the binary to measure; by default a release build is made")
    parser.add_argument(
        "--corpus", type=Path, help="JSON Lines of {command, platform, raw}, for the transcript and small captures"
    )
    parser.add_argument("--lines", type=int, default=1_000_000, help="the size of generated inputs")
    parser.add_argument("--runs", type=int, default=3, help="runs of each command")
    parser.add_argument("--only", choices=parts, action="append", help="run just this part")
    arguments = parser.parse_args()
    if not arguments.nterse:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    nterse = (arguments.nterse or ROOT / "target" / "release" / "nterse").resolve()
    FOLDER.mkdir(parents=True, exist_ok=True)
    os.environ["NTERSE_STORE"] = str(FOLDER / "store")
    os.environ["PYTHONPATH"] = str(ROOT / "python")
    os.environ["PATH"] = f"{nterse.parent}{os.pathsep}{os.environ['PATH']}"
    bench = Bench(nterse, arguments.lines, arguments.runs, arguments.corpus)
    for part in arguments.only or parts:
        getattr(bench, part)()


if __name__ == "__main__":
    main()
