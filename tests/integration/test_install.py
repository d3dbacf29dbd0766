"""Each way to install gives a binary that works outside the checkout, with its built-in specs.

The builds are unoptimised and share a target folder, so that dependencies are compiled once.
"""

import os
import sys
import tarfile

import pytest
from devices import COMMAND, STATUS, assert_compact
from programs import ROOT, run

BUILD_SECONDS = 3600
TARGET = ROOT / "target/install"

pytestmark = pytest.mark.build


def build(*command, cwd=ROOT):
    run(*command, cwd=cwd, env={"CARGO_TARGET_DIR": str(TARGET)}, timeout=BUILD_SECONDS)


def assert_works(binary, folder):
    assert_compact(run(binary, input=STATUS, cwd=folder).stdout)
    assert "cisco_ios/interfaces_status" in run(binary, "specs", "list", cwd=folder).stdout
    path = os.pathsep.join([str(binary.parent), os.defpath])
    verb = run("bash", "-c", 'eval "$(nterse init bash)"; errors', input=STATUS, cwd=folder, env={"PATH": path})
    assert "[omitted:" in verb.stdout
    run(binary, "generate", "ansible", "collections", cwd=folder)
    assert "subprocess" in next(folder.glob("collections/**/binary.py")).read_text()


def test_the_packaged_crate(tmp_path):
    build("cargo", "package", "--no-verify", "--allow-dirty", "--locked")
    with tarfile.open(max((TARGET / "package").glob("*.crate"), key=lambda path: path.stat().st_mtime)) as crate:
        crate.extractall(tmp_path, filter="data")
    [source] = tmp_path.glob("nterse-*")
    # Packaged files all have one old date, which cargo would take for unchanged.
    for path in source.rglob("*"):
        path.touch()
    build("cargo", "install", "--debug", "--locked", "--path", source, "--root", tmp_path, cwd=tmp_path)
    assert_works(tmp_path / "bin/nterse", tmp_path)


def test_cargo_install_from_git(tmp_path):
    build("cargo", "install", "--debug", "--locked", "--git", ROOT.as_uri(), "--root", tmp_path, cwd=tmp_path)
    assert_works(tmp_path / "bin/nterse", tmp_path)


def test_the_wheel(tmp_path):
    build("maturin", "build", "--out", tmp_path)
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    scripts = tmp_path / "venv/bin"
    run(scripts / "pip", "install", "--no-index", *tmp_path.glob("*.whl"))
    assert_works(scripts / "nterse", tmp_path)
    share = tmp_path / "venv/share"
    assert (share / "man/man1/nterse.1").read_text() == (ROOT / "man/nterse.1").read_text()
    for script in ("bash-completion/completions/nterse", "zsh/site-functions/_nterse", "fish/*/nterse.fish"):
        assert "profile" in next(share.glob(script)).read_text()

    script = tmp_path / "script.py"
    script.write_text(f"import sys, nterse\nprint(nterse.compact(sys.stdin.read(), {COMMAND!r}).rstrip())\n")
    assert_compact(run(scripts / "python", script, input=STATUS, env={"PATH": ""}, cwd=tmp_path).stdout)
    run("mypy", "--strict", "--python-executable", scripts / "python", script, cwd=tmp_path)
