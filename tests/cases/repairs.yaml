# Each case is a git repository in which `check --fix` runs, with `flags`. `changes` gives every file that changes
# (null is gone, `->x` is a link), and `says` parts of the output. $GUIDE is a heading and a line, $LONG a long line.
# The `git` commands are run and the `modes` set first.

# Every word survives, under its own heading
- case: a stub with an instruction
  files: {CLAUDE.md: $GUIDE, AGENTS.md: "## Never push to main\n\nSee CLAUDE.md and use pnpm for installs\n"}
- case: picked, it keeps every word
  flags: [--pick, inverted]
  files: {CLAUDE.md: $GUIDE, AGENTS.md: "## Never push to main\n\nSee CLAUDE.md and use pnpm for installs\n"}
  changes: {CLAUDE.md: "@AGENTS.md\n", AGENTS.md: "## Never push to main\n\nSee CLAUDE.md and use pnpm for installs\n\n$GUIDE"}
- {case: a stub's heading is guidance, files: {CLAUDE.md: $GUIDE, AGENTS.md: "# No force pushes\n\nSee CLAUDE.md.\n"}}
- {case: so is its header, files: {CLAUDE.md: $GUIDE, AGENTS.md: "---\nowner: Ask the platform team\n---\nSee CLAUDE.md.\n"}}
- {case: so is a word after the name, files: {CLAUDE.md: $GUIDE, AGENTS.md: "Read CLAUDE.md and check the code.\n"}}
- {case: so is a language that we do not read, files: {CLAUDE.md: $GUIDE, AGENTS.md: "Siehe CLAUDE.md, nie pushen\n"}}
- case: a bare stub goes
  files: {CLAUDE.md: $GUIDE, AGENTS.md: "# Agent instructions\n\nPlease see [CLAUDE.md](./CLAUDE.md) for the project guidelines.\n"}
  changes: {CLAUDE.md: "@AGENTS.md\n", AGENTS.md: $GUIDE}
- case: several words on several lines keep their places
  flags: [--select, false-import]
  files: {GEMINI.md: "Ask @ana, @bo or @ana first.\r\n\r\nThen @bo ships."}
  changes: {GEMINI.md: "Ask `@ana`, `@bo` or `@ana` first.\r\n\r\nThen `@bo` ships."}
- case: letter case in code
  files:
    AGENTS.md: "```sh\ngit branch -d \"$name\" && git push origin --delete \"$name\"\n```\n"
    CLAUDE.md: "@AGENTS.md\n\nOwn note.\n\n```sh\ngit branch -D \"$NAME\" && git push origin --delete \"$NAME\"\n```\n"
- case: letter case in a code span, even when picked
  flags: [--pick, duplicated]
  files: {AGENTS.md: "Reset the branch with `git reset head` before you go.\n", CLAUDE.md: "@AGENTS.md\n\nReset the branch with `git reset HEAD` before you go.\n"}
- {case: one line under two headings, files: {AGENTS.md: "## Always\n\n$LONG", CLAUDE.md: "@AGENTS.md\n\n## Never\n\n$LONG"}}
- {case: or under two in bold, files: {AGENTS.md: "**Always**\n\n$LONG", CLAUDE.md: "@AGENTS.md\n\n**Never**\n\n$LONG- Push.\n"}}
- {case: or after two lead-ins, files: {AGENTS.md: "In old/:\n$LONG", CLAUDE.md: "@AGENTS.md\n\nIn new/:\n$LONG- Push.\n"}}
- {case: or under two parents, files: {AGENTS.md: "## Web\n### Tests\n$LONG", CLAUDE.md: "@AGENTS.md\n\n## Api\n### Tests\n$LONG"}}
- {case: or after a prohibition, files: {AGENTS.md: $LONG, CLAUDE.md: "@AGENTS.md\n\nNever do the following:\n\n$LONG- Delete tags.\n"}}
- {case: or in two tags, files: {AGENTS.md: "<api>\n$LONG</api>\n", CLAUDE.md: "@AGENTS.md\n\n<web>\n$LONG- Use rem.\n</web>\n"}}
- {case: or in a part that a tool keeps, files: {AGENTS.md: $LONG, CLAUDE.md: "@AGENTS.md\n\n<!-- BEGIN kit -->\n$LONG- Use rem.\n<!-- END kit -->\n"}}
- {case: the first of two titles is a heading, files: {AGENTS.md: "# Old\n\n$LONG\n# Web\n\nRem.\n", CLAUDE.md: "@AGENTS.md\n\n$LONG"}}
- {case: a name in capitals, files: {AGENTS.md: "- Set the variable debug before you run the tests.\n", CLAUDE.md: "@AGENTS.md\n\n- Set the variable DEBUG before you run the tests.\n"}}
- {case: a step of a procedure, files: {AGENTS.md: "1. Back up the whole database before anything else.\n", CLAUDE.md: "@AGENTS.md\n\n1. Back up the whole database before anything else.\n2. Drop the tables.\n"}}
- {case: a line that the next speaks of, files: {AGENTS.md: $LONG, CLAUDE.md: "@AGENTS.md\n\n- Use pnpm.\n$LONG- Never do it on a Friday.\n"}}
- case: code that a sentence introduces
  files: {AGENTS.md: "```\nrm -rf build dist node_modules .cache && pnpm install\n```\n", CLAUDE.md: "@AGENTS.md\n\nNever run this.\n\n```\nrm -rf build dist node_modules .cache && pnpm install\n```\n\nUse make.\n"}
- case: a title that names the file is no heading
  files: {AGENTS.md: "# AGENTS.md\n\n## Tests\n\n$LONG", CLAUDE.md: "# CLAUDE.md\n\n@AGENTS.md\n\n## Tests\n\n$LONG\n## Hooks\n\nUse /x.\n"}
  changes: {CLAUDE.md: "# CLAUDE.md\n\n@AGENTS.md\n\n## Hooks\n\nUse /x.\n"}
- case: text after an import would fall under its heading
  files: {AGENTS.md: "## Web\n\n@CLAUDE.md\n\nUse rem.\n", CLAUDE.md: "## Api\n\n$LONG"}
  says: [only in another context, pass --pick inverted]
- case: a list under an unclosed header is no list of patterns
  files: {.claude/rules/r.md: "---\nglobs: src/**\n- Never push to main\n\nBe brief.\n", src/a.ts: ""}

# Git
- {case: a private file, files: {CLAUDE.md: $GUIDE, .gitignore: CLAUDE.md}, says: [private text would be published]}
- {case: an ignored target, files: {CLAUDE.md: $GUIDE, .gitignore: AGENTS.md}, says: [missing from every other clone]}
- {case: the clone's own list, files: {CLAUDE.md: $GUIDE, .git/info/exclude: CLAUDE.md}, says: [would be published]}
- {case: the person's own list, files: {CLAUDE.md: $GUIDE}, home: {.config/git/ignore: CLAUDE.md}, says: [would be published]}
- {case: not even when picked, flags: [--pick, layout, --symlink], files: {CLAUDE.md: $GUIDE, .gitignore: CLAUDE.md}, says: [would be published]}
- {case: a tracked file that a pattern covers, files: {CLAUDE.md: $GUIDE, .gitignore: "*.md"}, git: [add --force CLAUDE.md], says: [missing from every other clone]}
- {case: both are private, files: {CLAUDE.md: $GUIDE, .gitignore: "*.md"}, changes: {AGENTS.md: $GUIDE, CLAUDE.md: "@AGENTS.md\n"}}
- {case: a copy in an ignored file, files: {AGENTS.md: $LONG, CLAUDE.md: "@AGENTS.md\n$LONG", .gitignore: AGENTS.md}, says: [missing from every other clone]}
- {case: an encrypted file, files: {CLAUDE.md: $GUIDE, .gitattributes: "CLAUDE.md filter=git-crypt"}, says: [through git-crypt]}
- {case: a file that git overlooks, files: {CLAUDE.md: $GUIDE}, git: [add CLAUDE.md, update-index --skip-worktree CLAUDE.md], says: [told to overlook]}
- {case: a rename into git, files: {.cursor/rules/r.md: "---\nalwaysApply: true\n---\nMine.\n", .gitignore: r.md}, says: [would be published]}

# Doubles, budgets and new errors
- case: a ref above shared lines
  files: {AGENTS.md: "$LONG\n```sh\nmake lint\nmake test-all-packages --jobs 4 --keep-going\n```\n", CLAUDE.md: "$LONG\n```sh\nmake format\nmake test-all-packages --jobs 4 --keep-going\n```\n"}
  says: [Claude Code would get 2 lines twice, pass --pick no-ref]
- case: a table's first row is no double
  files: {AGENTS.md: "| Command | Does |\n|---|---|\n| make | Builds |\n", CLAUDE.md: "| Command | Does |\n|---|---|\n| /x | Presses |\n"}
  changes: {CLAUDE.md: "@AGENTS.md\n\n| Command | Does |\n|---|---|\n| /x | Presses |\n"}
- {case: a symlink is not advised in vain, files: {AGENTS.md: $LONG, CLAUDE.md: "@AGENTS.md\n", p/AGENTS.md: "$LONG- Own.\n"}, says: [1 line twice], never_says: [Try --symlink]}
- case: a pointer that another agent follows too
  files: {CLAUDE.md: $GUIDE, .github/copilot-instructions.md: "Be brief.\n"}
  says: [Copilot CLI would get 1 line twice, Try --symlink]
- case: a nested one
  files: {AGENTS.md: "Be brief.\n", CLAUDE.md: ->AGENTS.md, api/AGENTS.md: $LONG, rulescope.toml: 'agents = ["claude", "copilot-cli"]'}
  says: [Copilot CLI would get 1 line twice]
- case: a rule that would meet its copy
  files: {AGENTS.md: $LONG, .cursor/rules/r.md: "---\nalwaysApply: true\n---\n$LONG"}
  says: [Cursor would get 1 line twice]
- case: a budget
  files: {.cursor/rules/r.md: "---\nalwaysApply: true\n---\n$LONG", rulescope.toml: "budget = 5"}
  says: [Cursor would pass its budget of 5 tokens]
- case: an error of the other group
  flags: [--select, layout]
  files: {CLAUDE.md: "Be brief.\n\n    @code\n", GEMINI.md: "Be kind.\n", .gemini/settings.json: '{"context": {"fileName": "AGENTS.md"}}'}
  says: [it would add false-import at AGENTS.md]
- case: a rule that gets its scope gets its row
  flags: [--select, delivery]
  files: {AGENTS.md: "Be brief.\n", CLAUDE.md: "@AGENTS.md\n", .claude/rules/r.md: "---\nglobs: src/**\n---\n$LONG", src/a.ts: "", rulescope.toml: 'agents = ["claude", "codex"]'}
  changes:
    .claude/rules/r.md: "---\npaths:\n  - \"src/**\"\n---\n$LONG"
    AGENTS.md: "Be brief.\n\nThese load only for matching files:\n\n| Applies to | Rule |\n| --- | --- |\n| `src/**` | r.md |\n"
- case: an index is replaced, and a person's row stays
  flags: [--pick, unlisted-rule]
  files:
    AGENTS.md: "Top.\n\nThese load only for matching files:\n\n| Applies to | Rule   |\n| ---------- | ------ |\n| `old/**`   | old.md |\n| Any test | Ask first |\n\nEnd.\n"
    CLAUDE.md: "@AGENTS.md\n"
    .claude/rules/r.md: "---\npaths: src/**\n---\n$LONG"
    src/a.ts: ""
  changes: {AGENTS.md: "Top.\n\nThese load only for matching files:\n\n| Applies to | Rule |\n| --- | --- |\n| `src/**` | r.md |\n| Any test | Ask first |\n\nEnd.\n"}

# Links
- case: others link to the file
  files: {CLAUDE.md: $GUIDE, .aider.md: ->CLAUDE.md, .github/copilot-instructions.md: ->../CLAUDE.md}
  says: [.aider.md is a link to CLAUDE.md, Try --symlink]
- {case: from a folder far away, files: {CLAUDE.md: $GUIDE, tools/x/prompt.txt: ->../../CLAUDE.md}, says: [tools/x/prompt.txt is a link]}
- {case: by an ignored link, files: {CLAUDE.md: $GUIDE, .goosehints: ->CLAUDE.md, .gitignore: .goosehints}, says: [.goosehints is a link]}
- case: a symlink serves them
  flags: [--symlink]
  files: {CLAUDE.md: $GUIDE, .goosehints: ->CLAUDE.md}
  changes: {AGENTS.md: $GUIDE, CLAUDE.md: ->AGENTS.md}
- case: a document links to the old name
  files: {.cursor/rules/r.md: "---\nalwaysApply: true\n---\nRem.\n", README.md: "See [it](.cursor/rules/r.md)."}
  says: [README.md links to .cursor/rules/r.md]
- {case: or names it, files: {.cursor/rules/r.md: "---\nalwaysApply: true\n---\nRem.\n", README.md: "Read `.cursor/rules/r.md`."}, says: [README.md links to]}
- {case: or links to a heading, files: {CLAUDE.md: $GUIDE, README.md: "See [it](CLAUDE.md#orchard)."}, says: [its heading would be gone]}

# Files that are not ours to change
- case: Ruler's output
  files: {.ruler/AGENTS.md: $GUIDE, .ruler/ruler.toml: "", AGENTS.md: "<!-- Generated by Ruler -->\n$GUIDE", CLAUDE.md: "<!-- Generated by Ruler -->\n$GUIDE"}
  says: [change .ruler/AGENTS.md instead]
  never_says: [in .ruler/]
- {case: by Ruler's configuration alone, files: {.ruler/a.md: $GUIDE, .ruler/ruler.toml: 'default_agents = ["claude"]', CLAUDE.md: $GUIDE}, says: [change .ruler/a.md]}
- {case: a file that Ruler would overwrite, files: {.ruler/a.md: A, .ruler/ruler.toml: 'default_agents = ["codex"]', CLAUDE.md: $GUIDE}, says: [AGENTS.md is written by Ruler]}
- case: rulesync's output, and a rule of one's own beside it
  files:
    rulesync.jsonc: '{"targets": ["claudecode"], /* ours */}'
    .rulesync/rules/main.md: "---\nroot: true\n---\n$GUIDE"
    .rulesync/rules/ts.md: "---\nglobs: [src/**]\n---\nNo any.\n"
    CLAUDE.md: $GUIDE
    .claude/rules/ts.md: "---\nglobs: src/**\n---\nNo any.\n"
    .claude/rules/own.md: "---\nglobs: src/**\n---\nMine.\n"
    src/a.ts: ""
  changes: {.claude/rules/own.md: "---\npaths:\n  - \"src/**\"\n---\nMine.\n"}
  says: [change .rulesync/rules/main.md instead, change .rulesync/rules/ts.md instead]
- {case: a notice that names its source, files: {CLAUDE.md: "<!-- AUTO-GENERATED from docs/ai.md by make.sh. DO NOT EDIT. -->\n$GUIDE", docs/ai.md: A, make.sh: ""}, says: [change docs/ai.md instead]}
- {case: an attribute, files: {CLAUDE.md: $GUIDE, .gitattributes: "CLAUDE.md linguist-generated"}, says: [as .gitattributes says]}
- {case: read-only, files: {CLAUDE.md: $GUIDE}, modes: {CLAUDE.md: 0444}, says: [CLAUDE.md is read-only]}
- case: a merge conflict
  files: {CLAUDE.md: "$GUIDE<<<<<<< HEAD\n- Ours.\n=======\n- Theirs.\n>>>>>>> topic\n"}
  says: [merge-conflict, CLAUDE.md:4, CLAUDE.md is in a merge conflict]

# A rename is no repair if the rule stays unloaded
- {case: a Cursor rule with no header, files: {.cursor/rules/r.md: "Rem.\n"}, says: [give it a header], never_says: [Repaired]}
- case: picked, it gets one
  flags: [--pick, misnamed]
  files: {.cursor/rules/r.md: "Rem.\r\n"}
  changes: {.cursor/rules/r.md: null, .cursor/rules/r.mdc: "---\r\nalwaysApply: true\r\n---\r\nRem.\r\n"}

- case: a rule that is dropped for a bare star gets its quotes, though its scope is then in doubt
  files: {.clinerules/a.md: "---\npaths: *.py\n---\nRem.\n"}
  changes: {.clinerules/a.md: "---\npaths:\n  - \"*.py\"\n---\nRem.\n"}
