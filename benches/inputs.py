"""Seeded generators of large device output, with invented names and reserved addresses."""

import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path

Generator = Callable[[random.Random, int], Iterator[str]]


def prefix(number: int) -> str:
    return f"10.{number >> 16 & 255}.{number >> 8 & 255}.{number & 255}"


def port(number: int) -> str:
    return f"{number // 2304 + 1}/{number // 48 % 48}/{number % 48 + 1}"


def mac(rng: random.Random) -> str:
    return f"02{rng.getrandbits(8):02x}.{rng.getrandbits(16):04x}.{rng.getrandbits(16):04x}"


def routes(rng: random.Random, lines: int) -> Iterator[str]:
    yield "Gateway of last resort is 192.0.2.1 to network 0.0.0.0\n\n"
    for number in range(lines):
        hop, age = rng.randrange(1, 9), f"{rng.randrange(1, 9)}w{rng.randrange(7)}d"
        if number % 50 == 49:
            yield f"                    [20/0] via 192.0.2.{hop}, {age}\n"
        else:
            yield f"B        {prefix(number)}/32 [20/0] via 192.0.2.{hop}, {age}\n"


def macs(rng: random.Random, lines: int) -> Iterator[str]:
    yield "Vlan    Mac Address       Type        Ports\n----    -----------       --------    -----\n"
    for number in range(lines):
        kind = "STATIC" if rng.random() < 0.01 else "DYNAMIC"
        yield f"{number // 400 + 1:4}    {mac(rng)}    {kind:12}Gi{port(rng.randrange(400))}\n"


INTERFACE = """\
GigabitEthernet{port} is {state}, line protocol is {state} ({reason})
  Hardware is Gigabit Ethernet, address is {mac} (bia {mac})
{description}  MTU 1500 bytes, BW 1000000 Kbit/sec, DLY 10 usec,
     reliability 255/255, txload 1/255, rxload 1/255
  Encapsulation ARPA, loopback not set
  Keepalive set (10 sec)
  Full-duplex, 1000Mb/s, media type is 10/100/1000BaseTX
  input flow-control is off, output flow-control is unsupported
  ARP type: ARPA, ARP Timeout 04:00:00
  Last input {last}, output 00:00:01, output hang never
  Last clearing of "show interface" counters never
  Input queue: 0/75/0/0 (size/max/drops/flushes); Total output drops: 0
  Queueing strategy: fifo
  Output queue: 0/40 (size/max)
  5 minute input rate {rate_in}000 bits/sec, {rate_in} packets/sec
  5 minute output rate {rate_out}000 bits/sec, {rate_out} packets/sec
     {packets_in} packets input, {bytes_in} bytes, 0 no buffer
     Received {broadcasts} broadcasts (0 multicasts)
     0 runts, 0 giants, 0 throttles
     {crc} input errors, {crc} CRC, 0 frame, 0 overrun, 0 ignored
     0 watchdog, 0 multicast, 0 pause input
     0 input packets with dribble condition detected
     {packets_out} packets output, {bytes_out} bytes, 0 underruns
     0 output errors, 0 collisions, 1 interface resets
     0 unknown protocol drops
     0 babbles, 0 late collision, 0 deferred
     0 lost carrier, 0 no carrier, 0 pause output
     0 output buffer failures, 0 output buffers swapped out
"""


def interfaces(rng: random.Random, lines: int) -> Iterator[str]:
    for number in range(lines // 40):
        up = rng.random() < 0.7
        counts = ("rate_in", "rate_out", "packets_in", "packets_out", "bytes_in", "bytes_out", "broadcasts")
        yield INTERFACE.format(
            port=port(number),
            state="up" if up else "down",
            reason="connected" if up else "notconnect",
            mac=mac(rng),
            description=f"  Description: desk {rng.randrange(900)}\n" if rng.random() < 0.6 else "",
            last=f"00:00:{rng.randrange(60):02}" if up else "never",
            crc=rng.randrange(900) if rng.random() < 0.01 else 0,
            **{name: rng.randrange(10 ** (3 + index)) * up for index, name in enumerate(counts)},
        )


def configuration(rng: random.Random, lines: int) -> Iterator[str]:
    yield "Building configuration...\n\nhostname larch-rtr1\n!\n"
    for number in range(lines // 6):
        yield f"interface GigabitEthernet{port(number)}\n description desk {rng.randrange(900)}\n"
        yield f" switchport access vlan {rng.randrange(2, 400)}\n switchport mode access\n spanning-tree portfast\n!\n"


def log(rng: random.Random, lines: int) -> Iterator[str]:
    messages = [
        "%LINK-3-UPDOWN: Interface GigabitEthernet{port}, changed state to {state}",
        "%LINEPROTO-5-UPDOWN: Line protocol on Interface GigabitEthernet{port}, changed state to {state}",
        "%SEC-6-IPACCESSLOGP: list EDGE denied tcp 198.51.100.{host}({high}) -> 192.0.2.10(22), 1 packet",
        "%SYS-5-CONFIG_I: Configured from console by noc on vty0 (203.0.113.{host})",
    ]
    message = messages[0]
    for number in range(lines):
        message = rng.choice(messages) if rng.random() < 0.2 else message
        clock = f"{number // 36000 % 24:02}:{number // 600 % 60:02}:{number // 10 % 60:02}.{rng.randrange(1000):03}"
        state, high = rng.choice(["up", "down"]), rng.randrange(1024, 65536)
        yield f"Mar 11 {clock}: {message.format(port=port(high % 400), state=state, host=high % 250, high=high)}\n"


def neighbour(rng: random.Random, number: int) -> dict[str, object]:
    counts = {"received": rng.randrange(10**5), "sent": rng.randrange(10**3)}
    state = "Established" if rng.random() < 0.95 else "Idle"
    return {"address": prefix(number), "as": rng.randrange(64496, 64512), "state": state, "prefixes": counts}


def json_document(rng: random.Random, lines: int) -> Iterator[str]:
    yield json.dumps({"neighbors": [neighbour(rng, number) for number in range(lines // 9)]}, indent=2) + "\n"


def xml_document(rng: random.Random, lines: int) -> Iterator[str]:
    yield "<rpc-reply>\n  <neighbors>\n"
    for number in range(lines // 6):
        leaves = {key: value for key, value in neighbour(rng, number).items() if key != "prefixes"}
        inner = "".join(f"      <{key}>{value}</{key}>\n" for key, value in leaves.items())
        yield f"    <neighbor>\n{inner}      <received>{rng.randrange(10**5)}</received>\n    </neighbor>\n"
    yield "  </neighbors>\n</rpc-reply>\n"


# Each input's generator, and the command that would have printed it.
LARGE: dict[str, tuple[Generator, str]] = {
    "routes": (routes, "show ip route"),
    "macs": (macs, "show mac address-table"),
    "interfaces": (interfaces, "show interfaces"),
    "configuration": (configuration, "show running-config"),
    "log": (log, "show logging"),
    "json": (json_document, "show ip bgp summary"),
    "xml": (xml_document, "show ip bgp summary"),
}


def write(name: str, lines: int, folder: Path) -> Path:
    path = folder / f"{name}-{lines}.txt"
    if not path.exists():
        partial = path.with_suffix(".partial")
        with partial.open("w") as file:
            file.writelines(LARGE[name][0](random.Random(name), lines))
        partial.rename(path)
    return path


def write_transcript(corpus: Path, folder: Path) -> Path:
    """Joins JSON Lines of {command, raw} into one session, with a prompt before each command."""
    path = folder / "transcript.txt"
    with corpus.open() as captures, path.open("w", newline="") as file:
        for capture in map(json.loads, captures):
            file.write(f"larch-rtr1#{capture['command']}\n{capture['raw'].rstrip()}\n")
    return path
