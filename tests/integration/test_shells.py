"""The files under shell/ and man/, in the programs that read them."""

import shlex

import pytest
from devices import COMMAND, STATUS
from programs import ROOT, SHELL, run

STARTS = {"bash": "bash --norc", "zsh": "zsh -f", "fish": "fish --no-config"}
VERBS = {"terse": "full", "brief": "brief", "updown": "updown", "errors": "errors"}


def source(shell):
    return f"source {shlex.quote(str(SHELL))}/nterse.{shell}"


@pytest.mark.parametrize("shell", STARTS)
@pytest.mark.parametrize("verb", VERBS)
def test_a_verb_is_the_filter_with_its_profile(shell, verb):
    done = run(*STARTS[shell].split(), "-c", f"{source(shell)}; {verb} --cmd '{COMMAND}'", input=STATUS)
    assert done.stdout == run("nterse", "--profile", VERBS[verb], "--cmd", COMMAND, input=STATUS).stdout
    assert done.stderr == ""


@pytest.mark.parametrize("shell", STARTS)
def test_tab_completes_options_values_and_files(shell, terminal, capture):
    setup = "autoload compinit; compinit -uD; " if shell == "zsh" else ""
    terminal.enter(STARTS[shell])
    terminal.enter(f"{setup}{source(shell)}; echo sourced | tr a-z A-Z")
    terminal.wait_for("SOURCED")
    for typed, completed in [("nterse --prof", "--profile"), ("upd", "updown"), ("sw1", "status.txt")]:
        terminal.press("-l", typed + "\t")
        terminal.wait_for(completed)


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
