"""Draws the layouts that teams arrive at by hand, for `rulescope sync` to be tried on.

Each rule has a marker of its own and a record of when it is meant to arrive, which owes nothing to the product.
"""

import random
from dataclasses import dataclass, field

SOURCES = ("tools/run.py", "api/app.py", "api/v1/routes.ts", "web/page.tsx", "web/lib/util.ts", "NOTES.txt")
# Patterns that mean the same to a reader in each dialect, with the sources that they match.
_PATTERNS = {
    ("**/*.py",): ("tools/run.py", "api/app.py"),
    ("api/**",): ("api/app.py", "api/v1/routes.ts"),
    ("web/**/*.ts", "web/**/*.tsx"): ("web/page.tsx", "web/lib/util.ts"),
    ("**/*.{ts,tsx}",): ("api/v1/routes.ts", "web/page.tsx", "web/lib/util.ts"),
    ("api/v1/*.ts", "tools/*.py"): ("api/v1/routes.ts", "tools/run.py"),
}
_MAIN_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md", ".cursorrules")
_RULE_FILES = (".claude/rules/{}.md", ".cursor/rules/{}.mdc", ".github/instructions/{}.instructions.md")
_WORDS = """
    audit batch cache client deploy format handler index ledger measure migrate parser publish queue record reject
    release retry review route schema session stream token validate worker archive borrow compile divide
"""


@dataclass
class Layout:
    files: dict[str, str] = field(default_factory=lambda: {name: f"DATA{at:03}\n" for at, name in enumerate(SOURCES)})
    # For each marker, the sources with which it is meant to arrive. None is at launch, and none at all on request.
    meant: dict[str, tuple[str, ...] | None] = field(default_factory=dict)
    skills: list[str] = field(default_factory=list)


def draw(chance: random.Random) -> Layout:
    layout = Layout()

    def text(sources: tuple[str, ...] | None) -> str:
        marker = f"MK{len(layout.meant) + 1:03}"
        layout.meant[marker] = sources
        lines = [f"- {' '.join(chance.sample(_WORDS.split(), 6)).capitalize()}" for _ in range(chance.randint(1, 3))]
        title = chance.choice(["", f"# {' '.join(chance.sample(_WORDS.split(), 2)).title()}\n\n"])
        return f"{title}{lines[0]} {marker}.\n" + "".join(f"{line}.\n" for line in lines[1:])

    def main_files(folder: str, names: list[str], sources: tuple[str, ...] | None) -> None:
        for at, name in enumerate(names):
            is_twin = at and chance.random() < 0.3 and "@" not in layout.files[folder + names[0]]
            layout.files[folder + name] = layout.files[folder + names[0]] if is_twin else text(sources)
            if "/" not in name and name != ".cursorrules" and not is_twin and chance.random() < 0.25:
                layout.files[f"{folder}docs/{name.lower()[:3]}.md"] = text(sources)
                layout.files[folder + name] += f"\n@docs/{name.lower()[:3]}.md\n"
        if "AGENTS.md" in names and "CLAUDE.md" not in names and chance.random() < 0.5:
            layout.files[f"{folder}CLAUDE.md"] = "@AGENTS.md\n"

    main_files("", chance.sample(_MAIN_FILES, chance.randint(0, 3)), None)
    for folder in chance.sample(["api/", "web/", "web/lib/"], chance.randint(0, 2)):
        below = tuple(name for name in SOURCES if name.startswith(folder))
        main_files(folder, chance.sample(_MAIN_FILES[:3], chance.randint(1, 2)), below)
    for name in chance.sample(_WORDS.split(), chance.randint(2, 5)):
        when = chance.choice([*_PATTERNS, *_PATTERNS, "always", "always", "on request"])
        places = chance.sample(_RULE_FILES, chance.choice([1, 1, 2])) if when != "on request" else _RULE_FILES[1:2]
        body = text(_PATTERNS.get(when, None if when == "always" else ()))
        layout.files |= {place.format(name): _header(place, when, name) + body for place in places}
    for number in range(chance.choice([0, 0, 1, 2])):
        folder = f"{chance.choice(['.claude', '.agents', '.github'])}/skills/skill-{number}"
        layout.skills.append(name := f"skill-{number}")
        layout.files[f"{folder}/SKILL.md"] = f"---\nname: {name}\ndescription: Does job {number}.\n---\nRun `go.sh`.\n"
        layout.files |= {f"{folder}/go.sh": "true\n"} if chance.random() < 0.5 else {}
    if chance.random() < 0.4:
        layout.files[".gemini/settings.json"] = '{\n  // Ours.\n  "ui": { "hideTips": true }\n}\n'
    return layout


def _header(place: str, when: tuple[str, ...] | str, name: str) -> str:
    patterns = () if isinstance(when, str) else when
    if place.endswith(".mdc"):
        always = str(when == "always").lower()
        return f"---\ndescription: About {name}\nglobs: {','.join(patterns)}\nalwaysApply: {always}\n---\n"
    if place.endswith(".instructions.md"):
        return f'---\napplyTo: "{",".join(patterns) or "**"}"\n---\n'
    return "---\npaths:\n" + "".join(f'  - "{pattern}"\n' for pattern in patterns) + "---\n" if patterns else ""
