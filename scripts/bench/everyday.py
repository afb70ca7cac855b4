"""Generates a repository of the size and the disorder of most real ones."""

import random
from pathlib import Path

from scripts.bench.monorepo import EXTENSIONS, FOLDERS, WORDS, staged

FILES, SKILLS, DOCUMENTS, RULES = 4000, 40, 150, 12
APPS = ("web", "api", "worker", "cli")


def build(parent: Path) -> Path:
    return staged(parent / "everyday", _files)


def _files() -> dict[str, str]:
    chance = random.Random(0)
    sources = [
        f"apps/{chance.choice(APPS)}/{chance.choice(FOLDERS)}/{chance.choice(WORDS)}{number}.{chance.choice(EXTENSIONS)}"
        for number in range(FILES)
    ]

    def sentence() -> str:
        # Made-up names keep a cold count from finding every word already looked up.
        name = "".join(word.title() for word in chance.sample(WORDS, 2))
        remarks = [f"`{chance.choice(sources[: FILES // 2])}`", f"`@acme/{chance.choice(WORDS)}`", f"**{name}**", name]
        return f"{' '.join(chance.choices(WORDS, k=9)).capitalize()} {chance.choice(remarks)}."

    def page(title: str, sections: int) -> str:
        def section() -> str:
            bullets = "".join(f"- {sentence()}\n" for _ in range(5))
            link = f"[the guide](/docs/page{chance.randrange(DOCUMENTS)}.md)"
            code = f"```sh\npnpm {' '.join(chance.sample(WORDS, 2))}\n```"
            return f"## {chance.choice(WORDS).title()}\n\n{sentence()} See {link}.\n\n{bullets}\n{code}\n"

        return "\n".join([f"# {title}\n", *(section() for _ in range(sections))])

    main = page("The project", 12)
    files = {"AGENTS.md": main, "CLAUDE.md": "@AGENTS.md\n", "GEMINI.md": main, ".github/copilot-instructions.md": main}
    files |= {"README.md": page("Read me", 6), ".gitignore": "node_modules/\ndist/\n*.log\n.env*\n"}
    for app in APPS:
        files |= {f"apps/{app}/AGENTS.md": page(app, 4), f"apps/{app}/CLAUDE.md": "@AGENTS.md\n"}
    for number in range(RULES):
        pattern, body = f"apps/{APPS[number % len(APPS)]}/**/*.{chance.choice(EXTENSIONS)}", page(f"Rule {number}", 3)
        files[f".claude/rules/r{number}.md"] = f'---\npaths:\n  - "{pattern}"\n---\n{body}'
        files[f".cursor/rules/r{number}.mdc"] = f"---\ndescription: Rule {number}\nglobs: {pattern}\n---\n{body}"
        files[f".github/instructions/r{number}.instructions.md"] = f'---\napplyTo: "{pattern}"\n---\n{body}'
    for number in range(SKILLS):
        header = f"name: s{number}\ndescription: >-\n  {sentence()}\n  {sentence()}"
        folder = f"{('.claude', '.agents')[number % 2]}/skills/s{number}"
        files[f"{folder}/SKILL.md"] = f"---\n{header}\n---\n{page(f'Skill {number}', 6)}"
    files |= {f"docs/page{number}.md": page(f"Page {number}", 8) for number in range(DOCUMENTS)}
    return files | dict.fromkeys(sources[: FILES - len(files)], "// source\n")
