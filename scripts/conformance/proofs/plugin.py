"""Claude Code installs our plugin, has a write denied and its retry allowed, and hears the nudge and the offer."""

import sys
from pathlib import Path

from scripts.conformance.agents import texts
from scripts.conformance.jail import Bind, Command
from scripts.conformance.mock import Reply
from scripts.conformance.proofs import Options
from scripts.conformance.recorder import Installed, record, rulescope_binds
from scripts.conformance.scenario import Scenario

AGENTS = ("claude",)

_ROOT = Path(__file__).parents[3]
_CLONE = "/opt/rulescope"
_GUIDANCE = "# Orchard\n\nWeigh every crate before it ships.\n"
# Longer than the 32 KiB that Codex reads.
_TOO_LONG = "".join(f"- Weigh crate {number} before it ships, and note the weight.\n" for number in range(800))
_DENIAL, _MISSING = "Re-issue it as two writes", "command was not found"


def prove(agent: Installed, options: Options) -> list[str]:
    claims = {**_with_the_command(agent), **_without_the_command(agent)}
    for claim, holds in claims.items():
        print(f"  {'yes' if holds else 'NO '}  {claim}")
    return [f"it is not so that {claim}" for claim, holds in claims.items() if not holds]


def _with_the_command(agent: Installed) -> dict[str, bool]:
    scenario = Scenario(
        "plugin", files={"README.md": "# Orchard\n"}, env={"PATH": f"{Path(sys.executable).parent}:/usr/bin"}
    )
    write = Reply("Write", {"file_path": scenario.absolute("CLAUDE.md"), "content": _GUIDANCE})
    grow = Reply("Write", {"file_path": scenario.absolute("AGENTS.md"), "content": _TOO_LONG})
    look = Reply("Bash", {"command": "ls CLAUDE.md", "description": "Look"})
    read = agent.driver.read(scenario.absolute("README.md"))
    news, written, _ = _run(agent, scenario, [read, write, look, write, grow, grow])
    after_read, after_write, after_look, after_retry, after_growth, after_its_retry = news
    return {
        "reading the README brings the offer to bootstrap": "Offer to bootstrap AGENTS.md" in after_read,
        "the write of CLAUDE.md is denied, with the reason": _DENIAL in after_write,
        "the denied write made no file": "No such file" in after_look,
        "the identical retry is allowed": _DENIAL not in after_retry and written == _GUIDANCE,
        "the next request holds the nudge": "no-agents" in after_retry,
        "the first write of AGENTS.md gets the placement ask": "placement.md" in after_growth,
        "pushing AGENTS.md past Codex's budget is told in the same turn": "truncated" in after_its_retry,
    }


def _without_the_command(agent: Installed) -> dict[str, bool]:
    scenario = Scenario("plugin-alone")
    write = Reply("Write", {"file_path": scenario.absolute("CLAUDE.md"), "content": _GUIDANCE})
    _, written, shown = _run(agent, scenario, [write, agent.driver.read(scenario.absolute("CLAUDE.md"))])
    return {
        "without the command, nothing is blocked": written == _GUIDANCE,
        "without the command, the user is told once": sum(_MISSING in line for line in shown) == 1,
    }


def _run(agent: Installed, scenario: Scenario, replies: list[Reply]) -> tuple[list[str], str, list[str]]:
    """What each later request adds to the one before it, what CLAUDE.md ends as, and the messages for the user."""
    claude = agent.driver.launch(scenario).argv[0]
    recording = record(
        agent,
        scenario,
        replies=replies,
        binds=[*rulescope_binds(), *(Bind(_ROOT / name, f"{_CLONE}/{name}") for name in (".claude-plugin", "plugin"))],
        # The steps that docs/plugin.md gives, after Claude Code's own check of the manifests.
        before=[
            Command([claude, "plugin", "validate", _CLONE]),
            Command([claude, "plugin", "validate", f"{_CLONE}/plugin"]),
            Command([claude, "plugin", "marketplace", "add", "./"], cwd=_CLONE),
            Command([claude, "plugin", "install", "rulescope@rulescope"]),
        ],
        after=[Command(["cat", "CLAUDE.md"])],
        collect=[".claude/projects/*/*.jsonl"],
    )
    if len(recording.turns) != len(replies) + 1:
        raise OSError(f"Claude Code stopped after {len(recording.turns)} requests: {recording.agent.stderr.strip()}")
    news = []
    for turn in recording.turns[1:]:
        messages = turn["messages"]
        last_call = max(at for at, message in enumerate(messages) if message["role"] == "assistant")
        news.append("\n".join(texts({"messages": messages[last_call + 1 :]})))
    transcript = b"".join(recording.collected.values()).decode().splitlines()
    return news, recording.after[0].stdout, [line for line in transcript if '"hook_system_message"' in line]
