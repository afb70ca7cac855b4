"""Codex's subagents, which it calls roles: those that config.toml declares, and the TOML files beside it."""

import os
from collections.abc import Sequence
from typing import Any

from rulescope.agents.codex.settings import locate
from rulescope.agents.items import Candidate, ItemStep, bad_header, built_in
from rulescope.core import paths
from rulescope.core.model import Reason
from rulescope.formats.settings import SettingsError, dig, parse_toml
from rulescope.workspace.file import File

# The tokens of each description.
_BUILT_IN = {"default": 3, "explorer": 188, "worker": 196}
# The sentence that a role's model, its reasoning effort, or both add to its entry.
_FIXED_TOKENS = (0, 18, 30)
_FIXED = ("model", "model_reasoning_effort")
# One key that Codex does not know drops a role. It knows over a hundred, of which roles commonly have these.
_USUAL_KEYS = (
    *("name", "description", "nickname_candidates", "developer_instructions", "model_instructions_file", *_FIXED),
    *("model_verbosity", "model_reasoning_summary", "model_provider", "personality", "service_tier", "web_search"),
    *("sandbox_mode", "approval_policy", "mcp_servers", "skills", "features", "tools", "project_doc_max_bytes"),
)
_UNLISTED = Reason("awaits-call", "Codex lists its own subagents only beside a custom one.")


def find_roles(step: ItemStep, layers: Sequence[tuple[str, Any, Reason]]) -> dict[str, Candidate]:
    """Each layer is a config.toml, its values and why its roles are listed. A later one wins."""
    roles: dict[str, Candidate] = {}
    for config, values, why in layers:
        for found in step.first_of_each(_of_layer(step, config, values, why)):
            role, earlier = found, roles.get(found.name)
            if earlier:
                role = found._replace(description=found.description or earlier.description)
                role = role._replace(values=found.values or earlier.values)
                step.hide(earlier, role)
            if role.description:
                roles[role.name] = role
            else:
                step.drop(role, bad_header("Codex drops a subagent with no description.", key="description"))
    return roles


def list_roles(step: ItemStep, roles: dict[str, Candidate], unlisted: Reason | None) -> str:
    """The list stands in the definition of the tool that starts them. `unlisted` says why it does not."""
    own = [built_in("subagent", name) for name in _BUILT_IN]
    ordered = step.first_of_each([*(roles[name] for name in sorted(roles)), *own])
    if unlisted or not roles:
        for role in ordered:
            (step.drop if unlisted and unlisted.code == "setting" else step.hold)(role, unlisted or _UNLISTED)
        return ""
    entries = [step.wrap("subagent", "Available roles:\n", prose_tokens=27)]
    for role in ordered:
        prose = _FIXED_TOKENS[sum(key in role.values for key in _FIXED)] if role.path else _BUILT_IN[role.name]
        entries.append(step.tell(role, f"{role.name}: {{\n{role.description}\n}}\n", prose_tokens=prose))
    return "".join(entries)


def _of_layer(step: ItemStep, config: str, values: Any, why: Reason) -> list[Candidate]:
    folder, declared = os.path.dirname(config), dig(values, "agents")
    found: list[Candidate | None] = []
    named = set()
    for name, table in sorted(declared.items()) if isinstance(declared, dict) else ():
        if not isinstance(table, dict):
            continue
        role = Candidate("subagent", name, config, why, _text(table, "description"), "")
        if file := _text(table, "config_file"):
            named.add(path := locate(step, file, folder))
            found.append(step.load(role._replace(path=path), _parse_declared, via=config))
        else:
            found.append(role)
    # managed_config.toml has no folder of its own.
    beside = step.walk(paths.join(folder, "agents")) if os.path.basename(config) == "config.toml" else []
    for path in sorted(beside, key=lambda path: path.split(os.sep)):
        if path.endswith(".toml") and path not in named:
            name = os.path.basename(path).removesuffix(".toml")
            found.append(step.load(Candidate("subagent", name, path, why), _parse_found))
    return [role for role in found if role]


def _parse_declared(found: Candidate, file: File, needed: Sequence[str] = ()) -> Candidate | Reason:
    try:
        values = parse_toml(file.text)
    except SettingsError as error:
        return bad_header(f"Codex drops it, since {error}.", line=error.line)
    for key in ("name", "description", "developer_instructions"):
        if (key in needed or (key in values and key != "name")) and not _text(values, key):
            return bad_header(f"Codex drops a subagent with no {key}.", key=key)
    if not isinstance(values.get("tools", {}), dict):
        return bad_header("Codex drops a subagent whose tools are not a table of its own settings.", key="tools")
    odd = next((key for key in values if key not in _USUAL_KEYS), None)
    return found._replace(
        name=_text(values, "name") or found.name,
        description=_text(values, "description") or found.description,
        body=_text(values, "developer_instructions"),
        values={key: values[key] for key in ("developer_instructions", "skills", *_FIXED) if key in values},
        why=found.why.doubted(f"Codex drops it if {odd} is no key of config.toml." if odd else ""),
    )


def _parse_found(found: Candidate, file: File) -> Candidate | Reason:
    return _parse_declared(found, file, ("name", "developer_instructions"))


def _text(table: dict[str, Any], key: str) -> str:
    value = table.get(key)
    return value.strip() if isinstance(value, str) else ""
