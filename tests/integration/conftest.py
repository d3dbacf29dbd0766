import os
from pathlib import Path

import devices
import pytest
from programs import Terminal


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    """Puts the binary under test on PATH, and keeps the user's own settings out."""
    for name in list(os.environ):
        if name.startswith(("NTERSE_", "LESS", "ANSIBLE_")) or name in ("PAGER", "NO_COLOR", "TMUX"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(Path(os.environ["NTERSE"]).parent), prepend=os.pathsep)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))


@pytest.fixture
def capture(tmp_path):
    path = tmp_path / "sw1 status.txt"
    path.write_text(devices.STATUS)
    return path


@pytest.fixture
def terminal(clean_environment, tmp_path):
    terminal = Terminal(tmp_path)
    yield terminal
    terminal.call("kill-server")


@pytest.fixture(scope="session")
def fakenos_port():
    with devices.fakenos() as port:
        yield port
