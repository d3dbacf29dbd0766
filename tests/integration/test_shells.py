"""`init`, `generate` and the files under shell/ and man/, in the programs that read them."""

import re
import shlex

import pytest
from devices import COMMAND, STATUS
from programs import ROOT, SHELL, run

STARTS = {"bash": "bash --norc", "zsh": "zsh -f", "fish": "fish --no-config"}
VERBS = {"terse": "full", "brief": "brief", "updown": "updown", "errors": "errors"}
INITS = {"bash": 'eval "$(nterse init bash)"', "zsh": 'eval "$(nterse init zsh)"', "fish": "nterse init fish | source"}
COMPINIT = "autoload compinit; compinit -uD"


def source(shell):
    return f"source {shlex.quote(str(SHELL))}/nterse.{shell}"


@pytest.mark.parametrize("setup", [INITS.get, source], ids=["init", "source"])
@pytest.mark.parametrize("shell", STARTS)
@pytest.mark.parametrize("verb", VERBS)
def test_a_verb_is_the_filter_with_its_profile(setup, shell, verb, tmp_path):
    done = run(*STARTS[shell].split(), "-c", f"{setup(shell)}; {verb} --cmd '{COMMAND}'", input=STATUS, cwd=tmp_path)
    assert done.stdout == run("nterse", "--profile", VERBS[verb], "--cmd", COMMAND, input=STATUS).stdout
    assert done.stderr == ""


@pytest.mark.parametrize(
    ("shell", "setup", "command"),
    [
        ("bash", INITS["bash"], "nterse"),
        ("bash", INITS["bash"], "terse"),
        ("bash", source("bash"), "nterse"),
        ("zsh", f"{COMPINIT}; {INITS['zsh']}", "nterse"),
        ("zsh", f"{INITS['zsh']}; {COMPINIT}", "terse"),
        ("zsh", f"{COMPINIT}; {source('zsh')}", "nterse"),
        ("fish", INITS["fish"], "terse"),
        ("fish", source("fish"), "nterse"),
    ],
)
def test_tab_completes_options_values_and_files(shell, setup, command, terminal, capture):
    terminal.enter(STARTS[shell])
    terminal.enter(f"{setup}; echo sourced | tr a-z A-Z")
    terminal.wait_for("SOURCED")
    for typed, completed in [(f"{command} --prof", "--profile"), ("upd", "updown"), ("sw1", "status.txt")]:
        terminal.press("-l", typed + "\t")
        terminal.wait_for(completed)


def test_man_finds_the_generated_pages(tmp_path):
    run("nterse", "generate", "man", "share/man", cwd=tmp_path)
    for page in ("nterse", "nterse-store-get", "nterse-notation", "nterse-specs.5"):
        assert run("man", "-w", page, env={"MANPATH": str(tmp_path / "share/man")}).stdout.startswith(str(tmp_path))


def test_the_skill_replaces_itself_but_no_other(tmp_path):
    skill = tmp_path / "SKILL.md"
    for _ in range(2):
        run("nterse", "generate", "skill", tmp_path)
    help_text = run("nterse", "run", "--help").stdout
    assert [flag for flag in re.findall(r"--[a-z][a-z-]+", skill.read_text()) if flag not in help_text] == []
    skill.write_text("---\nname: deploy\n---\n")
    assert "another skill" in run("nterse", "generate", "skill", tmp_path, status=2).stderr
    assert "deploy" in skill.read_text()


def test_help_opens_with_examples():
    assert run("nterse", "--help").stdout.splitlines()[2] == "Examples:"


@pytest.mark.parametrize("page", sorted((ROOT / "man").iterdir()), ids=lambda page: page.name)
def test_man_pages_format_cleanly(page):
    done = run("groff", "-k", "-t", "-man", "-Tutf8", "-P-cbou", page)
    assert done.stderr == ""
    assert f"{page.stem} " in done.stdout.split("NAME")[1]


@pytest.mark.build
def test_completions_and_man_pages_are_current():
    run(SHELL / "regenerate", "--check", timeout=None)
