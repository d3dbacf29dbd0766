"""Runs real programs for the tests."""

import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHELL = ROOT / "shell"
PATIENCE_SECONDS = 60


def scripts_of(age):
    """The bin folder of install.sh's "oldest" or "newest" virtualenv."""
    return ROOT / f"target/venv-{age}/bin"


def run(*command, env=None, status=0, timeout=PATIENCE_SECONDS * 3, **options):
    """Runs a command with `env` added to the environment, and checks its exit status."""
    options.setdefault("input", "")
    done = subprocess.run(
        command, env=os.environ | (env or {}), capture_output=True, text=True, timeout=timeout, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


class Terminal:
    """A tmux server of its own, with one window that runs a shell."""

    def __init__(self, folder):
        self.tmux = ["tmux", "-u", "-f", os.devnull, "-S", "tmux.socket"]
        self.folder = folder
        self.call("new-session", "-d", "-x", "120", "-y", "24", "env", "PS1=ready> ", "bash", "--norc")
        self.wait_for("ready>")

    def call(self, *arguments):
        return run(*self.tmux, *arguments, cwd=self.folder).stdout

    def press(self, *keys):
        self.call("send-keys", *keys)

    def enter(self, line):
        self.press("-l", line + "\n")

    def wait_for(self, text):
        """The screen, with its colours, once it shows `text`."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in (screen := self.call("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            time.sleep(0.05)
        return self.call("capture-pane", "-p", "-e")
