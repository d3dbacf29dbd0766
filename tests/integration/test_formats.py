"""TOON, GCF and TextFSM against their reference Python implementations."""

import json
import random
import subprocess
from pathlib import Path

import ntc_templates.parse
import pytest
import toon_format
from gcf import decode_generic

INPUTS = sorted((Path(__file__).parent.parent / "structured" / "inputs").iterdir())
DECODERS = {"toon": toon_format.decode, "gcf": decode_generic}
SCALARS = [None, True, 0, -1, 1.5, 2**53 + 1, "", " ", "1", "007", "true", "null", "-", "~", "a,b", "a|b", 'a"b', "é\n"]

BRIEF = """\
Interface              IP-Address      OK? Method Status                Protocol
GigabitEthernet0/0/0   192.0.2.65      YES NVRAM  up                    up
GigabitEthernet0/0/1   unassigned      YES unset  administratively down down
Loopback0              192.0.2.251     YES NVRAM  up                    up
"""
VLANS = """\
VLAN Name                             Status    Ports
---- -------------------------------- --------- -------------------------------
1    default                          active    Gi0/1, Gi0/2
                                                Gi0/3
110  users                            active
"""


def nterse(text, *args):
    return subprocess.run(["nterse", *args], input=text, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("name", DECODERS)
@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.name)
def test_documents_come_back_equal(name, path):
    text = path.read_text()
    wanted = json.loads(text if path.suffix == ".json" else nterse(text, "--format", "json"))
    assert DECODERS[name](nterse(text, "--format", name)) == wanted


@pytest.mark.parametrize("name", DECODERS)
def test_text_tables_come_back_with_the_text_around_them(name):
    text = f"sw1#show ip interface brief\n{BRIEF}sw1#\n"
    before, table, after = DECODERS[name](nterse(text, "--format", name))
    assert before == {"text": ["sw1#show ip interface brief"]}
    assert [row["Status"] for row in table["table"]] == ["up", "administratively down", "up"]
    assert after == {"text": ["sw1#"]}


@pytest.mark.parametrize("name", DECODERS)
def test_awkward_values_stay_distinct(name):
    rng = random.Random(1)
    for _ in range(100):
        keys = rng.sample(["a", "b c", "d.e", "1", "x:y"], 3)
        rows = [{key: rng.choice(SCALARS) for key in keys if rng.random() < 0.9} for _ in range(rng.randrange(1, 6))]
        wanted = {"rows": rows, "list": rng.sample(SCALARS, 3), "empty": {}}
        got = DECODERS[name](nterse(json.dumps(wanted), "--format", name))
        assert json.dumps(got, sort_keys=True) == json.dumps(wanted, sort_keys=True)


@pytest.mark.parametrize(("command", "text"), [("sh ip int br", BRIEF), ("show vlan", VLANS)])
def test_textfsm_rows_are_those_of_ntc_templates(command, text):
    folder = Path(ntc_templates.__file__).parent
    note, rows = json.loads(nterse(text, "--textfsm", folder, "-p", "ios", "-c", command, "-f", "json"))
    assert note["text"][0].startswith("[omitted: ")
    assert rows["data"] == ntc_templates.parse.parse_output(platform="cisco_ios", command=command, data=text)
