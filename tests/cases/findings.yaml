# Each case is a git repository in memory, checked with the default options. It starts with an AGENTS.md and a CLAUDE.md
# that is a link to it; null removes one, and `->x` is a link. `agents` goes into rulescope.toml. $N is N lines of
# guidance, $ALWAYS a header that says so, and $SRC one that scopes a Claude rule to src/.
# `expect` lists "code path[:line] severity", then after ` ~ ` a part of the message or the repair. The severity of
# house style is `style`.

# An error waits only for another that is reported
- case: a loss beside a fault
  agents: [claude, cursor]
  files: &beside {CLAUDE.md: "@AGENTS.md\n@gone.md", .cursorrules: Use tabs.}
  expect: ["broken-import CLAUDE.md:2 error"]
- {case: that is ignored, agents: [claude, cursor], ignore: broken-import, files: *beside, expect: [not-received .cursorrules error]}
- case: or is lowered
  agents: [claude, cursor]
  options: "[severity]\nbroken-import = 'advisory'"
  files: *beside
  expect: [not-received .cursorrules error, "broken-import CLAUDE.md:2 advisory"]
- case: a loss that the team has raised
  files: {api/CLAUDE.md: "Version it.\n@gone.md", rulescope.toml: "ignore = 'broken-import'\n[severity]\nnot-received = 'error'"}
  expect: [not-received api/CLAUDE.md error]
- {case: no guidance beside an ignored fault, agents: [gemini], ignore: misnamed, files: {CLAUDE.md: null, gemini.md: Tabs.}, expect: [no-guidance AGENTS.md error]}
- {case: guidance behind a link into a hidden folder, agents: [claude, codex], files: {AGENTS.md: "->.agents/AGENTS.md", .agents/AGENTS.md: Tabs.}, expect: []}
- {case: an ignored loss has no second name, agents: [claude, codex], ignore: "hidden,layout", files: {api/AGENTS.md: Api., api/CLAUDE.md: See the tests.}, expect: [not-received api/CLAUDE.md error]}

# A doubt about what a rule names is none about its header
- case: a wrong key
  agents: [cursor]
  files: {.cursor/rules/r.mdc: "---\nglob: src/**\n---\nSee @src/a.ts", src/a.ts: ""}
  expect: ["scope-ignored .cursor/rules/r.mdc:2 error ~ Cursor does not read"]
- case: a dead pattern
  agents: [cursor]
  files: {.cursor/rules/r.mdc: "---\nglobs: web/**\n---\nSee @src/a.ts", src/a.ts: ""}
  expect: ["dead-glob .cursor/rules/r.mdc:2 error"]

# Advice that can be followed
- case: a sound header in a file that settings name
  agents: [opencode, cursor]
  files: {.cursor/rules/r.mdc: "---\nglobs: src/**\n---\nRem.", src/a.ts: "", opencode.json: '{"instructions": [".cursor/rules/*.mdc"]}'}
  expect: ["scope-ignored .cursor/rules/r.mdc:2 error ~ make it a skill"]

# What a layout finding costs
- {case: guidance for the one agent in use, files: {AGENTS.md: null, CLAUDE.md: $3}, expect: [no-agents CLAUDE.md style]}
- {case: and for one that never gets it, agents: [claude, codex], files: {AGENTS.md: null, CLAUDE.md: $3}, expect: [no-guidance CLAUDE.md error, no-agents CLAUDE.md style]}
- {case: a missing ref, files: {CLAUDE.md: Use /press.}, expect: ["no-ref CLAUDE.md:1 error ~ It loses ≈5 tokens"]}
- {case: a mention in place of a ref, files: {CLAUDE.md: See AGENTS.md.}, expect: [no-ref CLAUDE.md:1 error]}
- {case: a file left until it is needed, files: {CLAUDE.md: "Read AGENTS.md only when you need it.\n$12"}, expect: ["no-ref CLAUDE.md:1 advisory ~ may be meant"]}
- {case: a ref in code beside guidance, files: {CLAUDE.md: "`@AGENTS.md`\n$12"}, expect: [no-ref CLAUDE.md:1 error]}
- {case: identical files, agents: [claude], files: {AGENTS.md: $3, CLAUDE.md: $3}, expect: ["no-ref CLAUDE.md:1 style ~ are identical", "duplicated CLAUDE.md:1 style ~ are identical", "restated CLAUDE.md:1 style ~ are identical"]}
- {case: a setting lets a nested file through, files: {CLAUDE.md: "@AGENTS.md", api/AGENTS.md: Api., .claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"]}'}, expect: []}
- {case: without it the file is lost, files: {api/AGENTS.md: Api.}, expect: [shadowed api/AGENTS.md error]}
- {case: but not from the root, files: {CLAUDE.md: null, a/CLAUDE.local.md: Mine., a/b/AGENTS.md: Api.}, expect: [no-claude AGENTS.md style]}
- {case: a sample needs no pointer, files: {templates/app/AGENTS.md: Api., .agents/skills/x/AGENTS.md: $900}, expect: []}
- {case: an unlisted rule, agents: [claude, codex], files: &scoped {.claude/rules/r.md: "${SRC}Rem.", src/a.ts: ""}, expect: ["unlisted-rule .claude/rules/r.md:2 error ~ Codex never gets it"]}
- {case: that nobody needs listed, agents: [claude], files: {.claude/rules/r.md: "${SRC}Rem.", src/a.ts: ""}, expect: ["unlisted-rule .claude/rules/r.md:2 style"]}
- case: an advisory does not repeat an error
  agents: [claude, codex]
  options: "[severity]\nlayout = 'advisory'"
  files: {.claude/rules/r.md: "${SRC}Rem.", src/a.ts: ""}
  expect: [not-received .claude/rules/r.md error]
- case: two agents' versions are one unlisted rule
  agents: [claude, codex, cursor]
  files: &versions {.claude/rules/r.md: "${SRC}Rem.", .cursor/rules/r.mdc: "---\nglobs: src/**\n---\nUse rem.", src/a.ts: ""}
  expect: ["unlisted-rule .claude/rules/r.md:2 error ~ Codex never gets it"]
- {case: and its row is enough, agents: [claude, codex, cursor], files: {<<: *versions, AGENTS.md: "| `src/**` | .claude/rules/r.md |"}, expect: []}
- case: a name with another ending before the dialect's is another rule
  agents: [codex, cursor]
  files: {.cursor/rules/r.a.mdc: "---\nglobs: src/**\n---\nRem.", .cursor/rules/r.b.mdc: "---\nglobs: src/**\n---\nTabs.", src/a.ts: "", AGENTS.md: See r.a.mdc.}
  expect: [not-received .cursor/rules/r.b.mdc error]
- case: and so is one in another subfolder
  agents: [claude, cursor]
  files: &subfolders
    .cursor/rules/api/style.mdc: "---\nglobs: src/**\n---\nRem."
    .cursor/rules/web/style.mdc: "---\nglobs: web/**\n---\nTabs."
    .claude/rules/api/style.md: "${SRC}Use rem."
    AGENTS.md: See .cursor/rules/api/style.mdc and .claude/rules/api/style.md.
    src/a.ts: ""
    web/a.ts: ""
  expect: ["not-received .cursor/rules/web/style.mdc error ~ rulescope sync"]
- {case: which its own path names, agents: [claude, cursor], files: {<<: *subfolders, AGENTS.md: "See web/style.mdc and .claude/rules/api/style.md."}, expect: []}
- {case: and a short path does not, agents: [claude, cursor], files: {<<: *subfolders, AGENTS.md: "See api/style.mdc and .claude/rules/api/style.md."}, expect: [not-received .cursor/rules/web/style.mdc error]}
- {case: nor the words of a link, agents: [claude, cursor], files: {<<: *subfolders, AGENTS.md: "[style.mdc](.cursor/rules/api/style.mdc), .claude/rules/api/style.md"}, ignore: narrowing-ref, expect: [not-received .cursor/rules/web/style.mdc error]}
- case: nor the same path from the root
  agents: [codex, cursor]
  files: {.cursor/rules/style.mdc: "${ALWAYS}Rem.", web/.cursor/rules/style.mdc: "${ALWAYS}Tabs.", AGENTS.md: Read .cursor/rules/style.mdc.}
  expect: [not-received web/.cursor/rules/style.mdc error]
- case: a file name and a scope make a version in any subfolder
  agents: [claude, cursor]
  files: {.claude/rules/web/r.md: "${SRC}Rem.", .cursor/rules/r.mdc: "---\nglobs: src/**\n---\nUse rem.", src/a.ts: ""}
  expect: ["unlisted-rule .claude/rules/web/r.md:2 style"]
- case: and one of another package
  agents: [claude, cursor]
  files: {api/.claude/rules/style.md: Rem., api/.cursor/rules/style.mdc: "${ALWAYS}Rem.", web/.cursor/rules/style.mdc: "${ALWAYS}Tabs."}
  expect: [not-received web/.cursor/rules/style.mdc error]
- case: a rule that only starts with another's name is hidden by it
  agents: [coddy]
  files: {.coddy/rules/api.v1.md: Rem., .claude/rules/api.v2.md: Tabs., .claude/rules/api.v1.md: Use rem.}
  expect: [hidden .claude/rules/api.v2.md error]
- case: and is no version that sync would leave
  agents: [claude, cursor]
  files: {.cursor/rules/api.v1.mdc: "${ALWAYS}Rem.", .cursor/rules/api.v2.mdc: "${ALWAYS}Tabs."}
  expect: ["not-received .cursor/rules/api.v1.mdc error ~ rulescope sync", "not-received .cursor/rules/api.v2.mdc error ~ rulescope sync"]
- case: and so is a namesake for other files
  agents: [claude, codex, cursor]
  files: {<<: *versions, .cursor/rules/r.mdc: "---\nglobs: web/**\n---\nTabs.", web/a.ts: "", AGENTS.md: "| `src/**` | .claude/rules/r.md |"}
  expect: ["not-received .cursor/rules/r.mdc error ~ Codex never gets it"]
- case: a linked rule is one unlisted rule
  agents: [claude, codex, qwen]
  files: &linked {.claude/rules/r.md: ->../../.qwen/rules/r.md, .qwen/rules/r.md: "${SRC}Rem.", src/a.ts: ""}
  expect: ["unlisted-rule .claude/rules/r.md:2 error ~ Codex never gets it"]
- {case: and the link's row is enough, agents: [claude, codex, qwen], files: {<<: *linked, AGENTS.md: "| `src/**` | .claude/rules/r.md |"}, expect: []}
- case: style does not hide a cost
  agents: [copilot-cli]
  files: {README.md: $3, .claude/rules/api.md: $12, .github/instructions/api.instructions.md: "---\napplyTo: '**'\n---\n$12"}
  expect: ["sent-twice .github/instructions/api.instructions.md advisory ~ identical: ≈", "restated .claude/rules/api.md:1 style"]
- case: links to skills, a licence and a missing file
  files:
    AGENTS.md: "See [releases](.agents/skills/r/SKILL.md) and [gone](.claude/rules/gone.md)."
    .agents/skills/r/SKILL.md: "---\nname: r\ndescription: Releases.\n---\nSteps."
    .claude/skills: ->../.agents/skills
    .agents/skills/r/references/notes.md: "Back to [the skill](../SKILL.md)."
    docs/licence.md: "See [the licence](../LICENSE) and [more](../MORE.md)."
    LICENSE: MIT
  expect: ["broken-link AGENTS.md:1 advisory ~ .claude/rules/gone.md", "broken-link docs/licence.md:1 style ~ MORE.md"]
- {case: a subfolder inherits, dir: api, files: {api/a.py: ""}, expect: []}

# What counts as naming a rule
- {case: any mention will do, agents: [claude, codex, cursor], files: {<<: *versions, AGENTS.md: Ana owns r.md.}, expect: []}
- {case: an imported rule is one finding, agents: [claude, codex], files: {<<: *scoped, AGENTS.md: "Hi.\n\n@.claude/rules/r.md"}, expect: ["not-received AGENTS.md:3 error"]}

# A fault in an agent's settings is one finding
- {case: settings that stop an agent, files: {.gemini/settings.json: "{,"}, expect: ["bad-settings .gemini/settings.json:1 error ~ Gemini CLI does not start with this file: it is not valid JSON"]}
- {case: a folder that stops it, files: {.gemini/settings.json: '{"context": {"includeDirectories": ["gone"]}}'}, expect: [bad-settings .gemini/settings.json error]}
- case: what it misses without its settings is not known
  agents: [claude, opencode]
  files: {opencode.json: '{"instructions": [".claude/rules/*.md"] "model": "a/b"}', .claude/rules/r.md: Rem.}
  expect: [bad-settings opencode.json:1 error]

# Only some agents get it
- {case: a nested file, agents: [claude, codex], files: {api/CLAUDE.md: Validate.}, expect: ["not-received api/CLAUDE.md error ~ Codex never gets it (2 tokens)"]}
- {case: with no agents named, files: {api/CLAUDE.md: Validate.}, expect: [not-received api/CLAUDE.md advisory]}
- {case: an addition to a shared file, agents: [claude, codex], files: {api/AGENTS.md: Api., api/CLAUDE.md: "@AGENTS.md\n\nUse /x."}, expect: []}
- {case: a file that it is told of, agents: [claude, codex], files: {AGENTS.md: "For the API, read api/CLAUDE.md.", api/CLAUDE.md: Validate.}, expect: []}
- {case: a personal file, agents: [claude, codex], files: {api/CLAUDE.md: Mine., .gitignore: api/CLAUDE.md, CLAUDE.local.md: Mine too.}, expect: []}
- {case: a rule, agents: [claude, codex, cursor], files: {.cursor/rules/r.mdc: "${ALWAYS}Rem."}, expect: ["not-received .cursor/rules/r.mdc error ~ Claude Code and Codex never get it"]}
- {case: a rule with a twin, agents: [claude, cursor], files: {.cursor/rules/r.mdc: "${ALWAYS}Rem.", .claude/rules/r.md: Em.}, expect: []}
- {case: a dead rule is no loss, agents: [claude, codex], files: {.claude/rules/r.md: "${SRC}Rem."}, expect: [dead-glob .claude/rules/r.md:2 error]}
- {case: nor when that is ignored, agents: [claude, codex], ignore: dead-glob, files: {.claude/rules/r.md: "${SRC}Rem."}, expect: []}
- {case: a rule on request, agents: [claude, cursor], files: {.cursor/rules/r.mdc: "---\ndescription: Sizes\n---\nRem."}, expect: []}
- {case: an import, agents: [codex], files: {AGENTS.md: "Hi.\n\n@docs/core.md\n", docs/core.md: $3}, expect: ["not-received AGENTS.md:3 error ~ Codex never gets docs/core.md"]}
- {case: a mention is no import, agents: [codex], files: {AGENTS.md: "For tests, see @docs/core.md.\n```\n@docs/core.md\n```", docs/core.md: $3}, expect: []}
- {case: nothing at all comes first, agents: [claude, gemini], files: {AGENTS.md: "Hi. @gone.md"}, expect: ["no-guidance AGENTS.md error ~ context.fileName", "broken-import AGENTS.md:1 error"]}
- {case: a review bot's folder shows no agent, files: {.gemini/config.yaml: "", .gemini/styleguide.md: Style.}, expect: []}
- {case: a generator has yet to run, files: {AGENTS.md: null, CLAUDE.md: Hi., .codex/config.toml: "", .ruler/a.md: Hi.}, expect: ["no-agents CLAUDE.md style ~ change .ruler/a.md"]}

# Hidden in a subfolder
- {case: beside a file of Claude's own, agents: [claude], files: {api/AGENTS.md: $3, api/CLAUDE.md: Use /x.}, expect: ["hidden api/AGENTS.md error ~ api/CLAUDE.md takes its place"]}
- {case: that holds the same, agents: [claude], files: {api/AGENTS.md: Api., api/CLAUDE.md: Api.}, expect: []}
- {case: or that it points to, agents: [claude], files: {api/AGENTS.md: See CLAUDE.md., api/CLAUDE.md: Api.}, expect: []}

# Near copies
- case: both are sent
  agents: [cursor]
  files: {.cursor/rules/a.mdc: "$ALWAYS$20- Use Node 20.", .cursor/rules/old/a.mdc: "$ALWAYS$20- Use Node 18."}
  expect: ['near-copy .cursor/rules/old/a.mdc:24 advisory ~ Cursor gets both: ≈280 tokens too many. 1 line differs: "- Use Node 18." here, "- Use Node 20." there.']
- case: three alike are two findings
  agents: [cursor]
  files: {.cursor/rules/a.mdc: "$ALWAYS$20- A.", .cursor/rules/b.mdc: "$ALWAYS$20- B.", .cursor/rules/c.mdc: "$ALWAYS$20- C."}
  expect: ["near-copy .cursor/rules/b.mdc:24 advisory", "near-copy .cursor/rules/c.mdc:24 advisory"]
- case: two agents' versions drift
  agents: [claude, cursor]
  files: {.claude/rules/a.md: "$20- Use Node 20.", .cursor/rules/a.mdc: "$ALWAYS$20"}
  expect: ['near-copy .cursor/rules/a.mdc advisory ~ "- Use Node 20." is only there']
- {case: two packages start alike, agents: [codex], files: {a/AGENTS.md: "$20- A.", b/AGENTS.md: "$20- B."}, ignore: layout, expect: []}
- {case: scopes that never meet, agents: [claude], files: {.claude/rules/a.md: "$SRC$20", .claude/rules/b.md: "---\npaths: web/**\n---\n$20", src/a: "", web/a: ""}, ignore: layout, expect: []}

# Wider than meant
- {case: a catch-all, agents: [claude], files: {.claude/rules/r.md: "---\npaths: '**/*'\n---\n$20"}, ignore: layout, expect: ["too-wide .claude/rules/r.md:2 advisory ~ would save ≈280 tokens"]}
- {case: counts against the budget, agents: [claude], options: budget = 200, files: {.claude/rules/r.md: "---\npaths: '**/*'\n---\n$20"}, ignore: "layout,too-wide", expect: ["over-budget rulescope.toml:2 error ~ with the first file"]}
- {case: a real scope does not, agents: [claude], options: budget = 200, files: {.claude/rules/r.md: "$SRC$20", src/a: ""}, ignore: layout, expect: []}
- {case: a budget binds any agent, agents: [cursor], options: budget = 100, files: {AGENTS.md: $20, CLAUDE.md: null}, expect: ["over-budget rulescope.toml:2 error"]}
- {case: a way to say always, agents: [copilot-cli], files: {.github/instructions/r.instructions.md: "---\napplyTo: '**'\n---\n$20"}, expect: []}
- {case: another key cancels it, agents: [cursor], files: {.cursor/rules/r.mdc: "---\nglobs: src/*.{a,b}\nalwaysApply: true\n---\n$20"}, expect: ["too-wide .cursor/rules/r.mdc:2 advisory ~ cancels `src/*.{a,b}`"]}
- {case: a negation, agents: [copilot-cli], files: {.github/instructions/r.instructions.md: "---\napplyTo: '**/*.c, !lib/**'\n---\nRem.", a.c: ""}, expect: ["scope-ignored .github/instructions/r.instructions.md:2 error ~ adds every other file"]}
- {case: one that narrows, agents: [claude], files: {.claude/rules/r.md: "---\npaths: ['**/*.c', '!lib/**']\n---\n$20", a.c: ""}, ignore: layout, expect: []}
- {case: dashes for fences, agents: [claude], files: {.claude/rules/r.md: "—\npaths: src/**\n—\nRem.", src/a: ""}, expect: ["scope-ignored .claude/rules/r.md:2 error ~ three hyphens"]}
- {case: a dash is no fence, agents: [claude], files: {.claude/rules/r.md: "—\nNote: short.\n—\nRem."}, expect: []}

# In the wrong place
- {case: a folder that nothing reads, files: {.github/copilot-instructions/d.instructions.md: "---\napplyTo: docs/**\n---\nShort."}, expect: ["misnamed .github/copilot-instructions/d.instructions.md advisory ~ to .github/instructions/d.instructions.md"]}
- {case: a folder's name mistyped, agents: [claude], files: {.claude/rule/r.md: "${SRC}Rem."}, expect: ["misnamed .claude/rule/r.md error ~ to .claude/rules/r.md"]}
- {case: a file at the top, agents: [copilot-cli], files: {copilot-instructions.md: Rem.}, expect: ["misnamed copilot-instructions.md error ~ to .github/copilot-instructions.md"]}
- {case: a command or a sample, files: {.claude/commands/r.md: "${SRC}Rem.", samples/r.mdc: "${ALWAYS}Rem."}, expect: []}
- {case: one that is imported, agents: [claude], files: {CLAUDE.md: "@AGENTS.md @.claude/x/r.md", .claude/x/r.md: "${SRC}Rem."}, expect: []}
- {case: an agent that is not modelled, files: {.kiro/steering/a.md: $3, .kiro/steering/b.md: $3, .goosehints: ->AGENTS.md}, expect: ["not-modelled .kiro/steering advisory ~ 2 files, ≈84 tokens"]}

# Stale paths
- case: a path that has moved
  files: {AGENTS.md: "Totals are in `src/billing/invoice.py`. Guard them with `threading.Lock`. The bundle is `dist/app.js`.", src/payments/invoice.py: "", dist/x: "", .gitignore: dist/}
  expect: ["stale-path AGENTS.md:1 advisory ~ The only one of that name is src/payments/invoice.py"]
- {case: a link, files: {AGENTS.md: "Hi.\nSee [it](src/gone.ts#L3).", src/a.ts: ""}, expect: ["stale-path AGENTS.md:2 advisory"]}
- case: when unsure, nothing
  files:
    AGENTS.md: |
      Files such as `src/gone.ts`.
      Never touch `src/gone.ts`.
      Create `src/gone.ts` first.
      Use `src/foo.ts`, `src/*.ts`, `src/<name>.ts`, `src/myThing.ts` and `other/gone.ts`.
      Import `src/real.js` and `src/deep.ts`, and read `../sibling/docs/gone.md` and src/gone.ts.
      ```
      cat `src/gone.ts`
      ```
      <!-- `src/gone.ts` -->
    src/real.ts: ""
    web/src/deep.ts: ""
  expect: []

# Smaller things
- {case: each broken import is marked, files: {AGENTS.md: "@gone.md\n\nAgain @gone.md, but not `@gone.md`.\n"}, agents: [claude], expect: ["broken-import AGENTS.md:1 error", "broken-import AGENTS.md:3 error"]}
- {case: a failed import of a file that comes anyway, agents: [claude], files: {a/CLAUDE.md: "@AGENTS.md"}, expect: []}
- {case: the whole chain's bytes, agents: [codex], ignore: layout, files: {AGENTS.md: $900, a/AGENTS.md: $3}, expect: ["truncated AGENTS.md:658 error ~ Save 12,266 bytes"]}
- {case: a mistyped key, files: {.claude/settings.json: '{"claudeMdExclude": []}'}, expect: ["bad-settings .claude/settings.json:1 advisory ~ The key is claudeMdExcludes."]}
- {case: an exclude from the project, files: {.claude/settings.json: '{"claudeMdExcludes": ["./old/CLAUDE.md", "./**/a.md", "/b.md"]}'}, expect: ["bad-settings .claude/settings.json:1 advisory ~ Write **/old/CLAUDE.md."]}
- {case: a key in the singular, files: {opencode.json: '{"instruction": ["a.md"], "agent": {"a": {"instructions": ""}}}'}, expect: ["bad-settings opencode.json:1 advisory ~ The key is instructions."]}
- {case: an entry that a file names, files: {opencode.json: '{"instructions": ["{file:./which.txt}"]}', which.txt: "docs/a.md\n", docs/a.md: Run the tests.}, expect: []}
- {case: a space after a fence, agents: [qwen], files: {.qwen/rules/a.md: "--- \npaths: [\"*.ts\"]\n---\nUse types.\n", a.ts: ""}, expect: ["scope-ignored .qwen/rules/a.md:2 error ~ Delete the spaces after"]}
- {case: a copy that has fallen behind, agents: [claude], ignore: "duplicated,restated", files: {AGENTS.md: $12, CLAUDE.md: $9}, expect: ["no-ref CLAUDE.md:1 error ~ It loses ≈42 tokens"]}
- {case: the same in a subfolder, agents: [claude], ignore: "restated,near-copy", files: {a/AGENTS.md: $12, a/CLAUDE.md: $9}, expect: ["hidden a/AGENTS.md error ~ misses 3 lines"]}
- {case: a reworded copy, agents: [claude], ignore: "restated,near-copy", files: {a/AGENTS.md: "$9Ask the agent.", a/CLAUDE.md: "$9Ask Claude."}, expect: []}
- {case: a lowered group hides no error, agents: [claude], options: 'severity = {layout = "advisory"}', files: {CLAUDE.md: Use /press.}, expect: [hidden AGENTS.md error, no-ref CLAUDE.md:1 advisory]}
- {case: a lowered code, agents: [claude], options: 'severity = {no-ref = "advisory"}', files: {CLAUDE.md: Use /press.}, expect: [no-ref CLAUDE.md:1 advisory]}
- {case: a lowered cost, agents: [claude], options: 'severity = {hidden = "advisory"}', files: {CLAUDE.md: Use /press.}, expect: [no-ref CLAUDE.md:1 advisory]}
- {case: a budget for an agent not in use, agents: [claude], options: "budget = {codex = 5}", files: {}, expect: ["over-budget rulescope.toml:2 error ~ Codex is sent"]}
- {case: data beside rules, files: {.claude/rules/requirements.txt: "# pinned tools\nruff==0.4\nmypy\n"}, expect: []}
- {case: an import of another kind, files: {CLAUDE.md: "@AGENTS.md\n@a.mdc", a.mdc: $3}, expect: ["not-followed CLAUDE.md:2 error ~ ends in .md"]}
- {case: an underscore for a hyphen, agents: [copilot], files: {.github/copilot_instructions.md: Use tabs.}, expect: ["misnamed .github/copilot_instructions.md error ~ .github/copilot-instructions.md"]}
- {case: a slip in untrusted settings, agents: [codex], files: {.codex/config.toml: project_doc_max_byte = 9}, expect: ["bad-settings .codex/config.toml:1 advisory ~ project_doc_max_bytes"]}
- {case: a small file after a large one, agents: [codex], ignore: "layout,near-copy", files: {AGENTS.md: $655, a/AGENTS.md: $9}, expect: ["truncated a/AGENTS.md:3 error ~ AGENTS.md is the largest"]}
- {case: markers in a guide, files: {AGENTS.md: "```\n<<<<<<< a\n=======\n>>>>>>> b\n```\n"}, expect: []}
- case: generated copies are one finding, at their source
  agents: [claude, cursor]
  files: {.rulesync/rules/r.md: Rem., .claude/rules/r.md: "See `src/gone.ts`.", .cursor/rules/r.mdc: "${ALWAYS}See `src/gone.ts`.", src/a: ""}
  expect: ["stale-path .claude/rules/r.md:1 advisory ~ 1 other generated file. This file is written by rulesync: change .rulesync/rules/r.md"]

# pi and Cline
- {case: a sound project for both, agents: [claude, pi, cline], files: {.pi/settings.json: "{}", .clinerules/hooks/TaskStart: "echo hello there", .clinerules/workflows/pr.md: $3}, expect: []}
- {case: an empty override for pi, agents: [pi], files: {AGENTS.override.md: ""}, expect: [hidden AGENTS.md error ~ Delete AGENTS.override.md]}
- {case: a path from the wrong folder in pi's settings, agents: [pi], files: {.pi/settings.json: '{"skills": ["kit"]}', kit/a.txt: ""}, expect: ["bad-settings .pi/settings.json:1 advisory ~ Write ../kit"]}
- {case: a scope that only Cline's extension reads, agents: [cline], files: {.clinerules/a.md: "${SRC}Rem.", src/a: ""}, expect: ["scope-ignored .clinerules/a.md:2 advisory ~ VS Code extension"]}
- {case: and one that neither does, agents: [cline], files: {.clinerules/a.md: "---\nglobs: src/**\n---\nRem.", src/a: ""}, expect: ["scope-ignored .clinerules/a.md:2 error ~ Write `paths`"]}
- {case: a bare star drops Cline's rule, agents: [cline], files: {.clinerules/a.md: "---\npaths: *.py\n---\nRem.", a.py: ""}, expect: ["scope-ignored .clinerules/a.md:2 error ~ a list of quoted patterns"]}
- {case: so does a name that is a number, agents: [cline], files: {.clinerules/a.md: "---\nname: 2024\n---\nRem."}, expect: ["scope-ignored .clinerules/a.md:2 error ~ Correct `name`"]}
- {case: two of Cline's rules with one name, agents: [cline], files: {.clinerules/a.md: Rem., .cline/rules/A.md: Other.}, expect: [hidden .clinerules/a.md error ~ another name]}
- {case: rules too deep for Cline, agents: [cline], files: {.cline/rules/team/a.md: Rem., .cline/rules/team/b.md: Other.}, expect: ["misnamed .cline/rules/team/a.md error ~ nor 1 more"]}
- {case: a link doubles AGENTS.md for Cline, agents: [cline], files: {.clinerules: ->AGENTS.md}, expect: [sent-twice AGENTS.md advisory]}
