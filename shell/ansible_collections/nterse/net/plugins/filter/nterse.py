from collections.abc import Callable, Mapping
from typing import Any

from ansible.errors import AnsibleError
from ansible_collections.nterse.net.plugins.plugin_utils.compact import compact, outputs

DOCUMENTATION = """
name: nterse
short_description: Compact network-device output
description:
  - Passes text, parsed data or the result of a command module through the C(nterse) command on the controller.
positional: command, platform, profile
options:
  _input:
    description: Text, a list of texts, parsed data, or a registered result, which may have failed or looped.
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
  match:
    description: Keep the records that match this regular expression.
    type: str
  where:
    description: Keep the records that pass all of these tests, such as V(CRC>0).
    type: list
    elements: str
  fields:
    description: Keep these fields, and each record's name.
    type: list
    elements: str
  count_by:
    description: Count the records by these fields.
    type: list
    elements: str
  max_tokens:
    description: Give at most this many tokens for each output, faults first.
    type: int
  since:
    description:
      - Give only what changed since the last call with this label, and save the output for the next.
      - Each evaluation counts as a call, so use it in a task's own arguments and not in a variable.
    type: str
  redact:
    description: Replace secrets with placeholders. By default that happens under a lossy O(profile) or O(max_tokens).
    type: bool
"""

EXAMPLES = """
whole_result: "{{ result | nterse.net.nterse(platform=ansible_network_os) }}"
faults_only: "{{ result.stdout[0] | nterse.net.nterse('show interfaces', profile='errors') }}"
bad_ports: "{{ result.stdout[0] | nterse.net.nterse(where='CRC>0', fields=['description', 'CRC']) }}"
"""

RETURN = """
_value:
  description:
    - The compact text. It is a list where the input, or the result's C(stdout), is a list of outputs, and for a loop.
    - A task that failed or was skipped, and so has no output, gives a list of one text that says why.
  type: raw
"""

KEYWORDS = ("match", "where", "fields", "count_by", "max_tokens", "since", "redact")
# The keys by which a result says that its task did not run through.
SETBACKS = ("unreachable", "failed", "skipped")


def nterse(
    value: Any, command: str | None = None, platform: str | None = None, profile: str = "full", **options: Any
) -> str | list[str]:
    if unknown := [name for name in options if name not in KEYWORDS]:
        raise AnsibleError(f"nterse has no option {unknown[0]}; it has {', '.join(KEYWORDS)}")
    label = options.pop("since", None)
    found, is_list = _outputs_of(value)
    texts = []
    for number, (sent, output) in enumerate(found, 1):
        # Each output needs a history of its own.
        since = f"{label}/{number}" if label and len(found) > 1 else label
        hints = {"cmd": command or sent, "platform": platform}
        texts.append(compact(output, **hints, profile=profile, since=since, **options))
    return texts if is_list else texts[0]


def _outputs_of(value: Any) -> tuple[list[tuple[str | None, Any]], bool]:
    """Each output beside its command, and whether the filter should give a list."""
    if isinstance(value, list) and all(isinstance(text, str) for text in value):
        return [(None, text) for text in value], True
    if not isinstance(value, Mapping):
        return [(None, value)], False
    if _is_loop(value):
        return [output for item in value["results"] for output in _outputs_of(item)[0]], True
    setback = next((key for key in SETBACKS if value.get(key) is True and _reason(value)), None)
    if setback and not value.get("stdout"):
        # A line that starts with % is a device error, which no profile or query leaves out.
        return [(None, f"% Task {setback}: {_reason(value)}")], True
    if "stdout" in value:
        return outputs(value, {}), isinstance(value["stdout"], list)
    return [(None, value)], False


def _is_loop(value: Mapping[str, Any]) -> bool:
    items = value.get("results")
    return isinstance(items, list) and bool(items) and all(_is_loop_item(item) for item in items)


def _is_loop_item(item: object) -> bool:
    return isinstance(item, Mapping) and "ansible_loop_var" in item


def _reason(result: Mapping[str, Any]) -> str:
    words = " ".join(str(result.get(key) or "") for key in ("msg", "skip_reason", "stderr"))
    return " ".join(words.split())


class FilterModule:
    def filters(self) -> dict[str, Callable[..., object]]:
        return {"nterse": nterse}
