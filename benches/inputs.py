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


BGP_OPENING = """\
BGP table version is 80412233, local router ID is 192.0.2.254
Status codes: s suppressed, d damped, h history, * valid, > best, i - internal,
              r RIB-failure, S Stale, m multipath, b backup-path, f RT-Filter,
Origin codes: i - IGP, e - EGP, ? - incomplete

     Network          Next Hop            Metric LocPrf Weight Path
"""
NETWORK_WIDTH = 17


def bgp(rng: random.Random, lines: int) -> Iterator[str]:
    """Four paths for five of `lines`. A prefix that fills its column pushes its row to the next line, as on IOS."""
    yield BGP_OPENING
    paths = 0
    while paths < lines * 4 // 5:
        network = f"{prefix(paths * 256)}/{rng.choice([24, 24, 24, 25])}"
        network = f"10.{100 + paths % 150}.{100 + paths // 150 % 150}.128/25" if rng.random() < 0.05 else network
        origin = rng.randrange(65536, 65552)
        for place in range(rng.choice([1, 2, 2, 3])):
            peer = rng.randrange(1, 5)
            codes = f" *{'>' if place == 0 else ' '}{'i' if peer > 2 else ' '} "
            name = network if place == 0 else ""
            lead = f"{codes}{name}\n{'':22}" if len(name) >= NETWORK_WIDTH else f"{codes}{name:{NETWORK_WIDTH}}"
            metric, preference = rng.choice(["", "0", "0", "120"]), "100" if peer > 2 else ""
            hops = " ".join(str(rng.randrange(64496, 64512)) for _ in range(rng.randrange(1, 4)))
            yield f"{lead}{f'192.0.2.{peer}':20}{metric:>6}{preference:>7}{0:>7} {hops} {origin} {rng.choice('iii?')}\n"
            paths += 1


def route(rng: random.Random, number: int) -> dict[str, object]:
    hop = rng.randrange(1, 9)
    return {
        "prefix": f"{prefix(number)}/32",
        "protocol": "bgp",
        "selected": True,
        "distance": 20,
        "metric": rng.choice([0, 0, 0, 120]),
        "uptime": f"{rng.randrange(1, 9)}w{rng.randrange(7)}d",
        "nexthops": [
            {"ip": f"192.0.2.{hop + place}", "interfaceName": f"swp{hop + place}", "active": True}
            for place in range(2 if rng.random() < 0.1 else 1)
        ],
    }


def json_document(rng: random.Random, lines: int) -> Iterator[str]:
    """A routing table as a map of lists, two objects deep, with a route for every five lines of the other inputs."""
    yield '{\n  "vrfs": {\n    "default": {\n      "routerId": "192.0.2.254",\n      "routes": {'
    for number in range(lines // 5):
        entry = route(rng, number)
        member = json.dumps({str(entry["prefix"]): [entry]}, indent=2)[1:-2]
        yield ("," if number else "") + member.replace("\n", "\n      ")
    yield "\n      }\n    }\n  }\n}\n"


def json_lines(rng: random.Random, lines: int) -> Iterator[str]:
    for number in range(lines // 5):
        yield json.dumps(route(rng, number), separators=(",", ":")) + "\n"


def json_numbers(rng: random.Random, lines: int) -> Iterator[str]:
    yield '{"samples": [0'
    yield from (f", {rng.randrange(1000)}" for _ in range(lines * 10))
    yield "]}\n"


XML_ROUTE = """\
      <rt>
        <rt-destination>{prefix}/32</rt-destination>
        <rt-entry>
          <active-tag>*</active-tag>
          <protocol-name>BGP</protocol-name>
          <preference>170</preference>
          <age seconds="{seconds}">{weeks}w{days}d</age>
          <as-path>{first} {origin} I</as-path>
          <nh>
            <selected-next-hop/>
            <to>192.0.2.{hop}</to>
            <via>xe-0/0/{hop}.0</via>
          </nh>
        </rt-entry>
      </rt>
"""


def xml_document(rng: random.Random, lines: int) -> Iterator[str]:
    yield "<rpc-reply>\n  <route-information>\n    <route-table>\n      <table-name>inet.0</table-name>\n"
    for number in range(lines // 5):
        seconds, first, origin = rng.randrange(10**7), rng.randrange(64496, 64512), rng.randrange(65536, 65552)
        age = {"seconds": seconds, "weeks": seconds // 604800, "days": seconds // 86400 % 7}
        yield XML_ROUTE.format(prefix=prefix(number), first=first, origin=origin, hop=rng.randrange(1, 9), **age)
    yield "    </route-table>\n  </route-information>\n</rpc-reply>\n"


def transcript(rng: random.Random, lines: int) -> Iterator[str]:
    """The test fixtures and short runs of the generated text, in any order, each after a prompt."""
    captures = [(path.stem.replace("_", " "), path.read_text()) for path in fixtures()]
    generators = [LARGE[name] for name in ("routes", "macs", "interfaces", "configuration", "log", "bgp")]
    while lines > 0:
        generate, command = rng.choice(generators)
        generated = (command, "".join(generate(rng, rng.randrange(40, 400))))
        for command, text in [generated, *rng.choices(captures, k=8)]:
            yield f"larch-rtr1#{command}\n{text.rstrip()}\n"
            lines -= text.count("\n") + 1


def fixtures() -> list[Path]:
    return sorted(Path(__file__).resolve().parent.parent.glob("tests/fixtures/*/*.txt"))


# Each input's generator, and the command that would have printed it.
LARGE: dict[str, tuple[Generator, str]] = {
    "routes": (routes, "show ip route"),
    "log": (log, "show logging"),
    "macs": (macs, "show mac address-table"),
    "interfaces": (interfaces, "show interfaces"),
    "configuration": (configuration, "show running-config"),
    "bgp": (bgp, "show ip bgp"),
    "transcript": (transcript, "show version"),
    "json": (json_document, "show ip route"),
    "json-lines": (json_lines, "show ip route"),
    "json-numbers": (json_numbers, "show ip route"),
    "xml": (xml_document, "show route"),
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
    path = folder / f"transcript-{corpus.stem}.txt"
    with corpus.open() as captures, path.open("w", newline="") as file:
        for capture in map(json.loads, captures):
            file.write(f"larch-rtr1#{capture['command']}\n{capture['raw'].rstrip()}\n")
    return path
