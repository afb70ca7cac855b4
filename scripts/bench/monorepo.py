"""Generates the repository that the benchmark runs on."""

import os
import random
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

WORDS = [
    "cache",
    "queue",
    "handler",
    "schema",
    "index",
    "retry",
    "token",
    "stream",
    "batch",
    "worker",
    "route",
    "session",
    "ledger",
    "parser",
    "client",
    "audit",
    "migrate",
    "validate",
    "publish",
    "review",
    "deploy",
    "measure",
    "format",
    "reject",
    "prefer",
    "avoid",
    "record",
    "release",
    "before",
    "after",
    "every",
]
EXTENSIONS = ("ts", "py", "go", "json", "tsx")
FOLDERS = ("src/api", "src/core", "src/ui", "src/db", "tests")


def staged(root: Path, files: Callable[[], dict[str, str]]) -> Path:
    """A repository, made once and kept. Its files are staged, so git tracks them."""
    if not (root / ".git/index").exists():
        shutil.rmtree(root, ignore_errors=True)
        for name, text in files().items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        for command in (["init", "-q"], ["add", "-A"]):
            subprocess.run(["git", "-C", root, *command], check=True, capture_output=True)
    return root


@dataclass(frozen=True)
class Monorepo:
    """`packages` each have an AGENTS.md. `rules` are the scoped rules of each of three agents."""

    files: int
    packages: int
    rules: int
    skills: int = 0

    def source(self, number: int) -> str:
        package, within = number % self.packages, number // self.packages
        folder = FOLDERS[within // len(EXTENSIONS) % len(FOLDERS)]
        return f"packages/p{package:03}/{folder}/m{within}.{EXTENSIONS[within % len(EXTENSIONS)]}"

    def build(self, parent: Path) -> Path:
        name = f"monorepo-{self.files}-{self.packages}-{self.rules}"
        return staged(parent / (f"{name}-{self.skills}" if self.skills else name), self._files)

    def _files(self) -> dict[str, str]:
        files = self._instructions()
        return files | {self.source(number): "// source\n" for number in range(self.files - len(files))}

    def _instructions(self) -> dict[str, str]:
        chance = random.Random(0)

        def prose(title: str, lines: int = 24) -> str:
            """About 1.8 KB, the median of real rule files."""
            bullets = (f"- {' '.join(chance.choices(WORDS, k=10)).capitalize()}.\n" for _ in range(lines))
            return f"# {title}\n\n{''.join(bullets)}"

        files = {"AGENTS.md": prose("The monorepo", 80), "CLAUDE.md": "@AGENTS.md\n"}
        files |= {f"packages/p{number:03}/AGENTS.md": prose(f"Package {number}") for number in range(self.packages)}
        for number in range(self.rules):
            package, extension = f"packages/p{number * 2 % self.packages:03}", EXTENSIONS[number % len(EXTENSIONS)]
            # Mostly one package's files, with some rules for a kind of file, and some that match nothing.
            patterns = {0: f"**/api/*.{extension}", 1: f"{package}/**/*.{{ts,tsx}}", 2: f"**/*.gone{number}"}
            pattern = patterns.get(number % 10, f"{package}/src/**/*.{extension}")
            headers = {
                f".claude/rules/r{number}.md": f'paths:\n  - "{pattern}"',
                f".cursor/rules/r{number}.mdc": f"description: Rule {number}\nglobs: {pattern}\nalwaysApply: false",
                f".github/instructions/r{number}.instructions.md": f'applyTo: "{pattern}"',
            }
            files |= {name: f"---\n{header}\n---\n{prose(f'Rule {number}')}" for name, header in headers.items()}
        for number in range(self.skills):
            # Most are at the top, in two agents' folders. One in five belongs to a package.
            owner = "" if number % 5 else f"packages/p{number // 25 % self.packages:03}/"
            folder = f"{owner}{('.claude', '.agents')[number % 2]}/skills/s{number}"
            header = f"name: s{number}\ndescription: {' '.join(chance.choices(WORDS, k=36)).capitalize()}."
            files[f"{folder}/SKILL.md"] = f"---\n{header}\n---\n{prose(f'Skill {number}', 48)}"
        return files


LARGE = Monorepo(files=100_000, packages=200, rules=100)
WITH_SKILLS = Monorepo(files=100_000, packages=200, rules=100, skills=500)
FEWER_FILES = Monorepo(files=10_000, packages=200, rules=100)
A_TENTH = Monorepo(files=10_000, packages=20, rules=10)


def million(parent: Path) -> Path:
    """The large monorepo with ten times the files. Those added are in git's index alone, which is what lists them."""
    root = parent / "monorepo-1000000"
    if not (root / ".git/complete").exists():
        shutil.rmtree(root, ignore_errors=True)
        shutil.copytree(LARGE.build(parent), root, copy_function=os.link)
        blob = subprocess.check_output(["git", "-C", root, "hash-object", LARGE.source(0)], text=True).strip()
        names = sorted(LARGE.source(number) for number in range(LARGE.files, 10 * LARGE.files))
        entries = "".join(f"100644 {blob}\t{name}\n" for name in names)
        subprocess.run(["git", "-C", root, "update-index", "--index-info"], input=entries, text=True, check=True)
        (root / ".git/complete").touch()
    return root
