"""Draws skills, commands and subagents into a random workspace: mostly sound ones, and the slips that people make."""

from collections.abc import Sequence

from scripts.conformance.generator import Draft

# Few enough that two items often share one.
NAMES = ("release", "deploy", "api-docs", "triage", "db-migrate", "Zed", "lint_all", "pdf2")
_SENTENCES = (
    "Use when cutting a release.",
    "Checks the schema, then the data.",
    "Größe 日本語 😀 — fine.",
    "Reads <input> & writes it back.",
    "It's for the team's own tools.",
)
_FORMS = (
    *("{}",) * 8,
    *('"{}"', '"{}"', ">\n  {}", ">-\n  {}\n  And more.", "|\n  {}\n  A second line.", "{}\n  and on."),
    *("Use when: {}", "{} # note", '"  {}  "'),
)
_BODIES = ("# Steps {I:body}\n\nDo it.\n", "{I:body} Do it.\n", "\n\n{I:body}\n\nMore text.\n")


def description(draft: Draft, sentences: int = 1) -> str:
    return " ".join(["{I}", *(draft.pick(_SENTENCES) for _ in range(sentences)), "{I:end}"])


def item_text(draft: Draft, name: str, keys: Sequence[str] = ()) -> str:
    """A Markdown file with a header. `keys` are more lines for it, of which some files get one or two."""
    words = description(draft, draft.pick((30, 45, 70)) if draft.chance(0.1) else draft.pick((0, 1, 1, 3)))
    lines = [
        *([f"name: {draft.pick(NAMES) if draft.chance(0.12) else name}"] if draft.chance(0.9) else []),
        *([f"description: {draft.pick(_FORMS).format(words)}"] if draft.chance(0.92) else []),
        *(draft.some(keys, 2, 1) if draft.chance(0.35) else []),
    ]
    if draft.chance(0.06):
        lines.append(draft.pick(("tags: [a, b", "metadata:\n  version: 1", "license: MIT", "argument-hint: [a] [b]")))
    text = "".join(f"{line}\n" for line in ("---", *lines, "---")) + draft.pick(_BODIES)
    if draft.chance(0.08):
        text = draft.pick((draft.pick(_BODIES), f"\n{text}", text.replace("\n---\n", "\n", 1), ""))
    if draft.chance(0.08):
        text = text.replace("\n", "\r\n")
    return f"\ufeff{text}" if draft.chance(0.04) else text


def owners(draft: Draft) -> list[str]:
    """Some folders that may own items: the root, the start folder, and others in and above the workspace."""
    return list(dict.fromkeys([".", *draft.some([draft.cwd, draft.cwd, *draft.folders, ".."], 3)]))


def skills(draft: Draft, folder: str, keys: Sequence[str] = (), most: int = 3) -> None:
    """Adds up to this many to a folder of skills."""
    for name in draft.some(NAMES, most):
        text, own = item_text(draft, name, keys), draft.join(folder, name)
        common = f"common/skill{len(draft.files)}"
        if draft.chance(0.12):
            slips = (f"{name}.md", f"{name}/skill.md", f"group/{name}/SKILL.md", f".{name}/SKILL.md", "SKILL.md")
            draft.write(draft.join(folder, draft.pick(slips)), text)
        elif draft.chance(0.12):
            others = [path.removesuffix("/SKILL.md") for path in draft.files if path.endswith("/SKILL.md")]
            target = draft.pick(others) if others and draft.chance(0.5) else common
            draft.write(f"{target}/SKILL.md", text)
            if draft.chance(0.7):
                draft.link(own, target)
            else:
                draft.link(f"{own}/SKILL.md", f"{target}/SKILL.md")
        else:
            draft.write(f"{own}/SKILL.md", text)
            if draft.chance(0.15):
                draft.write(f"{own}/{draft.pick(('notes.md', 'inner/SKILL.md'))}", item_text(draft, "inner"))


def markdown_items(draft: Draft, folder: str, keys: Sequence[str] = (), most: int = 2, ending: str = ".md") -> None:
    """Adds up to this many commands or subagents, each one file, to a folder."""
    for name in draft.some(NAMES, most):
        text = item_text(draft, name, keys)
        spelling = draft.pick((f"team/{name}{ending}", f"{name}.txt")) if draft.chance(0.2) else name + ending
        if draft.chance(0.08):
            draft.write(target := f"common/item{len(draft.files)}.md", text)
            draft.link(draft.join(folder, spelling), target)
        else:
            draft.write(draft.join(folder, spelling), text)


def crowd(draft: Draft, folder: str, characters: int) -> None:
    """Adds sound skills until their descriptions have about this many characters, to go past a budget."""
    usual, number = draft.pick((4, 12, 24)), 0
    while characters > 0:
        words = description(draft, draft.random.randint(usual // 2, usual))
        name = f"{draft.pick('abmz')}-task-{number}"
        draft.write(f"{folder}/{name}/SKILL.md", f"---\nname: {name}\ndescription: {words}\n---\nDo it.\n")
        characters, number = characters - len(words), number + 1


def delegate(draft: Draft, built_in: Sequence[str], path: str, keys: Sequence[str] = ()) -> None:
    """Makes the run a subagent's: one of those built in, or a sound one named `helper` that is written at the path."""
    draft.subagent = draft.pick([*built_in, "helper", "helper"])
    if draft.subagent == "helper":
        lines = ["---", "name: helper", f"description: {description(draft)}", *draft.some(keys, 1), "---", "Help."]
        draft.write(path, "\n".join(lines) + "\n")
