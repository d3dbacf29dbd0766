from collections.abc import Callable
from typing import Any

from ansible_collections.nterse.net.plugins.plugin_utils.compact import compact, is_command_result, outputs

DOCUMENTATION = """
name: nterse
short_description: Compact network-device output
description:
  - Passes text, parsed data or the result of a command module through the C(nterse) command on the controller.
positional: command, platform, profile
options:
  _input:
    description: Text, a list of texts, parsed data, or a registered result, whose commands serve as hints.
    type: raw
    required: true
  command:
    description: The command that produced the text.
    type: str
  platform:
    description: The device's platform, such as the value of C(ansible_network_os).
    type: str
  profile:
    description: How much to keep. All but V(full) leave data out, and say so.
    type: str
    choices: [full, brief, updown, errors]
    default: full
"""

EXAMPLES = """
whole_result: "{{ result | nterse.net.nterse(platform=ansible_network_os) }}"
faults_only: "{{ result.stdout[0] | nterse.net.nterse('show interfaces', profile='errors') }}"
"""

RETURN = """
_value:
  description: The compact text. It is a list where the input, or the result's C(stdout), is a list of outputs.
  type: raw
"""


def nterse(
    value: Any, command: str | None = None, platform: str | None = None, profile: str = "full"
) -> str | list[str]:
    if is_command_result(value):
        texts = [compact(output, command or sent, platform, profile) for sent, output in outputs(value)]
        return texts if isinstance(value["stdout"], list) else texts[0]
    if isinstance(value, list) and all(isinstance(text, str) for text in value):
        return [compact(text, command, platform, profile) for text in value]
    return compact(value, command, platform, profile)


class FilterModule:
    def filters(self) -> dict[str, Callable[..., object]]:
        return {"nterse": nterse}
