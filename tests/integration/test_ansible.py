"""The collection, built and installed by ansible-galaxy, in a playbook against fakenos."""

import json
import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from devices import COMMAND, PASSWORD, USER, assert_compact
from programs import ROOT, SHELL, run


@pytest.fixture(scope="module")
def ansible(tmp_path_factory):
    """An environment in which the collection is installed."""
    home = tmp_path_factory.mktemp("ansible")
    path = os.pathsep.join([str(Path(os.environ["NTERSE"]).parent), os.environ["PATH"]])
    env = {"HOME": str(home), "ANSIBLE_HOME": str(home), "PATH": path, "LC_ALL": "C.UTF-8"}
    run("ansible-galaxy", "collection", "install", "--offline", SHELL / "ansible_collections/nterse/net", env=env)
    return env


@pytest.fixture(scope="module", params=[[], ["-v"]], ids=["quiet", "verbose"])
def play(request, ansible, fakenos_port, tmp_path_factory):
    filtered = tmp_path_factory.mktemp("play") / "filtered.json"
    variables = {
        "ansible_host": "127.0.0.1",
        "ansible_port": fakenos_port,
        "ansible_user": USER,
        "ansible_password": PASSWORD,
        "ansible_connection": "ansible.netcommon.network_cli",
        "ansible_network_os": "cisco.ios.ios",
        "ansible_become": True,
        "ansible_become_method": "enable",
        "ansible_python_interpreter": sys.executable,
        "filtered": str(filtered),
    }
    inventory = filtered.with_name("inventory.json")
    inventory.write_text(json.dumps({"all": {"hosts": {"sw1": None}, "vars": variables}}))
    env = ansible | {"ANSIBLE_STDOUT_CALLBACK": "nterse.net.nterse", "ANSIBLE_HOST_KEY_CHECKING": "false"}
    done = run("ansible-playbook", *request.param, "-i", inventory, ROOT / "tests/integration/playbook.yml", env=env)
    tasks = dict(re.findall(r"^TASK \[(\w+)\] \*+\n(.*?)(?=^TASK |^PLAY RECAP)", done.stdout, re.M | re.S))
    return SimpleNamespace(tasks=tasks, filtered=json.loads(filtered.read_text()))


@pytest.mark.parametrize("task", ["ios_command", "cli_command", "loop"])
def test_callback_prints_each_output_once_under_its_command(play, task):
    status, output = play.tasks[task].split(f"sw1# {COMMAND}\n")
    assert status.startswith("ok: [sw1]")
    assert "stdout" not in status
    assert_compact(output)


def test_callback_honours_no_log_and_keeps_failures(play):
    assert "printer room" not in play.tasks["no_log"]
    assert "Invalid input" in play.tasks["failure"]


def test_filter_takes_results_lists_and_text(play):
    for clock, status in (play.filtered["ios_result"], play.filtered["ios_stdout"]):
        assert clock == "12:00:00.000 UTC"
        assert_compact(status)
    assert_compact(play.filtered["cli_result"])
    assert "[omitted:" in play.filtered["errors"]


@pytest.mark.parametrize("kind", ["filter", "callback"])
def test_plugins_are_documented(ansible, kind):
    assert "profile" in run("ansible-doc", "-t", kind, "nterse.net.nterse", env=ansible).stdout
