#!/usr/bin/env python3
"""Times nterse beside cat, mawk and jq, through each interface, with peak memory and the bytes saved.

Needs mawk, jq, taskset and GNU time. neterse is timed on small captures if it can be imported.
"""

import argparse
import importlib.util
import json
import os
import random
import resource
import shlex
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
MAWK = ["mawk", "{$1=$1};1"]
JQ = ["jq", "-c", "."]
ONE_CORE = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
# The most times mawk's time that each input should take.
GOALS = {
    "routes": 1.3,
    "log": 1.3,
    "macs": 1.3,
    "interfaces": 1.3,
    "bgp": 1.5,
    "transcript": 3,
    "json": 2.5,
    "xml": 2.5,
}
NETERSE = """import sys, neterse
command, path, *platform = sys.argv[1:]
sys.stdout.write(neterse.compact(open(path).read(), command, platform=next(iter(platform), None)))"""
MODULE = "import sys, nterse; sys.stdout.buffer.write(nterse.compact(open(sys.argv[2], 'rb').read(), sys.argv[1]))"
FLAGS = [
    *(f"--profile {profile}" for profile in ("brief", "updown", "errors")),
    *(f"--format {form}" for form in ("csv", "json", "toon", "gcf")),
    "--max-tokens 1000",
    "--match 1/0/1",
    "--where {field}={value}",
    "--fields {field}",
    "--count-by {field}",
    "--redact",
    "--stats",
    "--save",
]
# The inputs that each interface is timed on, with a field and one of its values for the queries.
QUERIED = {"macs": ("Type", "STATIC"), "interfaces": ("state", "down"), "json": ("metric", "120")}
QUERIES = [
    ("routes", "--where", "prefix contains 10.0.0.7"),
    ("routes", "--match", "10.0.0.7/"),
    ("routes", "--count-by", "via"),
    ("macs", "--count-by", "vlan"),
]
SMALL_CAPTURES = 100
SMALL_BYTES = 4096

Command = Sequence[str | Path]


@dataclass
class Bench:
    nterse: Path
    lines: int
    runs: int
    corpora: list[Path]
    folder: Path
    names: list[str]
    counts_cpu: bool

    def seconds(self, command: Command, runs: int | None = None) -> float:
        """The least time, which is the one that other load disturbed least."""
        return min(run_once(command, self.counts_cpu) for _ in range(runs or self.runs))

    def input(self, name: str, lines: int | None = None) -> Path:
        return inputs.write(name, lines or self.lines, self.folder)

    def large(self) -> None:
        times = (f"{name} s" for name in ("cat", "mawk", "jq", "nterse", "with hint", "one core"))
        heading("Input", "MB", *times, "over mawk", "goal", "MiB", "bytes saved", "over a tenth")
        files = [(name, self.input(name), hint) for name, (_, hint) in inputs.LARGE.items() if name in self.names]
        files += [(path.name, inputs.write_transcript(path, self.folder), "show version") for path in self.corpora]
        for name, path, hint in files:
            filter_ = [self.nterse, path]
            cat, mawk, own = self.seconds(["cat", path]), self.seconds([*MAWK, path]), self.seconds(filter_)
            jq = f"{self.seconds([*JQ, path], 1):.3f}" if name.startswith("json") else ""
            hinted, one_core = self.seconds([*filter_, "--cmd", hint]), self.seconds([*ONE_CORE, *filter_])
            saved = 1 - len(subprocess.check_output(filter_)) / path.stat().st_size
            tenth = name in inputs.LARGE and self.seconds([self.nterse, self.input(name, self.lines // 10)])
            row(
                name,
                f"{path.stat().st_size / 1e6:.0f}",
                *(f"{cat:.3f}", f"{mawk:.3f}", jq, f"{own:.3f}", f"{hinted:.3f}", f"{one_core:.3f}"),
                *(f"{own / mawk:.1f}", str(GOALS.get(name if name in inputs.LARGE else "transcript", ""))),
                *(peak_mib(filter_), f"{saved:.0%}", f"{own / tenth:.1f}" if tenth else ""),
            )

    def interfaces(self) -> None:
        names = [name for name in QUERIED if name in self.names]
        units = ("s", "over filter", "MiB")
        heading("Interface", *(f"{name} {unit}" for name in names for unit in units), "small ms")
        large = [self.each_interface(name, self.input(name)) for name in names]
        plain = [self.seconds(commands["filter"]) for commands in large]
        for interface, small in self.each_interface("macs", self.input("macs", 40)).items():
            costs = [self.cost(commands[interface], seconds) for commands, seconds in zip(large, plain, strict=True)]
            seconds = self.seconds_unless_refused(small, 10 * self.runs)
            small_ms = f"{seconds * 1000:.1f}" if seconds else "refused"
            row(interface, *(cell for cost in costs for cell in cost), small_ms)
        shutil.rmtree(self.folder / "store")

    def queries(self) -> None:
        heading("Query", "mawk s", "nterse s", "over mawk", "MiB")
        for name, *query in QUERIES:
            path = self.input(name)
            command: Command = [self.nterse, *query, path]
            mawk, own = self.seconds([*MAWK, path]), self.seconds(command)
            row(f"`{shlex.join(query)}` on {name}", f"{mawk:.3f}", f"{own:.3f}", f"{own / mawk:.1f}", peak_mib(command))

    def seconds_unless_refused(self, command: Command, runs: int | None = None) -> float | None:
        try:
            return self.seconds(command, runs)
        except subprocess.CalledProcessError:
            return None

    def cost(self, command: Command, plain_seconds: float) -> tuple[str, str, str]:
        seconds = self.seconds_unless_refused(command)
        if seconds is None:
            return "refused", "", peak_mib(command)
        return f"{seconds:.2f}", f"{seconds / plain_seconds:.1f}", peak_mib(command)

    def each_interface(self, name: str, path: Path) -> dict[str, Command]:
        hint, (field, value) = inputs.LARGE[name][1], QUERIED[name]
        compact, changed = path.with_suffix(".terse"), path.with_suffix(".changed")
        compact.write_bytes(subprocess.check_output([self.nterse, path]))
        changed.write_bytes(path.read_bytes().replace(b"1/0/1", b"1/0/49", 2).replace(b"swp1", b"swp49", 2))
        commands: dict[str, Command] = {"filter": [self.nterse, "--cmd", hint, path]}
        for flags in FLAGS:
            arguments = flags.format(field=field, value=value).split()
            commands[f"`{flags.split(' {')[0]}`"] = [self.nterse, "--cmd", hint, *arguments, path]
        commands["`run`"] = [self.nterse, "run", "--cmd", hint, "--", "cat", path]
        commands["`page`"] = [self.nterse, "page", "--cmd", hint, "--color", "always", path]
        commands["`expand`"] = [self.nterse, "expand", compact]
        commands["`diff`"] = [self.nterse, "diff", "--cmd", hint, path, changed]
        commands["Python, whole process"] = [sys.executable, "-c", MODULE, hint, path]
        return commands

    def small(self) -> None:
        heading("Small captures", "median ms", "90th percentile ms", "median over cat")
        captures = small_captures(self.corpora, self.folder)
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
        files = [self.input(name, lines) for name in QUERIED for lines in (80, self.lines)]
        subprocess.run(["cargo", "bench", "--quiet", "--bench", "library", "--", *files], cwd=ROOT, check=True)

    def proxy(self) -> None:
        print(flush=True)
        subprocess.run([sys.executable, ROOT / "benches" / "mcp.py", self.nterse], check=True)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(command: Command, counts_cpu: bool) -> float:
    # Looking the program up on PATH is no part of its time.
    program = shutil.which(command[0]) or command[0]
    clock = children_cpu_seconds if counts_cpu else time.perf_counter
    start = clock()
    done = subprocess.run([program, *command[1:]], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    elapsed = clock() - start
    # As with grep and diff, 1 says that nothing matched or that the inputs differ.
    if done.returncode not in (0, 1):
        done.check_returncode()
    return elapsed


def peak_mib(command: Command) -> str:
    """From GNU time, since a child of this process would count this process's memory too."""
    done = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return f"{int(done.stderr.split()[-1]) / 1024:.0f}"


def small_captures(corpora: list[Path], folder: Path) -> list[tuple[Path, str, str]]:
    given = [json.loads(line) for corpus in corpora for line in corpus.read_bytes().splitlines()]
    captures = [(capture["raw"], capture["command"], capture["platform"]) for capture in given]
    captures = captures or [(path.read_text(), "", path.parent.name) for path in inputs.fixtures()]
    small = [capture for capture in captures if len(capture[0]) < SMALL_BYTES]
    files = []
    for number, (raw, hint, platform) in enumerate(random.Random(1).sample(small, min(len(small), SMALL_CAPTURES))):
        path = folder / f"small-{number}.txt"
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
    parts = ["large", "interfaces", "queries", "small", "library", "proxy"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nterse", type=Path, help="the binary to measure; by default a release build is made")
    parser.add_argument(
        "--corpus",
        type=Path,
        action="append",
        default=[],
        help="JSON Lines of {command, platform, raw}, for one more transcript and for the small captures",
    )
    parser.add_argument("--input", choices=inputs.LARGE, action="append", help="time just this generated input")
    parser.add_argument("--folder", type=Path, default=ROOT / "target" / "bench", help="where the inputs are kept")
    parser.add_argument("--cpu", action="store_true", help="give CPU time, which other load disturbs less")
    parser.add_argument("--lines", type=int, default=1_000_000, help="the size of generated inputs")
    parser.add_argument("--runs", type=int, default=3, help="runs of each command")
    parser.add_argument("--only", choices=parts, action="append", help="run just this part")
    arguments = parser.parse_args()
    if not arguments.nterse:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    nterse = (arguments.nterse or ROOT / "target" / "release" / "nterse").resolve()
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["NTERSE_STORE"] = str(folder / "store")
    os.environ["PYTHONPATH"] = str(ROOT / "python")
    os.environ["PATH"] = f"{nterse.parent}{os.pathsep}{os.environ['PATH']}"
    names = arguments.input or list(inputs.LARGE)
    bench = Bench(nterse, arguments.lines, arguments.runs, arguments.corpus, folder, names, arguments.cpu)
    for part in arguments.only or parts:
        getattr(bench, part)()


if __name__ == "__main__":
    main()
