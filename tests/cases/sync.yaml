# Each case is a git repository in which `sync` runs, with `flags`, for `agents` if it names them. With `then`, it is
# synced once before, and edited: null deletes, and a pair replaces. `changes` gives every file that changes, whole or
# by a list of its parts (null is gone, `->x` is a link), and `says` parts of the output. After any change a second
# sync has nothing to do, and `check` has only the `errors`.

# Homes and routes
- case: the layout that is recorded to work for five agents
  agents: [claude, codex, gemini, opencode, copilot-cli]
  files:
    CLAUDE.md: "# CLAUDE.md\n\nThis file provides guidance to Claude Code (claude.ai/code) when working with code in this repository.\n"
    api/CLAUDE.md: "Version every route.\n"
    .claude/rules/python.md: &python "---\npaths:\n  - \"**/*.py\"\n---\nUse type hints.\n"
    api/a.py: ""
    README.md: "See [CLAUDE.md](CLAUDE.md).\n"
  changes:
    CLAUDE.md: null
    api/CLAUDE.md: null
    AGENTS.md: ["# AGENTS.md\n\nThis file provides guidance to coding agents when", "`**/*.py`: `.claude/rules/python.md`", "`api/AGENTS.md`", "rulescope:index v1"]
    api/AGENTS.md: "Version every route.\n"
    .gemini/settings.json: ['"fileName"', AGENTS.md]
    README.md: "See [AGENTS.md](AGENTS.md).\n"
  says: [".claude/rules/python.md **/*.py exact indexed indexed indexed exact", "A pointer here would give Copilot CLI the text twice"]
- case: an agent whose last file goes is named in new options
  files: {GEMINI.md: "Weigh it.\n", .github/copilot-instructions.md: "Tag each release.\n"}
  changes:
    AGENTS.md: "Weigh it.\n\n# More instructions\n\nTag each release.\n"
    GEMINI.md: "@AGENTS.md\n\n<!-- rulescope:pointer v1 -->\n"
    .github/copilot-instructions.md: null
    rulescope.toml: ["version = 1\n", '"copilot-cli"']
- case: naming the agents makes no error of a rule that matches no file
  files: {AGENTS.md: "Weigh it.\n", .claude/rules/b.md: "---\npaths: \"**/*.rs\"\n---\nBorrow it.\n", .github/instructions/z.instructions.md: "---\napplyTo: \"**/*.go\"\n---\nVet it.\n", a.go: ""}
  changes: {AGENTS.md: [z.md], .claude/rules/z.md: [Vet it.], .github/instructions/z.instructions.md: null, rulescope.toml: [copilot-cli]}
  says: [still has 1 error]
  errors: [dead-glob]
- case: an agent's last file stays if naming the agents would add an error
  files: {AGENTS.md: "Weigh it.\n", .github/copilot-instructions.md: "Tag each release.\n", api/GEMINI.md: "Use black.\n", api/AGENTS.md: "Never use black.\n"}
  changes: {AGENTS.md: ["`.github/copilot-instructions.md`"], GEMINI.md: ["@AGENTS.md"]}
  says: ["must name the agents, and `check` would then fail on api/"]
- case: settings keep their comments, keys and line endings
  agents: [gemini, codex]
  files: {AGENTS.md: "Weigh it.\n", .gemini/settings.json: "{\r\n  // Ours.\r\n  \"context\": {\"fileName\": [\"NOTES.md\"]}, \"x\": 1\r\n}\r\n"}
  changes: {.gemini/settings.json: "{\r\n  // Ours.\r\n  \"context\": {\"fileName\": [\"NOTES.md\", \"AGENTS.md\"]}, \"x\": 1\r\n}\r\n"}
- case: but not a byte-order mark, with which the agent would not start
  agents: [gemini, codex]
  files: {AGENTS.md: "Weigh it.\n", .gemini/settings.json: "\xef\xbb\xbf{\"context\": {\"fileName\": \"NOTES.md\"}}\n"}
  changes: {.gemini/settings.json: "{\"context\": {\"fileName\": [\"NOTES.md\", \"AGENTS.md\"]}}\n"}
- case: a setting that names another agent's file is served by the pointer there
  agents: [claude, codex, gemini]
  files: {CLAUDE.md: "Weigh it.\n", .gemini/settings.json: &to-claude '{"context": {"fileName": "CLAUDE.md"}}'}
  changes: &pointed {AGENTS.md: "Weigh it.\n", CLAUDE.md: ["@AGENTS.md\n"]}
  says: [always exact exact exact]
- {case: so is Qwen Code's, agents: [claude, codex, qwen], files: {CLAUDE.md: "Weigh it.\n", .qwen/settings.json: *to-claude}, changes: *pointed, says: [always exact exact exact]}
- case: a setting that names both files leaves no room for a pointer
  agents: [claude, codex, gemini]
  files: {CLAUDE.md: "Weigh it.\n", .gemini/settings.json: '{"context": {"fileName": ["CLAUDE.md", "AGENTS.md"]}}'}
  changes: {AGENTS.md: "Weigh it.\n", CLAUDE.md: null}
  says: [always exact exact exact, would give Gemini CLI the text twice]
- case: a setting costs fewer tokens than a new pointer
  agents: [gemini, codex]
  files: {AGENTS.md: "Weigh it.\n"}
  changes: {.gemini/settings.json: [AGENTS.md]}
- case: the pointer of an agent not in use goes only if it doubles the text
  agents: [codex, copilot-cli]
  files: {AGENTS.md: "Weigh it.\n", CLAUDE.md: "@AGENTS.md\n", QWEN.md: "@AGENTS.md\n"}
  changes: {CLAUDE.md: null}
  says: [always exact exact, add "claude" to]
- case: the file of an agent that the options do not name
  agents: [codex]
  files: {AGENTS.md: "Weigh it.\n", GEMINI.md: "Tag each release.\n"}
  changes: {AGENTS.md: [Tag each release.], GEMINI.md: null}
  says: [add "gemini" to]
- case: a block of code that is left open does not swallow what follows
  agents: [codex, cursor]
  files: {AGENTS.md: "- ```sh\n  lint\n  ```\n\n```sh\nmake\n", .cursor/rules/a.mdc: "---\nglobs: a.py\n---\nType it.\n", a.py: ""}
  changes: {AGENTS.md: ["  lint\n  ```\n\n```sh\nmake\n```\n\n<!-- rulescope:index"]}
- case: a list that Cursor takes for two patterns is passed on as it was meant
  agents: [claude, cursor]
  files: {.cursor/rules/e2e.mdc: "---\nglobs: [\"e2e/**\", \"ci/run.yml\"]\n---\nNever retry.\n", e2e/a.ts: "", ci/run.yml: ""}
  changes:
    .cursor/rules/e2e.mdc: "---\nglobs: e2e/**,ci/run.yml\n---\nNever retry.\n"
    .claude/rules/e2e.md: ["paths:\n  - \"e2e/**/*\"\n  - \"ci/run.yml\"\n", "rulescope:copy v1"]
- case: a header that is mended is reported
  agents: [claude]
  files: {.claude/rules/web.md: "---\nglobs: \"**/*.ts\"\n---\nType it.\n", a.ts: ""}
  changes: {.claude/rules/web.md: ["paths:"]}
  says: [Repaired its header, "-globs:", "+paths:"]
- case: a rule that was written twice is kept once, with its description
  agents: [claude, cursor]
  files: {.claude/rules/python.md: *python, .cursor/rules/python.mdc: "---\ndescription: Style\nglobs: **/*.py\n---\nUse type hints.\n", a.py: ""}
  changes: {.claude/rules/python.md: ["description: Style\npaths:"], .cursor/rules/python.mdc: [rulescope:copy v1]}
- case: a rule that moves keeps its patterns while its twin stays
  agents: [claude, codex]
  files:
    .claude/rules/python.md: *python
    .github/instructions/w.instructions.md: "---\napplyTo: \"api/**\"\n---\nVersion it.\n"
    .cursor/rules/w.mdc: "---\ndescription: Routes\nglobs: api/**\n---\nVersion it.\n"
    api/a.py: ""
  changes: {.github/instructions/w.instructions.md: null, .cursor/rules/w.mdc: null, .claude/rules/w.md: [Routes, '"api/**"'], AGENTS.md: [w.md]}
- case: an index alone reaches the agent that needs it
  agents: [claude, gemini]
  files: {.claude/rules/python.md: *python, a.py: ""}
  changes: {AGENTS.md: [python.md], .gemini/settings.json: [AGENTS.md]}
  says: [exact indexed]
- case: a folder's file becomes a scoped rule, with the text that it imports
  agents: [qwen, codex]
  files: {AGENTS.md: "Weigh it.\n", api/AGENTS.md: "Version it.\n\n@notes.md\n", api/notes.md: "Never rename a route.\n"}
  changes: {AGENTS.md: [api/AGENTS.md], api/AGENTS.md: [Never rename], .qwen/rules/api.md: [Version it., Never rename]}
  says: [api/notes.md api/ indexed exact]
- case: a mention that does not say when to read a rule is no index
  agents: [codex, cursor]
  files:
    AGENTS.md: "Do not read .cursor/rules/a.mdc for `a.py`.\n\nThe team owns api/AGENTS.md.\n"
    .cursor/rules/a.mdc: &for-a "---\nglobs: a.py\n---\nType it.\n"
    api/AGENTS.md: "Version it.\n"
    a.py: ""
  changes: {AGENTS.md: ["matching `a.py`: `.cursor/rules/a.mdc`", "holds it: `api/AGENTS.md`"]}
- case: but one that does is
  agents: [codex, cursor]
  files:
    AGENTS.md: "| `a.py` | `.cursor/rules/a.mdc` |\n\nBefore you edit `api/`, read api/AGENTS.md.\n"
    .cursor/rules/a.mdc: *for-a
    api/AGENTS.md: "Version it.\n"
    a.py: ""
  says: [a.py indexed, api/ indexed]
- case: a copy's patterns hold for files that are yet to come
  agents: [claude, cursor]
  files: {.cursor/rules/p.mdc: "---\nglobs: *.py\n---\nType it.\n", .cursor/rules/s.mdc: "---\nglobs: src/**\n---\nTest it.\n", a.py: "", src/a.c: ""}
  then: {sub/x.py: "", sub/src/b.c: ""}
  flags: [--check]
- case: no pattern is anchored with a slash for an agent that takes that for the root of the disk
  agents: [copilot, cursor]
  files: {.cursor/rules/s.mdc: "---\nglobs: src/**\n---\nTest it.\n", src/a.c: ""}
  changes: {.github/instructions/s.instructions.md: ['applyTo: "src/**"']}
- case: a cell that is not certain is marked
  agents: [claude, cursor]
  files: {.claude/rules/a.md: "---\npaths: [\"src/**/*.ts\", \"!src/gen/**\"]\n---\nType it.\n", src/a.ts: "", src/gen/b.ts: ""}
  changes: {.cursor/rules/a.mdc: [Type it.]}
  says: ["exact exact?", "? Not certain"]
- case: an import that is not put in place has its reason
  agents: [claude, codex]
  files: {AGENTS.md: "@docs/a.md\n\n@docs/c.md\n", docs/a.md: "Follow [the guide](b.md).\n", docs/b.md: "Sign it.\n", docs/c.md: "Tag it.\n\n@b.md\n", CLAUDE.md: "@AGENTS.md\n"}
  changes: {AGENTS.md: ["`docs/a.md`, `docs/c.md`"]}
  says: ["docs/a.md: Its text is not put in AGENTS.md, since", "docs/c.md: Its text is not put in AGENTS.md, since it has imports"]
- case: a rule on request stays so
  agents: [codex, cursor]
  files: {.cursor/rules/db.mdc: "---\ndescription: Writing migrations\nalwaysApply: false\n---\nNever drop a column.\n"}
  changes: {AGENTS.md: ["When relevant (Writing migrations): `.cursor/rules/db.mdc`"]}
- case: a rule of several sections gets a title
  agents: [codex, cursor]
  files:
    AGENTS.md: "\xef\xbb\xbfWeigh it.\r\n"
    .cursor/rules/react-style.mdc: "---\ndescription: How we write views\nalwaysApply: true\n---\n## Props\nType them.\n## Hooks\nName them.\n"
  changes:
    .cursor/rules/react-style.mdc: null
    AGENTS.md: "\xef\xbb\xbfWeigh it.\r\n\r\n# React style\r\n\r\nHow we write views\r\n\r\n## Props\r\nType them.\r\n## Hooks\r\nName them.\r\n"
- case: an import that an agent cannot follow
  agents: &pair [claude, codex]
  files: &import {AGENTS.md: "Weigh it.\n\n@docs/git.md\n", docs/git.md: "Rebase, never merge.\n"}
  changes: {AGENTS.md: ["rulescope:import v1", "Rebase, never merge."]}
- case: a budget keeps a rule out of AGENTS.md, and the import that doubled it becomes words
  files:
    AGENTS.md: "Weigh it.\n\n@.claude/rules/long.md\n"
    .claude/rules/long.md: "Check the ledger, the queue, the cache, the index, the schema, the routes, the tokens, the streams, the workers, the clients, the parsers, the audits, the batches, the handlers, the records, the releases, the sessions, the formats, the archives, the measures, the reviews, the retries and the logs.\n"
    rulescope.toml: "agents = ['claude', 'codex', 'copilot-cli']\nbudget = {codex = 70}\n"
  changes: {AGENTS.md: "Weigh it.\n\n- Read `.claude/rules/long.md` before any work, unless you already have its text.\n"}
  says: [".claude/rules/long.md always exact indexed exact", "It stays where it is"]

# Skills
- case: a skill gets a pointer, also where that takes its place for a third agent
  agents: [claude, codex, copilot-cli, opencode]
  files: &skill {AGENTS.md: "Weigh it.\n", .claude/skills/ship/SKILL.md: &ship "---\nname: ship\ndescription: Ships a release.\n---\nTag it.\n"}
  changes: {.agents/skills/ship/SKILL.md: ["description: Ships a release.", "kept in `.claude/skills/ship/SKILL.md`"]}
  says: ["skill exact exact exact? exact"]
- {case: an edit to a skill's body needs no sync, agents: *pair, files: *skill, then: {.claude/skills/ship/SKILL.md: [Tag, Sign]}, flags: [--check]}
- {case: a skill's pointer goes with it, agents: *pair, files: *skill, then: {.claude/skills/ship/SKILL.md: null}, changes: {.agents/skills/ship/SKILL.md: null}}
- case: a skill that was copied by hand is kept once
  agents: *pair
  files: {<<: *skill, .agents/skills/ship/SKILL.md: *ship}
  changes: {.claude/skills/ship/SKILL.md: ["kept in `.agents/skills/ship/SKILL.md`"]}
- case: a skill moves to the team's folder if its agent reads that, and no file names it
  agents: [claude, cursor]
  files:
    <<: *skill
    .cursor/skills/pack/SKILL.md: &pack "---\nname: pack\ndescription: Packs.\n---\nRun [it](bin/pack.sh).\n"
    .cursor/skills/pack/bin/pack.sh: "tar c .\n"
    .claude/skills/sign/SKILL.md: "---\nname: sign\ndescription: Signs.\n---\nSign it.\n"
    .cursor/skills/lint/SKILL.md: "---\nname: lint\ndescription: Lints.\n---\nLint it.\n"
    Makefile: "cat .cursor/skills/lint/SKILL.md\n"
  changes:
    .cursor/skills/pack/SKILL.md: null
    .cursor/skills/pack/bin/pack.sh: null
    .claude/skills/pack/SKILL.md: *pack
    .claude/skills/pack/bin/pack.sh: "tar c .\n"
    .claude/skills/lint/SKILL.md: [kept in]
- case: a header that some agent cannot read is mended before it is passed on
  agents: [claude, codex, copilot-cli, cursor]
  files: {.claude/skills/ship/SKILL.md: "---\nname: ship\ndescription: Ships: all.\n---\nTag it.\n"}
  changes: {.claude/skills/ship/SKILL.md: &quoted ['description: "Ships: all."'], .agents/skills/ship/SKILL.md: *quoted}
  says: [skill exact exact exact exact, Quote its description.]
- case: and so is one that only a pointer would bring to such an agent
  agents: [claude, gemini, opencode, pi]
  files: {.claude/skills/ship/SKILL.md: "---\nname: ship\ndescription: Ships: all.\n---\nTag it.\n"}
  changes: {.claude/skills/ship/SKILL.md: *quoted, .agents/skills/ship/SKILL.md: *quoted}
- case: what git ignores in it is left behind, and that is said
  agents: [claude, cursor]
  files: {<<: *skill, .cursor/skills/pack/SKILL.md: *pack, .cursor/skills/pack/.env: "A=1\n", .gitignore: ".env\n"}
  changes: {.cursor/skills/pack/SKILL.md: null, .claude/skills/pack/SKILL.md: *pack}
  says: [".cursor/skills/pack/.env: Git ignores it"]
- case: a skill stays if its agent would be left with a pointer
  agents: *pair
  files: {<<: *skill, .agents/skills/pack/SKILL.md: *pack}
  changes: {.agents/skills/ship/SKILL.md: [kept in], .claude/skills/pack/SKILL.md: [kept in]}
- {case: a skill as a link, agents: *pair, files: *skill, flags: [--symlink], changes: {.agents/skills/ship: "->../../.claude/skills/ship"}}
- {case: no folder takes a skill, agents: *pair, files: {<<: *skill, .gitignore: ".agents\n.codex\n"}, says: [git ignores]}
- case: an edit to a pointer is not moved
  agents: *pair
  files: *skill
  then: {.agents/skills/ship/SKILL.md: [follow it, obey it]}
  flags: [--adopt]
  says: [Make the edit by hand]

# Its own files
- case: a source is edited
  agents: &two [claude, cursor]
  files: &rule {.claude/rules/python.md: *python, a.py: ""}
  then: {.claude/rules/python.md: [hints, stubs]}
  changes: {.cursor/rules/python.mdc: [Use type stubs.]}
- {case: a source is deleted, agents: *two, files: *rule, then: {.claude/rules/python.md: null}, changes: {.cursor/rules/python.mdc: null}, says: [To keep the text]}
- {case: a copy is edited, agents: *two, files: *rule, then: &edited {.cursor/rules/python.mdc: [hints, stubs]}, says: [--adopt, +Use type stubs.]}
- {case: which fails a check, agents: *two, files: *rule, then: *edited, flags: [--check], status: 1}
- case: and is taken back
  agents: *two
  files: *rule
  then: *edited
  flags: [--adopt]
  changes: {.claude/rules/python.md: [Use type stubs.], .cursor/rules/python.mdc: [Use type stubs.]}
- {case: both are edited, agents: *two, files: *rule, then: {<<: *edited, .claude/rules/python.md: [Use, Add]}, flags: [--adopt], says: [by hand, "only in the source: Add type hints. only here: Use type stubs."]}
- {case: two edits are not chosen between, agents: [claude, cursor, qwen], files: *rule, then: {<<: *edited, .qwen/rules/python.md: [hints, tests]}, flags: [--adopt], says: [edited in different ways]}
- {case: an edited copy outlives its source, agents: *two, files: *rule, then: {<<: *edited, .claude/rules/python.md: null}, says: [has lost its source]}
- {case: a copy checked out with CRLF is in sync, agents: *two, files: *rule, then: {.cursor/rules/python.mdc: ["\n", "\r\n"]}, flags: [--check]}
- {case: an import's text is taken back, agents: *pair, files: *import, then: {AGENTS.md: [Rebase, Squash]}, flags: [--adopt], changes: {AGENTS.md: [Squash], docs/git.md: "Squash, never merge.\n"}}
- {case: an import loses its end, agents: *pair, files: *import, then: {AGENTS.md: ["<!-- rulescope:end -->", ""]}, says: [has lost its end mark]}
- {case: a formatter's bullets are no edit, agents: *pair, files: *rule, then: {AGENTS.md: ["- For", "* For"]}, flags: [--check]}
- {case: nor do they stop an update, agents: *pair, files: *rule, then: {AGENTS.md: ["- For", "* For"], .claude/rules/python.md: ["**/", ""]}, changes: {AGENTS.md: ["matching `*.py`"]}}
- {case: an index that is right gets its sum back, agents: *pair, files: *rule, then: {AGENTS.md: [sum=, sum=0]}, changes: {AGENTS.md: [python.md]}}
- {case: a line added to the index stays, agents: *pair, files: *rule, then: {AGENTS.md: ["- For", "- For Go: `go.md`\n- For"]}, says: [index has been edited]}
- {case: a conflict is not passed on, files: {CLAUDE.md: "<<<<<<< a\nA.\n=======\nB.\n>>>>>>> b\n"}, status: 2, says: ["CLAUDE.md:1: resolve"]}
- {case: but an example of one is no conflict, files: {AGENTS.md: "```\n<<<<<<< a\nA.\n=======\nB.\n>>>>>>> b\n```\n"}}
- {case: a newer mark, agents: *two, files: *rule, then: {.cursor/rules/python.mdc: [copy v1, copy v2]}, status: 2, says: [update Rulescope]}
- {case: a newer mark on a skill, agents: *pair, files: *skill, then: {.agents/skills/ship/SKILL.md: [copy v1, copy v2]}, status: 2, says: [update Rulescope]}

# What is for a person to decide
- case: two versions disagree
  agents: *two
  files: {<<: *rule, .cursor/rules/python.mdc: "---\nglobs: **/*.py\n---\nUse no type hints.\n"}
  says: [It disagrees with, +Use no type hints.]
- case: short lines that are nearly the same make two versions
  agents: [claude, codex]
  files: {CLAUDE.md: "# P\n\nUse npm.\nIndent with tabs.\nTests: jest.\n", AGENTS.md: "# P\n\nUse pnpm.\nIndent with spaces.\nTests: vitest.\n"}
  says: [It disagrees with, +Use npm.]
- {case: also in a folder, agents: [claude], files: {api/CLAUDE.md: "Use black.\n", api/AGENTS.md: "Never use black.\n"}, says: [It disagrees with]}
- case: texts that are joined are to be read, and their near lines are shown
  agents: [claude, codex]
  files: {CLAUDE.md: "Use npm.\nSign every release.\n", AGENTS.md: "Use pnpm.\nWeigh each crate twice.\n"}
  changes: {AGENTS.md: [Use npm., Use pnpm.], CLAUDE.md: ["@AGENTS.md"]}
  says: [joins the texts of AGENTS.md and CLAUDE.md, rulescope:only, Read it for contradictions., "< Use pnpm. > Use npm."]
- case: rules that the index names are not hidden from an agent that reads one folder
  agents: [coddy, opencode]
  files: {AGENTS.md: "Weigh it.\n", .claude/rules/a.md: "---\npaths: a.py\n---\nType it.\n", .cursor/rules/r.mdc: "---\ndescription: Retries\n---\nBack off.\n", a.py: ""}
  changes: {AGENTS.md: [rulescope:index]}
- case: one text with two scopes is to get the patterns of both
  agents: *two
  files: {.claude/rules/style.md: "---\npaths: web/*.py\n---\nUse black.\n", .cursor/rules/py.mdc: "---\nglobs: api/*.py\n---\nUse black.\n", api/a.py: "", web/a.py: ""}
  says: [and another scope, Give one of them the patterns of both]
- case: a title from a rule's name is spelled as its text spells it
  agents: [codex, cursor]
  files: {.cursor/rules/github_api.mdc: "---\nalwaysApply: true\n---\nCache what the GitHub API says.\n"}
  changes: {.cursor/rules/github_api.mdc: null, AGENTS.md: ["# GitHub API\n"]}
- case: two long texts with a section in common are not put in one file
  agents: *two
  files:
    CLAUDE.md: "Step 0.\nStep 1.\nStep 2.\nStep 3.\nStep 4.\nStep 5.\nStep 6.\nStep 7.\nStep 8.\nStep 9.\nWeigh every crate before it leaves the orchard, and note the weight in the ledger.\n"
    .cursor/rules/work.mdc: "---\nalwaysApply: true\n---\nStep 0.\nStep 1.\nStep 2.\nStep 3.\nStep 4.\nStep 5.\nStep 6.\nStep 7.\nStep 8.\nStep 9.\nSign every release with the team's key, and push its tag only once the build is green.\n"
  says: [It disagrees with]
- case: the bare name of a file that is gone is mended, unless any such file may be meant
  agents: [claude, copilot-cli]
  files:
    CLAUDE.md: "Weigh it.\n"
    .claude/commands/go.md: "Meet the goal in `CLAUDE.md`.\n\nTell users to edit their CLAUDE.md.\n\nClaude Code reads CLAUDE.md.\n"
    hook.sh: "cat CLAUDE.md\n"
  changes:
    CLAUDE.md: null
    AGENTS.md: "Weigh it.\n"
    .claude/commands/go.md: "Meet the goal in `AGENTS.md`.\n\nTell users to edit their CLAUDE.md.\n\nClaude Code reads CLAUDE.md.\n"
  says:
    - "but hook.sh and .claude/commands/go.md still name it. A script or a setting that looks for it needs the new name. CLAUDE.md: It is deleted: Claude Code"
    - ".claude/commands/go.md: A file's old name became AGENTS.md in 1 line."
    - "-Meet the goal in `CLAUDE.md`. +Meet the goal in `AGENTS.md`."
- case: a path is mended for contributors, and not in history
  agents: [codex, cursor]
  files: {.cursor/rules/a.mdc: "---\nalwaysApply: true\n---\nSign tags.\n", CONTRIBUTING.md: "See `.cursor/rules/a.mdc`.\n", CHANGELOG.md: "Added `.cursor/rules/a.mdc`.\n"}
  changes: {.cursor/rules/a.mdc: null, AGENTS.md: [Sign tags.], CONTRIBUTING.md: "See `AGENTS.md`.\n"}
  says: [CHANGELOG.md still names it]
- case: spaces round an import do not keep its text out
  agents: *pair
  files: {AGENTS.md: " @docs/git.md  \n", docs/git.md: "Rebase.\n"}
  changes: {AGENTS.md: [Rebase.]}
- case: Cursor's own kind of link gets the new name
  agents: [codex, cursor]
  files: {.cursor/rules/a.mdc: "---\nalwaysApply: true\n---\nSign tags.\n", .cursor/rules/b.mdc: "---\ndescription: Tags\n---\nSee [a.mdc](mdc:.cursor/rules/a.mdc).\n"}
  changes: {.cursor/rules/a.mdc: null, AGENTS.md: [Sign tags.], .cursor/rules/b.mdc: ["See [AGENTS.md](mdc:AGENTS.md)."]}
- case: a path in an import's text is mended at its source
  agents: [codex, cursor]
  files: {AGENTS.md: "@docs/git.md\n", docs/git.md: "See .cursor/rules/a.mdc for tags.\n", .cursor/rules/a.mdc: "---\nalwaysApply: true\n---\nSign tags.\n"}
  changes: {.cursor/rules/a.mdc: null, AGENTS.md: [See AGENTS.md for tags.], docs/git.md: "See AGENTS.md for tags.\n"}
- case: a rule that a command's code names stays, and the import that doubled it goes
  agents: [claude, codex, copilot-cli]
  files:
    AGENTS.md: "Weigh it.\n\n@.claude/rules/tests.md\n"
    .claude/rules/tests.md: "Mock only the edge.\n"
    .claude/commands/review.md: "```sh\ncat .claude/rules/tests.md\n```\n"
  changes: {AGENTS.md: ["- Read `.claude/rules/tests.md` before any work"]}
  says: [since .claude/commands/review.md names it]
- case: an error with one right repair gets it, and another is told of
  agents: *pair
  files: {AGENTS.md: "Weigh it.\n", api/AGENTS.md: "@gone.md\nVersion it.\n", .claude/skills/ship.md: *ship}
  changes: {AGENTS.md: [api/AGENTS.md], .claude/skills/ship.md: null, .claude/skills/ship/SKILL.md: *ship, .agents/skills/ship/SKILL.md: [kept in]}
  says: [Repaired undiscovered, still has 1 error]
  errors: [broken-import]
- case: what a file that stays imports is passed on too
  agents: *pair
  files: {CLAUDE.md: "<!-- Generated by make. DO NOT EDIT. -->\nWeigh it.\n\n@docs/git.md\n", docs/git.md: "Rebase, never merge.\n"}
  changes: {AGENTS.md: ["Before any work: `CLAUDE.md`, `docs/git.md`"]}
  says: [docs/git.md always exact indexed]
- case: text for one agent stays so
  agents: *pair
  files: {CLAUDE.md: "Weigh it.\n\n<!-- rulescope:only claude -->\nUse plan mode.\n"}
  changes: {AGENTS.md: "Weigh it.\n", CLAUDE.md: "@AGENTS.md\n\n<!-- rulescope:only claude -->\nUse plan mode.\n"}
  says: [exact withheld]
- {case: so does text beside a pointer, agents: *pair, files: {AGENTS.md: "Weigh it.\n", CLAUDE.md: "@AGENTS.md\n\nUse plan mode.\n"}, says: [exact withheld]}
- case: a mark in AGENTS.md keeps nothing from another agent
  agents: *pair
  files: {AGENTS.md: "Weigh it.\n\n<!-- rulescope:only claude -->\nUse plan mode.\n<!-- rulescope:end -->\n", CLAUDE.md: "@AGENTS.md\n"}
  says: [always exact not possible, Its rulescope:only mark does nothing]
- case: nor does a mark end within a rule or a skill
  agents: *pair
  files:
    .claude/rules/a.md: "Sign it.\n<!-- rulescope:only claude -->\nPlan.\n<!-- rulescope:end -->\nPush it.\n"
    .claude/skills/ship/SKILL.md: "---\nname: ship\ndescription: Ships.\n---\n<!-- rulescope:only claude -->\nPlan.\n<!-- rulescope:end -->\nTag it.\n"
  says: ["a.md: Its rulescope:end mark does nothing", "SKILL.md: Its rulescope:end mark does nothing"]
- {case: an agent that is not known, files: {CLAUDE.md: "<!-- rulescope:only cluade -->\nPlan.\n"}, status: 2, says: ["CLAUDE.md:1", "'claude'"]}
- case: rulesync is refused
  agents: *pair
  files: &rulesync {.rulesync/rules/main.md: "---\nroot: true\n---\nWeigh every crate before it ships.\n", CLAUDE.md: "Weigh every crate before it ships.\n"}
  status: 2
  says: [its next run would undo a sync, --take-over]
- case: or taken over
  agents: *pair
  files: *rulesync
  flags: [--take-over]
  changes: {AGENTS.md: [Weigh every crate], CLAUDE.md: ["@AGENTS.md"], .rulesync/RULESCOPE-TOOK-OVER.txt: [rulescope sync v1]}
- case: but not while it holds the only copy of a line
  files: {.ruler/AGENTS.md: "Weigh every crate before it ships.\n", CLAUDE.md: "Tag it.\n"}
  flags: [--take-over]
  status: 2
  says: [cannot take over]

# The same on every machine
- case: one person's files change nothing
  files: {CLAUDE.md: "Weigh it.\n", CLAUDE.local.md: "Call me Al.\n", .gitignore: ".gemini\n", .gemini/settings.json: "{}"}
  home: {.claude/CLAUDE.md: "Weigh it.\n", .cursor/mcp.json: "{}"}
  changes: {AGENTS.md: "Weigh it.\n", CLAUDE.md: ["@AGENTS.md\n"]}
- {case: a link that git checked out as text, agents: *pair, files: {AGENTS.md: "Weigh it.\n", CLAUDE.md: AGENTS.md}, flags: [--check]}
- {case: a file that is not UTF-8 stays, agents: *pair, files: {CLAUDE.md: "Caf\xe9 first.\n"}, changes: {AGENTS.md: ["`CLAUDE.md`"]}, says: [not UTF-8], errors: [unreadable]}
