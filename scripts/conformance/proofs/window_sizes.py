"""The context window that Rulescope shows is the one that an agent reports when asked, under the same settings.

This is for the agents whose ordinary run does not tell it. The others' is compared in every random workspace.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from scripts.conformance.agents import KEY
from scripts.conformance.mock import URL
from scripts.conformance.prediction import predict
from scripts.conformance.proofs import Options
from scripts.conformance.recorder import Installed, record
from scripts.conformance.scenario import Scenario


class _Question(NamedTuple):
    scenarios: Callable[[], Iterator[Scenario]]
    # From the usual command line.
    argv: Callable[[list[str]], list[str]]
    # Its group is the window, in units of this many tokens.
    answer: str
    unit: int = 1
    stdin: str = ""


def _with(name: str, files: dict[str, Any], env: dict[str, str | None] | None = None) -> Scenario:
    texts = {path: json.dumps(value) for path, value in files.items()}
    return Scenario(name, files=texts, env=env or {})


def _pi() -> Iterator[Scenario]:
    keys: dict[str, str | None] = dict.fromkeys(("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"), KEY)
    settings, models = "~/.pi/agent/settings.json", "~/.pi/agent/models.json"
    for name in ("anthropic/claude-opus-4-5", "anthropic/claude-sonnet-5", "openai/gpt-5.5", "google/gemini-2.5-pro"):
        yield _with(
            name, {settings: dict(zip(("defaultProvider", "defaultModel"), name.split("/"), strict=True))}, keys
        )
    chosen = {"defaultProvider": "mock", "defaultModel": "own"}
    for name, entry in (("a model of your own", {}), ("one with a window", {"contextWindow": 64_000})):
        yield _with(name, {settings: chosen, models: {"providers": {"mock": {"models": [{"id": "own", **entry}]}}}})
    override = {"providers": {"openai": {"modelOverrides": {"gpt-5.5": {"contextWindow": 90_000}}}}}
    yield _with(
        "an override", {settings: {"defaultProvider": "openai", "defaultModel": "gpt-5.5"}, models: override}, keys
    )


def _qwen() -> Iterator[Scenario]:
    for name in ("qwen3-coder-plus", "qwen3-max", "openai/gpt-5.5", "gpt-4o", "glm-5", "deepseek-v4", "llama-4:free"):
        yield _with(name, {}, {"OPENAI_MODEL": name})
    sized = {"generationConfig": {"contextWindowSize": 64_000}}
    yield _with("model.generationConfig", {".qwen/settings.json": {"model": {"name": "kimi-k2", **sized}}})
    for name, entry in (("a provider's size", sized), ("a provider without one", {})):
        providers = {"openai": [{"id": "kimi-k2", "envKey": "OPENAI_API_KEY", "baseUrl": f"{URL}/v1", **entry}]}
        model = {"name": "kimi-k2", "generationConfig": {"contextWindowSize": 32_000}}
        yield _with(name, {"~/.qwen/settings.json": {"model": model, "modelProviders": providers}})


def _cline() -> Iterator[Scenario]:
    for size in (64_000, 1_000_000):
        provider = {"openai-compatible": {"settings": {"contextWindow": size}}}
        settings = {"lastUsedProvider": "openai-compatible", "providers": provider}
        yield _with(f"contextWindow {size}", {"~/.cline/data/settings/providers.json": settings})


def _opencode() -> Iterator[Scenario]:
    def sized(size: int) -> dict[str, Any]:
        model = {"mock-model": {"limit": {"context": size, "output": 8000}}}
        return {"model": "mock/mock-model", "provider": {"mock": {"models": model}}}

    users = "~/.config/opencode/opencode.json"
    yield _with("your limit", {users: sized(64_000)})
    yield _with("the project's over yours", {users: sized(64_000), "opencode.json": sized(300_000)})
    entry = {"id": "mock-model", "name": "Mock", "limit": {"context": 90_000, "output": 8000}}
    catalogue = {"mock": {"id": "mock", "name": "Mock", "env": [], "models": {"mock-model": entry}}}
    yield _with("its catalogue", {users: {"model": "mock/mock-model"}, "~/.cache/opencode/models.json": catalogue})


_QUESTIONS = {
    "pi": _Question(
        _pi, lambda argv: [*argv[:2], "--mode", "rpc"], r'"contextWindow":(\d+)', 1, '{"type":"get_state"}\n'
    ),
    "qwen": _Question(_qwen, lambda argv: [*argv[:-1], "/context"], r"Context window: ([\d.]+)k", 1000),
    "cline": _Question(_cline, lambda argv: [*argv, "--json"], r'"contextWindow":(\d+)'),
    "opencode": _Question(_opencode, lambda argv: [argv[0], "models", "--verbose", "mock"], r'"context": (\d+)'),
}
AGENTS = tuple(_QUESTIONS)


def prove(agent: Installed, options: Options) -> list[str]:
    question, problems = _QUESTIONS[agent.driver.id], []
    scenarios = list(question.scenarios())
    for scenario in scenarios:
        argv = question.argv(agent.driver.launch(scenario).argv)
        done = record(agent, scenario, argv=argv, stdin=question.stdin).agent
        predicted = predict(agent.driver.id, scenario).report.window
        if not (found := re.search(question.answer, done.stdout)):
            problems.append(f"{scenario.id}: it told no window. {(done.stderr + done.stdout).strip()[-300:]}")
        elif float(found[1]) != round(predicted / question.unit, 1):
            problems.append(f"{scenario.id}: reported {float(found[1]) * question.unit:.0f}, predicted {predicted}")
    print(f"  {len(scenarios) - len(problems)} of {len(scenarios)} agree")
    return problems
