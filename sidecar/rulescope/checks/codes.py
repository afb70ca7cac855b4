"""Every finding's code, the group that it belongs to, and where it is explained."""

from rulescope.checks import layout

ITEMS = {
    "undiscovered": "A wrong place or name keeps an agent from finding a skill, a command or a subagent.",
    "dropped-item": "An agent drops a skill, a command or a subagent for its header or its size.",
    "description-cut": "An agent lists only the start of a description.",
    "crowded-out": "Skills lose their descriptions to the budget of an agent's listing.",
    "namesake": "Another item of the same name takes this one's place.",
    "unshared-skills": "Some agents in use never get the skills in a folder.",
}
# Those that a rule's file and an item's file can both have.
OF_ANY_FILE = ("broken-link", "not-followed", "unreadable", "limit", "bad-settings")
DELIVERY = {
    "no-guidance": "An agent in use gets none of the repository's guidance.",
    "not-received": "Some agents in use never get a rule, a nested file or an import.",
    "truncated": "An agent cuts this file short.",
    "hidden": "Another file takes this file's place.",
    "scope-ignored": "An agent does not read the rule's scope as it is written.",
    "too-wide": "A catch-all pattern or another key makes a rule arrive with every file.",
    "dead-glob": "In an agent's dialect, the rule's patterns match no file.",
    "misnamed": "A wrong folder, extension, suffix or letter case keeps a rule from loading.",
    "broken-import": "An import names a file that does not exist.",
    "not-followed": "An agent does not follow an import or a link to a file that exists.",
    "false-import": "An agent takes prose for an import, and damages it.",
    "broken-link": "A link dangles, or was checked out as text.",
    "merge-conflict": "An instruction file holds the markers of a merge conflict.",
    "double-header": "A rule has two headers, and only the first counts.",
    "sent-twice": "An agent is sent the same text more than once.",
    "near-copy": "Two files have nearly the same text.",
    "stale-path": "Guidance names a path that is not there.",
    "not-modelled": "The repository has rules for an agent that Rulescope does not model.",
    "unreadable": "An instruction file cannot be read as text.",
    "bad-settings": "An agent's settings file does not parse.",
    "limit": "A file is past one of Rulescope's limits, so it was not checked.",
    "over-budget": "What an agent gets in every run passes the budget in rulescope.toml.",
} | ITEMS
MEANINGS = DELIVERY | {
    "unguided": "There is no AGENTS.md and no CLAUDE.md.",
    "dangling-ref": "CLAUDE.md points at an AGENTS.md that does not exist.",
    "no-agents": "The guidance is in CLAUDE.md, and there is no AGENTS.md.",
    "no-claude": "AGENTS.md has no CLAUDE.md that points at it.",
    "shadowed": "A Claude file keeps Claude Code from reading this AGENTS.md.",
    "inverted": "AGENTS.md points at CLAUDE.md, rather than the other way round.",
    "no-ref": "CLAUDE.md does not import AGENTS.md.",
    "duplicated": "CLAUDE.md repeats AGENTS.md.",
    "bad-glob": "A topic rule has a pattern that cannot be used.",
    "unlisted-rule": "AGENTS.md does not name a scoped topic rule.",
    "dead-rule-listed": "AGENTS.md names a topic rule that matches no file.",
    "toc-bloat": "The index of topic rules in AGENTS.md is larger than it need be.",
    "foreign-config": "Guidance is kept in one tool's own file.",
    "restated": "Two documents share a run of lines.",
    "narrowing-ref": "A document links to one meant for a narrower audience.",
}
# One remedy for findings of a code whose own repairs differ from file to file.
REMEDIES = {
    "truncated": "Shorten these files, or those that share their budget.",
    "hidden": "Import each from the file that takes its place, or delete that file.",
    "scope-ignored": "Write each header in the form that its agent reads.",
    "dead-glob": "Correct the patterns, or delete the rules.",
    "misnamed": "Give each rule the name and the folder that its agent reads.",
    "broken-import": "Correct each path, which starts from the importing file's folder.",
    "false-import": "Put backticks round each of these words.",
    "undiscovered": "Give each the place and the name that its agent reads: for a skill, NAME/SKILL.md.",
    "dropped-item": "Correct each header as its message says.",
    "unshared-skills": "Put a symlink to each folder, or to its skills, where those agents look.",
    "shadowed": "Create a CLAUDE.md with the line @AGENTS.md beside each, or a symlink to it.",
    "unlisted-rule": "Put the index that `rulescope index` prints in each folder's AGENTS.md.",
    "restated": "Keep each text in one file, and link to it from the other.",
    "narrowing-ref": "Remove each link, or move what its reader needs.",
}
GROUPS = {"delivery": tuple(DELIVERY), "layout": tuple(layout.CODES)}
# What `select` and `ignore` take.
NAMES = (*GROUPS, *GROUPS["delivery"], *GROUPS["layout"])


def group_of(code: str) -> str:
    return "delivery" if code in DELIVERY else "layout"
