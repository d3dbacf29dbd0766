"""OpenSSH and expect against a fake switch."""

import shlex

import pytest
from devices import COMMAND, PASSWORD, USER, assert_compact, paging_switch
from programs import SHELL, run


@pytest.fixture(scope="module")
def target():
    """The arguments of ssh that reach the switch."""
    options = ["StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null", "PubkeyAuthentication=no", "LogLevel=ERROR"]
    with paging_switch() as port:
        yield ["-F", "none", "-p", str(port), *(f"-o{option}" for option in options), f"{USER}@127.0.0.1"]


@pytest.fixture
def askpass(tmp_path):
    script = tmp_path / "askpass"
    script.write_text(f"#!/bin/sh\necho {PASSWORD}\n")
    script.chmod(0o700)
    return {"SSH_ASKPASS": str(script), "SSH_ASKPASS_REQUIRE": "force"}


def test_ssh_piped_into_the_filter(target, askpass):
    assert_compact(run("sh", "-c", shlex.join(["ssh", *target, COMMAND]) + " | nterse", env=askpass).stdout)


def test_run_wraps_ssh(target, askpass):
    assert_compact(run("nterse", "run", "--", "ssh", *target, COMMAND, env=askpass).stdout)


def test_run_keeps_the_devices_error_and_status(target, askpass):
    done = run("nterse", "run", "--", "ssh", *target, "show nothing", env=askpass, status=1)
    assert done.stdout == "% Invalid input detected\n"


def test_expect_logs_in_and_answers_the_pager(target):
    output = run(SHELL / "show.exp", COMMAND, *target, env={"DEVICE_PASSWORD": PASSWORD}).stdout
    assert_compact(output)
    assert output.startswith(f"sw1#{COMMAND}\n")
    assert "More" not in output


def test_expect_reports_a_wrong_password(target):
    done = run(SHELL / "show.exp", COMMAND, *target, env={"DEVICE_PASSWORD": "wrong"}, status=1)
    assert "the password was refused" in done.stderr
