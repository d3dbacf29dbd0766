"""The Python module, with netmiko and scrapli against fakenos."""

import ipaddress
import os
from types import SimpleNamespace

import netmiko
import pytest
import scrapli
from devices import COMMAND, PASSWORD, STATUS, USER, assert_compact
from programs import run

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
    assert both.startswith(f"show clock\n12:00:00.000 UTC\n{COMMAND}\n")
    assert_compact(both)


def test_responses_of_scrapli_before_2026():
    response = SimpleNamespace(channel_input=COMMAND, result=STATUS, textfsm_platform="cisco_iosxe")
    assert_compact(nterse.compact(response))
    assert nterse.compact([response, response]).count(COMMAND) == 2
