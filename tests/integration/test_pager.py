"""`nterse page`, the LESSOPEN preprocessor and Ctrl-C, with less in a real terminal."""

import re
import shlex

import pytest
from devices import STATUS
from programs import ROOT, SHELL, run

RED_FAULT = re.compile(r"\x1b\[[\d;]*31m(\x1b\[\d*m)*err-disabled")
LESSOPEN = f"|{shlex.quote(str(SHELL / 'nterse-lessopen'))} %s"


def script(folder, name, body):
    (folder / name).write_text(f"#!/bin/sh\n{body}\n")
    (folder / name).chmod(0o700)


def last_page(terminal, line):
    """What less shows at the end of the capture, which is longer than the screen."""
    terminal.enter(line)
    assert "printer room" not in terminal.wait_for("desk-14 ")
    terminal.press("G")
    return terminal.wait_for("(END)")


@pytest.mark.parametrize(
    "line",
    [
        "nterse page sw1*",
        "LESS=-i nterse page <sw1*",
        "PAGER='nterse page' nterse page sw1*",
        "PAGER=./wrapper nterse page sw1*",
        "PAGER='cat | less' nterse page sw1*",
        "GIT_PAGER='nterse page' git -p -c alias.status-of='!cat sw1*' status-of",
        f"LESS=-R LESSOPEN={shlex.quote(LESSOPEN)} less sw1*",
    ],
)
def test_less_shows_aligned_columns_and_a_red_fault(terminal, capture, line):
    script(capture.parent, "wrapper", "exec nterse page")
    screen = last_page(terminal, line)
    assert RED_FAULT.search(screen), screen
    rows = [row for row in re.sub(r"\x1b\[[\d;]*m", "", screen).splitlines() if row.startswith("Gi1/0/")]
    assert len({re.search("connected|err-disabled", row).start() for row in rows if "connected" in row}) == 1, screen
    terminal.press("q")
    terminal.enter("echo status=$?")
    terminal.wait_for("status=0")


@pytest.mark.parametrize("line", ["NO_COLOR=1 nterse page sw1*", f"LESSOPEN={shlex.quote(LESSOPEN)} less sw1*"])
def test_no_colour_where_it_is_unwanted(terminal, capture, line):
    screen = last_page(terminal, line)
    assert "err-disabled" in screen
    assert not RED_FAULT.search(screen)
    assert "ESC" not in screen


def test_ctrl_c_stays_in_the_pager(terminal, capture):
    last_page(terminal, "nterse page sw1*; echo status=$?")
    terminal.press("C-c")
    terminal.press("g")
    terminal.wait_for("desk-14 ")
    terminal.press("q")
    terminal.wait_for("status=0")


def test_a_missing_pager_does_not_lose_the_output(terminal, capture):
    terminal.enter("PAGER=no-such-pager nterse page sw1*")
    terminal.wait_for("printer room")


def test_the_pager_leaves_the_terminal_alone_until_there_is_output(terminal, tmp_path):
    script(tmp_path, "pager", "echo pager started")
    terminal.enter("PAGER=./pager nterse page </dev/null; echo status=$?")
    assert "pager started" not in terminal.wait_for("status=0")


def test_a_live_stream_shows_before_it_ends(terminal):
    terminal.enter("(echo link down | tr a-z A-Z; sleep 600) | nterse page")
    terminal.wait_for("LINK DOWN")


def test_run_lets_one_ctrl_c_through_and_the_command_read_the_terminal(terminal, tmp_path):
    body = "trap 'n=$((n+1))' INT; read -r name; echo hello $name; sleep 600; sleep 1; echo interrupts=$n; exit 7"
    script(tmp_path, "command", body)
    terminal.enter("nterse run -- ./command; echo status=$?")
    terminal.enter("sw1")
    terminal.wait_for("hello sw1")
    terminal.press("C-c")
    assert "interrupts=1" in terminal.wait_for("status=7")


@pytest.mark.parametrize(
    ("less", "has_colour"),
    [
        *[(less, True) for less in ("-R", "FRX", "-i -x4 -FR", "-x4R", "-DSk$R", "--RAW-CONTROL-CHARS")],
        *[(less, False) for less in ("", "-DSkR", "-PsROUTER", "-PsOn Router", "-R -+R")],
    ],
)
def test_lessopen_colours_only_if_less_shows_colours(capture, less, has_colour):
    assert ("\x1b[" in run(SHELL / "nterse-lessopen", capture, env={"LESS": less}).stdout) == has_colour


def test_lessopen_leaves_other_files_alone(tmp_path):
    (tmp_path / "-notes.txt").write_text("name      age\nalice      31\nbob        42\n")
    (tmp_path / "sample.py").write_text(f"SAMPLE = '''\n{STATUS}'''\n")
    for path in (tmp_path / "-notes.txt", tmp_path / "sample.py", ROOT / "Cargo.toml", ROOT / "LICENSE"):
        assert run("less", "--", path, env={"LESSOPEN": LESSOPEN}).stdout == path.read_text()


def test_lessopen_hands_other_files_to_the_next_preprocessor(tmp_path, capture):
    (tmp_path / "notes.txt").write_text("one\ntwo\n")
    env = {"LESSOPEN": f"{LESSOPEN} sort -r"}
    assert run("less", tmp_path / "notes.txt", env=env).stdout == "two\none\n"
    shown = run("less", capture, env=env).stdout
    assert shown.index("Port") < shown.index("desk-7")
    assert shown != STATUS
