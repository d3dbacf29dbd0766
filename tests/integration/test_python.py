"""The Python module, with netmiko, scrapli and Nornir against fakenos."""

import ipaddress
import json
import math
import os
import re

import netmiko
import pytest
import scrapli
from devices import COMMAND, CONFIG, PASSWORD, SECRET, STATUS, USER, assert_compact, netconf_server
from nornir.core import Nornir
from nornir.core.inventory import Host, Hosts, Inventory
from nornir.core.plugins.connections import ConnectionPluginRegister
from nornir.plugins.runners import SerialRunner
from nornir_netmiko import netmiko_send_command
from programs import ROOT, run, scripts_of

import nterse


def test_text_and_bytes_give_what_the_filter_gives():
    expected = run("nterse", input=STATUS).stdout
    assert nterse.compact(STATUS) == expected
    assert nterse.compact(STATUS.encode()) == expected.encode()


def test_what_cannot_shrink_comes_back_exactly():
    for source in ("", "café", "\udcff", b"\xff\x00"):
        assert nterse.compact(source, command="--not-an-option") == source


def test_rows_say_each_key_once():
    rows = [{"neighbour": ipaddress.ip_address("192.0.2.1") + n * 3, "prefixes": n * n} for n in range(20)]
    text = nterse.compact(rows)
    assert text.count("neighbour") == 1
    assert "192.0.2.58" in text


def test_a_profile_says_what_it_left_out():
    text = nterse.compact(STATUS, COMMAND, "cisco_ios", profile="errors")
    assert "err-disabled" in text
    assert "[omitted:" in text


def test_mistakes_name_their_cause(monkeypatch):
    with pytest.raises(nterse.NterseError, match="breif"):
        nterse.compact(STATUS, profile="breif")
    with pytest.raises(TypeError, match="NoneType"):
        nterse.compact(None)
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(nterse.NterseError, match="cannot start nterse"):
        nterse.compact(STATUS)


def test_netmiko_connection(fakenos_port):
    login = {"host": "127.0.0.1", "port": fakenos_port, "username": USER, "password": PASSWORD}
    with netmiko.ConnectHandler(device_type="cisco_ios", **login) as connection:
        assert_compact(nterse.compact(connection, COMMAND))
        with pytest.raises(ValueError, match="needs a command"):
            nterse.compact(connection)


def test_scrapli_connection_and_results(fakenos_port):
    with scrapli.Cli(
        "127.0.0.1",
        port=fakenos_port,
        definition_file_or_name="cisco_iosxe",
        auth_options=scrapli.AuthOptions(username=USER, password=PASSWORD),
        transport_options=scrapli.TransportBinOptions(ssh_config_path=os.devnull, known_hosts_path=os.devnull),
    ) as connection:
        assert_compact(nterse.compact(connection, COMMAND))
        assert_compact(nterse.compact(connection.send_input(COMMAND)))
        both = nterse.compact(connection.send_inputs(["show clock", COMMAND]))
    assert f"# show clock\n12:00:00.000 UTC\n127.0.0.1# {COMMAND}\n" in both
    assert_compact(both)


def test_scrapli_netconf_results():
    with (
        netconf_server() as port,
        scrapli.Netconf(
            "127.0.0.1",
            port=port,
            auth_options=scrapli.AuthOptions(username=USER, password=PASSWORD),
            transport_options=scrapli.TransportBinOptions(ssh_config_path=os.devnull, known_hosts_path=os.devnull),
        ) as connection,
    ):
        text = nterse.compact(connection.get_config())
    assert text.count("oper-status") == 1
    assert "lower-layer-down" in text


def test_scrapli_before_2026_alone_and_under_nornir(fakenos_port):
    script = ROOT / "tests/integration/old_scrapli.py"
    with netconf_server() as netconf_port:
        arguments = [USER, PASSWORD, str(fakenos_port), str(netconf_port), COMMAND]
        done = run(scripts_of("oldest") / "python", script, *arguments, env={"PYTHONPATH": str(ROOT / "python")})
    texts = json.loads(done.stdout)
    for name in ("connection", "response", "responses", "nornir"):
        assert_compact(texts[name])
    assert f"sw1# show clock\n12:00:00.000 UTC\nsw1# {COMMAND}\n" in texts["nornir"]
    assert texts["netconf"].count("oper-status") == 1


@pytest.fixture
def nornir(fakenos_port):
    """Two hosts on the fake switch, and one whose platform netmiko does not know, so that its tasks fail."""
    ConnectionPluginRegister.auto_register()
    platforms = {"sw1": "cisco_ios", "sw2": "cisco_ios", "sw3": "no_such_os"}
    login = {"hostname": "127.0.0.1", "port": fakenos_port, "username": USER, "password": PASSWORD}
    hosts = Hosts({name: Host(name, platform=platform, **login) for name, platform in platforms.items()})
    with Nornir(Inventory(hosts), runner=SerialRunner()) as nornir:
        yield nornir


def test_nornir_results_of_each_kind(nornir):
    results = nornir.run(netmiko_send_command, command_string=COMMAND)
    assert_compact(nterse.compact(results["sw1"][0]))
    assert_compact(nterse.compact(results["sw1"]))
    for options in ({"profile": "errors"}, {"where": "status=err-disabled"}, {"max_tokens": 300}):
        before, *sections = re.split(r"==> sw\d <==", nterse.compact(results, COMMAND, **options))
        assert not before
        assert ["printer room" in section for section in sections] == [True, True, False]
        assert "% Failed: ValueError" in sections[2]


def test_nornir_subtasks_and_parsed_results(nornir):
    def both(task):
        task.run(netmiko_send_command, name="show clock", command_string="show clock")
        task.run(netmiko_send_command, name=COMMAND, command_string=COMMAND)

    one = nornir.filter(name="sw1")
    text = nterse.compact(one.run(both))
    assert f"sw1# show clock\n12:00:00.000 UTC\nsw1# {COMMAND}\n" in text
    assert_compact(text)

    text = nterse.compact(nornir.run(netmiko_send_command, command_string=COMMAND, use_textfsm=True))
    assert all(word in text for word in ("sw1", "sw2", "sw3", "printer room", "ValueError"))
    assert text.count("vlan_id") <= 2


def test_texts_by_host_are_read_as_device_output():
    text = nterse.compact({"sw1": STATUS, "sw2": STATUS})
    assert "\\n" not in text
    assert len(text) < len(STATUS) * 2 * 0.6
    assert all(word in text for word in ("sw1", "sw2", "printer room"))
    assert "==> sw1 <==" in nterse.compact({"sw1": STATUS})
    assert [row["host"] for row in nterse.records({"sw1": STATUS, "sw2": STATUS})] == ["sw1"] * 48 + ["sw2"] * 48
    assert "==>" not in nterse.compact({"hostname": "sw1", "model": "C9300", "banner": "Keep\nout"})


def test_data_that_json_has_no_type_for():
    powers = [-math.inf, math.nan, *range(18)]
    optics = {ipaddress.ip_address("192.0.2.1") + 3 * n: {"lane": n, "rx_power": dbm} for n, dbm in enumerate(powers)}
    text = nterse.compact(optics)
    assert text.count("rx_power") == 1
    assert all(word in text for word in ("-inf", "nan", "192.0.2.58"))


def test_queries():
    text = nterse.compact(STATUS, where=["vlan=11", "status!=connected"], fields=["name", "vlan"])
    assert "printer room" in text
    assert "desk-" not in text
    assert "a-full" not in text
    assert "desk-7 " not in nterse.compact(STATUS, match="-14 ")
    assert re.search(r"connected\W47|47\Wconnected", nterse.compact(STATUS, count_by="status"))
    with pytest.raises(nterse.NterseError, match="Duplex"):
        nterse.compact(STATUS, where="colour=red")


def test_records_of_tables_and_blocks():
    rows = nterse.records(STATUS)
    assert [row["Port"] for row in rows] == [f"Gi1/0/{port}" for port in range(1, 49)]
    assert nterse.records(f"sw1#{COMMAND}\n{STATUS}", where="status=err-disabled") == [{"host": "sw1", **rows[36]}]
    assert nterse.records(STATUS, where="vlan=99") == []

    interfaces = (ROOT / "docs/samples/interfaces.txt").read_bytes()
    assert [port["CRC"] for port in nterse.records(interfaces)] == ["0", "0", "44", "0", "0", "0", "0", "0"]
    assert nterse.records(interfaces, where="CRC>0", fields="CRC") == [{"name": "Ethernet1/3", "CRC": "44"}]


def test_records_of_parsed_data():
    rows = [{"port": f"Et{n}", "mtu": 1500 if n else 9216, "text": "spare"} for n in range(4)]
    assert nterse.records(rows) == rows
    assert nterse.records(rows, where="mtu>1500") == rows[:1]
    by_name = {"ports": {row["port"]: {"mtu": row["mtu"], "up": True} for row in rows}}
    assert [(row["key"], row["mtu"]) for row in nterse.records(by_name)] == [(r["port"], str(r["mtu"])) for r in rows]
    assert [row["key"] for row in nterse.records(by_name, where="mtu=1500")] == ["Et1", "Et2", "Et3"]


@pytest.mark.parametrize("query", [{}, {"where": "vlan=10"}])
def test_a_refused_command_is_not_an_empty_list(query):
    with pytest.raises(nterse.NterseError, match="Invalid input"):
        nterse.records("% Invalid input detected at '^' marker.\n", **query)


def test_records_of_many_hosts_name_their_host_and_warn_of_failures(nornir):
    results = nornir.run(netmiko_send_command, command_string=COMMAND)
    with pytest.warns(UserWarning, match="Failed: ValueError"):
        rows = nterse.records(results, where="status=err-disabled")
    assert [(row["host"], row["Port"]) for row in rows] == [("sw1", "Gi1/0/37"), ("sw2", "Gi1/0/37")]
    rows = nterse.records({"sw1": STATUS, "sw2": STATUS}, where="status=err-disabled", fields=["host", "vlan"])
    assert [row["host"] for row in rows] == ["sw1", "sw2"]


def test_since_gives_what_changed():
    assert_compact(nterse.compact(STATUS, since="sw1"))
    text = nterse.compact(STATUS.replace("err-disabled", "notconnect  "), since="sw1")
    assert "notconnect" in text
    assert "desk-" not in text


def test_redaction_follows_the_command_line():
    assert SECRET in nterse.compact(CONFIG)
    assert SECRET not in nterse.compact(CONFIG, redact=True)
    assert SECRET not in nterse.compact(CONFIG, max_tokens=500)
    assert SECRET in nterse.compact(CONFIG, max_tokens=500, redact=False)
