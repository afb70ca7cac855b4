"""Writes the files that follow from plugin.yml and the specs. Run it as `python -m scripts.plugin`."""

import json
import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import yaml

from rulescope import __version__, agents
from rulescope.checks.layout.tiers import foreign_places

ROOT = Path(__file__).parents[1]
# Claude Code would wait ten minutes for a hook that hangs. The check of a very large repository takes seconds.
TIMEOUT_SECONDS = 30
PREFILTER = "plugin/hooks/prefilter.sh"
# Claude Code gives this line to sh, or to PowerShell on Windows without Git Bash. For sh the part after `#` is a
# comment. For PowerShell, `--%` makes plain words of everything up to the `|`.
COMMAND = (
    'echo --% >/dev/null; exec bash "${CLAUDE_PLUGIN_ROOT}/hooks/prefilter.sh" MODE '
    '#| Out-Null; & "${CLAUDE_PLUGIN_ROOT}/hooks/prefilter.ps1"'
)


def generated() -> dict[str, str]:
    """Each file's content, by its path in the repository."""
    source = yaml.safe_load((ROOT / "plugin/plugin.yml").read_text(encoding="utf-8"))
    about = {"name": source["name"], "description": source["description"]}
    author = {"name": source["author"]}
    manifest = {**about, "version": __version__, "author": author} | {
        key: source[key] for key in ("license", "keywords")
    }
    hooks: dict[str, list[Any]] = {}
    for hook in source["hooks"]:
        command = COMMAND.replace("MODE", hook["prefilter"])
        handler = {"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}
        hooks.setdefault(hook["event"], []).append({"matcher": hook["matcher"], "hooks": [handler]})
    values = {
        ".claude-plugin/marketplace.json": {**about, "owner": author, "plugins": [{**about, "source": "./plugin"}]},
        "plugin/.claude-plugin/plugin.json": manifest,
        "plugin/hooks/hooks.json": {"hooks": hooks},
    }
    files = {name: json.dumps(value, indent=2) + "\n" for name, value in values.items()}
    files[PREFILTER] = _prefilter((ROOT / PREFILTER).read_text(encoding="utf-8"))
    return files


def _prefilter(script: str) -> str:
    """The script, with the line under each of its two marks written anew."""

    def sample(name: str) -> str:
        return f"/{name}/rule.md" if name in agents.FOLDERS else f"/{name}"

    def written(text: str, mark: str, patterns: list[str]) -> str:
        line = f"{' | '.join(dict.fromkeys(patterns))}) return 0 ;;"
        return re.sub(rf"(?m)({mark}\.\n +).*$", lambda found: found[1] + line, text)

    foreign = [f"*{name if name in agents.FOLDERS else Path(name).name}*" for name in foreign_places()]
    script = written(script, "that are for one tool", foreign)
    # Bash tries every pattern on every tool call, so a place that one of the others lets through gets none.
    cases = re.findall(r"(?m)^ +(\*.*)\) return 0 ;;$", script)[:-1]
    others = [pattern for case in cases for pattern in case.split(" | ")]
    # The hooks have nothing to say of a personal file, and an everyday name is mostly an ordinary document.
    names = [
        name for name in (*agents.FILES, *agents.FOLDERS) if name not in (*agents.EVERYDAY_NAMES, "CLAUDE.local.md")
    ]
    names = [name for name in names if not any(fnmatchcase(sample(name), pattern) for pattern in others)]
    return written(
        script, "that agents read", [f"*{name}*" if name in agents.FILES else f"*{name}/*" for name in names]
    )


if __name__ == "__main__":
    for name, text in generated().items():
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_text(text, encoding="utf-8", newline="\n")
