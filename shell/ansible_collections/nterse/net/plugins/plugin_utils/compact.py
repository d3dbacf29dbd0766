"""What the filter and the callback share: calling the binary, and reading a command module's result."""

from collections.abc import Mapping
from typing import Any

from ansible.errors import AnsibleError
from ansible.utils.display import Display

from .binary import NterseError, as_text, call, decode, encode, flags


def run(text: str, *arguments: str) -> str:
    try:
        output, warning = call(["nterse", *arguments], encode(text))
    except NterseError as error:
        raise AnsibleError(str(error)) from error
    if warning:
        Display().warning(warning)
    return decode(output)


def compact(output: object, **options: object) -> str:
    """Compacts text, or the data that a module parsed from a JSON reply."""
    # Ansible's command results have no final newline.
    return run(as_text(output), *flags(options)).removesuffix("\n")


def outputs(result: Mapping[str, Any], task_arguments: Mapping[str, Any]) -> list[tuple[str | None, Any]]:
    """Each output in a result's `stdout`, beside its command if that is known."""
    # From ansible-core 2.21, a result has no `invocation` by default.
    arguments = result.get("invocation", {}).get("module_args") or task_arguments
    texts = listed(result["stdout"])
    commands = listed(arguments.get("commands") or arguments.get("command"))
    # In check mode, modules skip the commands that are not `show` commands.
    if len(commands) != len(texts):
        commands = [None] * len(texts)
    names = [command.get("command") if isinstance(command, Mapping) else command for command in commands]
    return list(zip(names, texts, strict=True))


def listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]
