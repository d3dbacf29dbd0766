"""The collection in a playbook against fakenos, on the oldest and the newest Ansible that it supports."""

import json
import os
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from devices import COMMAND, CONFIG, PASSWORD, SECRET, USER, assert_compact
from programs import ROOT, SHELL, run, scripts_of


def environment(age, home):
    path = os.pathsep.join([str(Path(os.environ["NTERSE"]).parent), str(scripts_of(age)), os.environ["PATH"]])
    homes = {"HOME": str(home), "ANSIBLE_HOME": str(home / ".ansible"), "XDG_DATA_HOME": str(home)}
    return homes | {"PATH": path, "LC_ALL": "C.UTF-8", "ANSIBLE_STDOUT_CALLBACK": "nterse.net.nterse"}


@pytest.fixture(scope="module", params=["oldest", "newest"])
def ansible(request, tmp_path_factory):
    """An environment in which the binary has installed the collection."""
    home = tmp_path_factory.mktemp("ansible")
    env = environment(request.param, home)
    run("nterse", "generate", "ansible", home / ".ansible/collections", env=env, cwd=home)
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
        "ansible_python_interpreter": "{{ ansible_playbook_python }}",
        "filtered": str(filtered),
    }
    inventory = filtered.with_name("inventory.json")
    inventory.write_text(json.dumps({"all": {"hosts": {"sw1": None}, "vars": variables}}))
    env = ansible | {"ANSIBLE_HOST_KEY_CHECKING": "false"}
    done = run("ansible-playbook", *request.param, "-i", inventory, ROOT / "tests/integration/playbook.yml", env=env)
    tasks = dict(re.findall(r"^TASK \[(\w+)\] \*+\n(.*?)(?=^TASK |^PLAY RECAP)", done.stdout, re.M | re.S))
    return SimpleNamespace(tasks=tasks, filtered=json.loads(filtered.read_text()))


@pytest.mark.parametrize("task", ["ios_command", "cli_command", "loop", "templated"])
def test_callback_prints_each_output_once_under_its_command(play, task):
    status, output = play.tasks[task].split(f"sw1# {COMMAND}\n")
    assert status.startswith("ok: [sw1]")
    assert "stdout" not in status
    assert_compact(output)


def test_callback_honours_no_log_and_keeps_failures(play):
    assert "printer room" not in play.tasks["no_log"]
    assert "Invalid input" in play.tasks["failure"]


@pytest.mark.parametrize("task", ["secret", "secret_in_failure", "secret_in_debug", "secret_in_diff"])
def test_callback_prints_no_secret(play, task):
    assert SECRET not in play.tasks[task]
    assert "snmp-server community <secret 1> RO" in play.tasks[task]


def test_callback_can_be_told_to_print_secrets(ansible):
    debug = ["ansible", "localhost", "-m", "debug", "-a", json.dumps({"msg": CONFIG})]
    env = ansible | {"ANSIBLE_LOAD_CALLBACK_PLUGINS": "true"}
    assert SECRET not in run(*debug, env=env).stdout
    assert SECRET in run(*debug, env=env | {"ANSIBLE_NTERSE_REDACT": "false"}).stdout


def test_filter_says_why_a_task_has_no_output(play):
    assert re.fullmatch("% Task failed: .*Invalid input.*", play.filtered["failure"])
    assert play.filtered["skipped"].startswith("% Task skipped: ")


def test_filter_asks_questions(play):
    assert "printer room" in play.filtered["query"]
    assert "desk-" not in play.filtered["query"]
    assert re.search(r"connected\W47|47\Wconnected", play.filtered["counts"])
    assert "err-disabled" in play.filtered["capped"]
    assert "[omitted:" in play.filtered["capped"]


def test_filter_gives_what_changed(play):
    first, second = play.filtered["polls"]
    assert_compact(first)
    assert "notconnect" in second
    assert "desk-" not in second


def test_filter_redacts_on_request(play):
    assert SECRET not in play.filtered["redacted"]
    assert SECRET in play.filtered["exact"]


def test_filter_takes_results_lists_and_text(play):
    for clock, status in (play.filtered["ios_result"], play.filtered["ios_stdout"], play.filtered["looped"]):
        assert clock == "12:00:00.000 UTC"
        assert_compact(status)
    assert_compact(play.filtered["cli_result"])
    assert "[omitted:" in play.filtered["errors"]


@pytest.mark.parametrize("kind", ["filter", "callback"])
def test_plugins_are_documented(ansible, kind):
    assert "profile" in run("ansible-doc", "-t", kind, "nterse.net.nterse", env=ansible).stdout


def test_ansible_galaxy_installs_the_collection_from_the_source_tree(tmp_path):
    env = environment("oldest", tmp_path)
    run("ansible-galaxy", "collection", "install", "--offline", SHELL / "ansible_collections/nterse/net", env=env)
    message = "msg={{ 'link   down' | nterse.net.nterse }}"
    assert re.search("link +down", run("ansible", "localhost", "-m", "debug", "-a", message, env=env).stdout)
