"""Writes the files that follow from plugin/plugin.yml and from the guides. Run it as `python -m scripts.plugin`."""

import json
from pathlib import Path
from typing import Any

import yaml

from rulescope import __version__
from rulescope.hooks.call import PLACEMENT_GUIDE, RUBRIC

ROOT = Path(__file__).parents[1]
# Claude Code would wait ten minutes for a hook that hangs. The check of a very large repository takes seconds.
TIMEOUT_SECONDS = 30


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
        command = f'bash "${{CLAUDE_PLUGIN_ROOT}}/hooks/prefilter.sh" {hook["prefilter"]}'
        handler = {"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}
        hooks.setdefault(hook["event"], []).append({"matcher": hook["matcher"], "hooks": [handler]})
    values = {
        ".claude-plugin/marketplace.json": {**about, "owner": author, "plugins": [{**about, "source": "./plugin"}]},
        "plugin/.claude-plugin/plugin.json": manifest,
        "plugin/hooks/hooks.json": {"hooks": hooks},
    }
    files = {name: json.dumps(value, indent=2) + "\n" for name, value in values.items()}
    return files | {f"docs/{guide.name}": _page(guide) for guide in map(Path, (RUBRIC, PLACEMENT_GUIDE))}


def _page(guide: Path) -> str:
    note = f"<!-- Written by scripts/plugin.py from sidecar/rulescope/data/guides/{guide.name}. Edit that file. -->"
    return f"{note}\n\n{guide.read_text(encoding='utf-8')}"


if __name__ == "__main__":
    for name, text in generated().items():
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_text(text, encoding="utf-8", newline="\n")
