"""What the filter and the callback share: calling the binary, and reading a command module's result."""

import json
import subprocess
from collections.abc import Mapping
from typing import Any

from ansible.errors import AnsibleError


def compact(output: object, command: str | None = None, platform: str | None = None, profile: str = "full") -> str:
    """Compacts text, or the data that a module parsed from a JSON reply."""
    text = output if isinstance(output, str) else json.dumps(output, ensure_ascii=False, separators=(",", ":"))
    options = {"cmd": command, "platform": platform, "profile": profile}
    arguments = ["nterse", *(f"--{name}={value}" for name, value in options.items() if value)]
    try:
        done = subprocess.run(arguments, input=text.encode(errors="surrogateescape"), capture_output=True, check=True)
    except OSError as error:
        raise AnsibleError(f"cannot start nterse on the controller: {error.strerror}") from error
    except subprocess.CalledProcessError as error:
        raise AnsibleError(error.stderr.decode(errors="replace").strip()) from error
    # Ansible's command results have no final newline.
    return done.stdout.decode(errors="surrogateescape").removesuffix("\n")


def is_command_result(value: object) -> bool:
    return isinstance(value, Mapping) and "stdout" in value


def outputs(result: Mapping[str, Any]) -> list[tuple[str | None, Any]]:
    """Each output in a result, beside its command if the result tells it."""
    arguments = result.get("invocation", {}).get("module_args", {})
    texts = _listed(result["stdout"])
    commands = _listed(arguments.get("commands") or arguments.get("command"))
    # In check mode, modules skip the commands that are not `show` commands.
    if len(commands) != len(texts):
        commands = [None] * len(texts)
    names = [command.get("command") if isinstance(command, Mapping) else command for command in commands]
    return list(zip(names, texts, strict=True))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
