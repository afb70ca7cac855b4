"""The variables and the administrator's settings that close Claude Code's folders of items."""

from rulescope.agents.claude.layers import ONLY_MANAGED, Layers
from rulescope.agents.items import Candidate, ItemStep
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats.settings import dig, strings

_PLUGINS_ONLY = Reason("setting", "The administrator's strictPluginOnlyCustomization keeps it out.")
_NO_MANAGED_SKILLS = "CLAUDE_CODE_DISABLE_POLICY_SKILLS"


def closed(layers: Layers, name: str) -> Reason | None:
    """Why the user's and the project's items are left out. `name` is that of their folder, or `mcp`."""
    if layers.is_restricted:
        return ONLY_MANAGED
    kinds: list[str] = []
    strict = None
    for layer in layers.policy.files.values():
        if (value := dig(layer, "strictPluginOnlyCustomization")) is not None:
            # A list is added to the one before it, and anything else replaces that.
            kinds = [*(kinds if isinstance(strict, list) and isinstance(value, list) else ()), *strings(value)]
            strict = value
    kinds = ["skills", "agents", "mcp"] if strict is True else kinds
    return _PLUGINS_ONLY if name.replace("commands", "skills") in kinds else None


def refusal(layers: Layers, name: str, folder: str) -> Reason | None:
    """Why Claude Code leaves out what is in one of its folders of this name."""
    if reason := layers.turned_off("custom skills, commands, subagents and output styles"):
        return reason
    if not paths.inside(folder, layers.managed):
        return closed(layers, name)
    if name == "skills" and layers.switch(_NO_MANAGED_SKILLS):
        return Reason("setting", f"{_NO_MANAGED_SKILLS} turns the administrator's skills off.")
    return _PLUGINS_ONLY if name == "commands" and closed(layers.policy._replace(env={}), name) else None


def unless_refused(step: ItemStep, found: list[Candidate], reason: Reason | None) -> list[Candidate]:
    """All of them; or, given a reason, none, after dropping each."""
    if reason is None:
        return found
    for each in found:
        step.drop(each, reason)
    return []
