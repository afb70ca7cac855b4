"""Seeded, random, ordinary workspaces: the parts that all agents share, and helpers for each agent's own."""

import json
import posixpath
import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from scripts.conformance.scenario import HOME, PROMPT, WORKSPACE, Scenario

Item = TypeVar("Item")

_FOLDER_NAMES = ("src", "pkg", "pkg-two", "api", "lib", "Apps", "web", "tests", "my app", "gen", ".config", "café")
_SOURCE_NAMES = ("a.ts", "b.test.ts", "page.tsx", "main.py", "Util.PY", "notes.md", "Makefile", ".env.ts", "x.go")
_DOCUMENT_NAMES = ("docs/style.md", "docs/deep/api.md", "notes.txt", "GUIDE.md", "docs/a_b-c.md", "CONTRIBUTING")
# Each agent must ignore the names that are not its own.
_EVERY_NAME = (
    *("AGENTS.md", "CLAUDE.md", "GEMINI.md", "CLAUDE.local.md", "AGENTS.override.md", "CONTEXT.md", "agents.md"),
    *(".claude/CLAUDE.md", ".github/copilot-instructions.md", ".cursorrules", ".cursor/rules/a.mdc", "README.md"),
)
_PASSAGES = (
    "# Conventions",
    "Run the tests before you commit.",
    "- Keep functions short.\n- Name things plainly.",
    "1. Build.\n2. Test.\n   - Twice.",
    'Say "why" & <how>, and don\'t guess.',
    "Größe 日本語 😀 — fine.",
    "```sh\nnpm test # {M:fence}\n```",
    "<!-- {M:comment} -->",
    "<!--\n{M:long}\n\nmore\n-->",
    "Text <!-- {M:inline} --> text.",
    "<!-- note --> {M:after}",
    "| a | b |\n| - | - |\n| 1 | 2 |",
    "> A quote.",
    "Title\n---",
    "Install @types/node, and write to me@example.invalid.",
    "\tA tab, and spaces at the end.  ",
    "<details>\n<summary>More</summary>\n\nInside.\n\n</details>",
)
_IMPORT_FORMS = (
    *("@{}", "@{}", "@{}", "@{}", "See @{} for more.", "- @{}", "Read @{}.", "**@{}**", "> @{}", "## @{}"),
    *("`@{}`", "```\n@{}\n```", "~~~\n@{}\n~~~", "    @{}", "<!-- @{} -->", "(@{})", "- Use `cat @{} now`", "[a]({})"),
)
_PATTERNS = (
    *("**/*.ts", "*.ts", "**/*.py", "*.py", "**/*.{ts,tsx}", "**/*.test.*", "**", "**/*", "*", "Makefile", "**/?.go"),
    *("{}/**", "{}/**", "{}/**/*", "{}/*", "{}/**/*.ts", "{}/*.py", "{}/", "{}", "./{}/**", "/{}/**", "**/{}/**"),
    *("!**/*.test.ts", "{src,lib}/**", "**/[ab].ts", "nothing/**"),
)


class Draft:
    """A workspace in the making. Paths are as in a scenario: from the workspace, or after `~/` or `/etc/`."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.files: dict[str, str] = {}
        self.symlinks: dict[str, str] = {}
        self.steps: list[list[str]] = []
        self.env: dict[str, str | None] = {}
        self.args: list[str] = []
        self.prompt = PROMPT
        self.subagent: str | None = None
        self.workspace = f"{HOME}/code/repo" if self.chance(0.15) else WORKSPACE
        self.git = self.chance(0.85)
        self.folders = ["."]
        for _ in range(self.random.randint(2, 6)):
            folder = self.join(self.pick(self.folders[-2:] if self.chance(0.6) else "."), self.pick(_FOLDER_NAMES))
            if folder not in self.folders:
                self.folders.append(folder)
        self.cwd = self.pick(self.folders) if self.chance(0.5) else "."

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, items: Sequence[Item]) -> Item:
        return self.random.choice(items)

    def some(self, items: Sequence[Item], most: int, least: int = 0) -> list[Item]:
        return self.random.sample(items, min(len(items), self.random.randint(least, most)))

    @staticmethod
    def join(*parts: str) -> str:
        return posixpath.normpath(posixpath.join(*parts))

    def absolute(self, path: str) -> str:
        return Scenario("", workspace=self.workspace).absolute(path)

    def path_from(self, source: str, target: str) -> str:
        """How the file `source` would spell the path of `target`."""
        return posixpath.relpath(self.absolute(target), posixpath.dirname(self.absolute(source)))

    def is_free(self, path: str) -> bool:
        """Whether the path is unused, and is neither above nor below a file or link."""
        wanted = f"{self.absolute(path)}/"
        taken = [f"{self.absolute(name)}/" for name in (*self.files, *self.symlinks)]
        return not any(wanted.startswith(other) or other.startswith(wanted) for other in taken)

    def write(self, path: str, text: str) -> None:
        if self.is_free(path):
            self.files[path] = text

    def write_json(self, path: str, value: object) -> None:
        self.write(path, json.dumps(value))

    def draw(self, choices: Mapping[str, Sequence[Item]], chance: float) -> dict[str, Item]:
        """Each name with the given chance, and one of its values: some settings, or some variables for `env`."""
        return {name: self.pick(values) for name, values in choices.items() if self.chance(chance)}

    def add_settings(self, path: str, values: Mapping[str, Any]) -> None:
        """Lays values over those of a JSON file, which is created if there are any."""
        if path in self.files:
            self.files[path] = json.dumps(merged(json.loads(self.files[path]), values))
        elif values:
            self.write_json(path, values)

    def link(self, path: str, target: str) -> None:
        if self.is_free(path):
            self.symlinks[path] = self.path_from(path, target)

    def rule(self, path: str, header: str = "", *, imports: float = 0.3, large: float = 0.02) -> None:
        """Adds an instruction file: mostly text, which may import others, and now and then a link or an empty file."""
        if not self.is_free(path):
            return
        if self.chance(0.1):
            others = [name for name, text in self.files.items() if "{M}" in text]
            target = self.pick(others) if others and self.chance(0.6) else f"common/linked{len(self.files)}.md"
            self.link(path, target)
            if self.chance(0.9):
                self.rule(target, header, imports=imports)
        elif self.chance(0.08):
            self.files[path] = self.pick(("", "\n", "  \n\t\n", "<!-- nothing yet -->\n"))
        else:
            # The path is taken first, so that an import can lead back to it.
            self.files[path] = "{M}"
            self.files[path] = self._text(path, header, imports, large)

    def rules(self, names: dict[str, float], *, imports: float = 0.3, large: float = 0.02) -> None:
        """Puts each name in each folder with the given chance, and less often in the folder above the workspace."""
        for folder in [*self.folders, ".."]:
            for name, probability in names.items():
                if self.chance(probability * {".": 1.5, "..": 0.3}.get(folder, 1)):
                    self.rule(self.join(folder, name), imports=imports, large=large)

    def pattern(self) -> str:
        folder = self.pick(self.folders[1:])
        return self.pick(_PATTERNS).replace("{}", folder if self.chance(0.7) else posixpath.basename(folder))

    def header(self, key: str) -> str:
        """Front matter that gives patterns under `key`, in one of the ways that people write it."""
        patterns = [self.pattern() for _ in range(self.pick((1, 1, 2, 3)))]
        forms = (
            "".join(f'\n  - "{pattern}"' for pattern in patterns),
            "".join(f"\n  - '{pattern}'" for pattern in patterns),
            "".join(f"\n  - {pattern}" for pattern in patterns),
            f" {json.dumps(patterns, ensure_ascii=False)}",
            f' "{",".join(patterns)}"',
            f' "{", ".join(patterns)}"',
            f" {', '.join(patterns)}",
        )
        description = self.pick(("", "", "description: House style\n", "description: Use when: editing\n"))
        return f"---\n{description}{key}:{self.pick(forms)}\n---\n"

    def source(self, *, outside: float = 0) -> str:
        """A source file below the start folder or, with the given chance, anywhere in the workspace."""
        below = [name for name in self.folders if self.cwd == "." or f"{name}/".startswith(f"{self.cwd}/")]
        return self.join(self.pick(self.folders if self.chance(outside) else below), self.pick(_SOURCE_NAMES))

    def work(self, *, outside: float = 0, writes: float = 0.2) -> None:
        """Adds a few steps, each on a file of its own: reads and, with the given chance, writes."""
        for path in dict.fromkeys(self.source(outside=outside) for _ in range(self.random.randint(1, 4))):
            if self.is_free(path):
                self.steps.append(["write" if self.chance(writes) else "read", path])

    def _text(self, path: str, header: str, imports: float, large: float) -> str:
        passages = self.some(_PASSAGES, 4)
        while self.chance(imports) and len(passages) < 8:
            passages.insert(self.random.randint(0, len(passages)), self._import(path, imports))
        if self.chance(large):
            filler = self.pick(("A long line of advice. ", "Größe 日本語 😀 "))
            passages += [f"{filler * 4}\n" * self.random.randint(100, 500), "{M:end}"]
        if not header and self.chance(0.1):
            header = "---\ntitle: {M:front}\n---\n"
        text = (
            header + self.pick(("", "", "\n")) + "\n\n".join(["{M}", *passages]) + self.pick(("\n", "\n", "", "\n\n"))
        )
        if self.chance(0.12):
            text = text.replace("\n", "\r\n")
        return f"\ufeff{text}" if self.chance(0.06) else text

    def _import(self, importer: str, imports: float) -> str:
        known = [name for name, text in self.files.items() if "{M}" in text]
        if self.chance(0.3):
            target = self.pick(known)
        else:
            folder = posixpath.dirname(importer) if self.chance(0.75) else self.pick((*self.folders, "..", "~"))
            target = self.join(folder, self.pick(_DOCUMENT_NAMES))
            if self.chance(0.9):
                self.rule(target, imports=imports * 0.9)
        spelling = self.path_from(importer, target)
        if target.startswith("~/") and self.chance(0.6):
            spelling = target
        elif self.chance(0.05):
            spelling = self.absolute(target)
        elif self.chance(0.2):
            spelling = f"./{spelling}"
        return self.pick(_IMPORT_FORMS).format(spelling)


def merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    return dict(base) | {
        key: merged(base[key], value) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in over.items()
    }


def generate(seed: int, vocabulary: Callable[[Draft], None]) -> Scenario:
    draft = Draft(seed)
    vocabulary(draft)
    for name in draft.some(_EVERY_NAME, 2):
        draft.write(draft.join(draft.pick(draft.folders), name), "{M}\n")
    if draft.chance(0.1):
        draft.write(".gitignore", "*.local.md\nAGENTS.md\n.claude/\n")
    if draft.chance(0.08):
        draft.write(draft.join(draft.pick(draft.folders[1:]), ".git"), "gitdir: /nowhere\n")
    only_reads = all(step[0] == "read" for step in draft.steps)
    return Scenario(
        id=f"seed-{seed}",
        files={path: text for path, text in draft.files.items() if not path.startswith("~/")},
        home={path[2:]: text for path, text in draft.files.items() if path.startswith("~/")},
        symlinks=draft.symlinks,
        git=draft.git,
        cwd=draft.cwd,
        read=[step[1] for step in draft.steps] if only_reads else [],
        steps=[] if only_reads else draft.steps,
        args=draft.args,
        env=draft.env,
        prompt=draft.prompt,
        workspace=draft.workspace,
        subagent=draft.subagent,
    ).marked()
