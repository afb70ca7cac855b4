# Each case is a repository in memory, checked for the `delivery` group, as in findings.yaml. It starts with an AGENTS.md
# and a CLAUDE.md that is a link to it, and is for Claude Code unless `agents` says otherwise; null leaves them unnamed.
# $SKILL is a sound skill named ship, $OTHER another of that name, and $WORDS is 1,700 characters.
# `crowd` adds that many skills to .claude/skills, and `fix` is the title of the first finding's repair, or null.

# Never discovered
- {case: a sound skill, files: {.claude/skills/ship/SKILL.md: $SKILL}, expect: []}
- {case: a flat file, files: {.claude/skills/ship.md: $SKILL}, expect: [undiscovered .claude/skills/ship.md error], fix: Move it to .claude/skills/ship/SKILL.md}
- {case: with no header it may be a note, files: {.claude/skills/ship.md: Tag it.}, expect: [undiscovered .claude/skills/ship.md advisory]}
- {case: a wrong name, files: {.claude/skills/ship/skill.md: $SKILL}, expect: [undiscovered .claude/skills/ship/skill.md error], fix: Rename it to SKILL.md}
- {case: too deep, files: {.claude/skills/ops/ship/SKILL.md: $SKILL}, expect: [undiscovered .claude/skills/ops/ship/SKILL.md error], fix: Move its folder to .claude/skills/ship}
- {case: its place is taken, files: {.claude/skills/ops/ship/SKILL.md: $SKILL, .claude/skills/ship/SKILL.md: $OTHER}, expect: [undiscovered .claude/skills/ops/ship/SKILL.md error], fix: null}
- {case: servers that do not parse, files: {.mcp.json: '{"mcpServers": {"db": {},}}'}, expect: [bad-settings .mcp.json:1 error]}
- {case: a subagent's header is no YAML, files: {.claude/agents/a.md: "---\nname: a\ndescription: Reviews. Examples:\n\n<example>\nuser: hi\n---\nb\n"}, expect: [dropped-item .claude/agents/a.md error ~ not valid YAML]}
- {case: subagents that differ in their headers, files: {.claude/agents/a.md: "---\nname: r\ndescription: One.\n---\nb\n", .claude/agents/b.md: "---\nname: r\ndescription: Two.\n---\nb\n"}, expect: [namesake .claude/agents/a.md:2 advisory]}
- {case: a stray file hides its folder, agents: [copilot-cli], files: {.agents/skills/SKILL.md: $OTHER, .agents/skills/a/SKILL.md: "---\nname: a\ndescription: One.\n---\nb\n", .agents/skills/b/SKILL.md: "---\nname: b\ndescription: Two.\n---\nc\n"}, expect: [namesake .agents/skills/SKILL.md error ~ for one skill]}
- {case: a link lifts it, files: {.claude/skills/ops/ship/SKILL.md: $SKILL, .claude/skills/ship: ->ops/ship}, expect: []}
- {case: in a nested folder, files: {api/.claude/skills/ship.md: $SKILL}, expect: [undiscovered api/.claude/skills/ship.md error], fix: Move it to api/.claude/skills/ship/SKILL.md}
- {case: a command's ending, files: {.claude/commands/ship.markdown: $SKILL}, expect: [undiscovered .claude/commands/ship.markdown error], fix: Rename it to ship.md}
- {case: one that git ignores is one person's, files: {.gitignore: ship.md, .claude/skills/ship.md: $SKILL}, expect: [undiscovered .claude/skills/ship.md advisory]}
- case: one finding for all the agents and links
  agents: [claude, codex]
  files: {.agents/skills/ship.md: $SKILL, .claude/skills: ->../.agents/skills}
  expect: [undiscovered .agents/skills/ship.md error ~ It affects Codex too]
  fix: Move it to .agents/skills/ship/SKILL.md
- {case: a move that would not bring it is not offered, agents: [codex], files: {.agents/skills/ship.md: Tag it.}, expect: [undiscovered .agents/skills/ship.md advisory], fix: null}
- case: what is kept beside items
  files:
    .claude/skills/ship/SKILL.md: "${SKILL}Follow ../style.md."
    .claude/skills/ship/references/api.md: $OTHER
    .claude/skills/ship/templates/x/SKILL.md: $OTHER
    .claude/skills/style.md: "---\ndescription: Our style.\n---\nBe brief."
    .claude/skills/README.md: Our skills.
    .claude/skills/NOTES.md: To do.
    .claude/skills/_archive/old/SKILL.md: $OTHER
    .claude/skills/examples/demo/SKILL.md: $OTHER
    .claude/commands/README.md: Our commands.
    .claude/commands/config.yaml: "a: 1"
    .claude/agents/README.md: Our subagents.
    .claude/agents/shared/terms.md: Words.
    tests/fixtures/a/.claude/skills/flat.md: $SKILL
    examples/b/.claude/agents/bad.md: "---\nname: bad\n---\nText."
  expect: []
- {case: a rule sends its reader there, files: {AGENTS.md: Read .claude/skills/ship.md first., .claude/skills/ship.md: Tag it.}, expect: []}
- {case: an agent whose items are not modelled, agents: [default], files: {.claude/skills/ship.md: $SKILL}, expect: []}

# Dropped
- {case: no name, files: {.claude/agents/judge.md: "---\ndescription: Judges.\n---\nJudge."}, expect: [dropped-item .claude/agents/judge.md error], fix: Name it judge}
- {case: no description, files: {.claude/agents/judge.md: "---\nname: judge\n---\nJudge."}, expect: ["dropped-item .claude/agents/judge.md error ~ `description`"], fix: null}
- {case: a space after a fence, agents: [qwen], files: {.qwen/skills/ship/SKILL.md: "---\r\nname: ship\r\ndescription: Ships.\r\n--- \r\nTag it."}, expect: ["dropped-item .qwen/skills/ship/SKILL.md:1 error ~ a space after"], fix: Delete the spaces after its ---}
- {case: UTF-16, files: {.claude/skills/ship/SKILL.md: "-\0-\0-\0"}, expect: [unreadable .claude/skills/ship/SKILL.md error ~ UTF-8]}
- {case: a subagent in UTF-16, files: {.claude/agents/a.md: "-\0-\0-\0\n\0n\0a\0m\0e\0:\0\n\0-\0-\0-\0"}, expect: [unreadable .claude/agents/a.md error ~ never has this subagent]}
- {case: a dangling link, files: {.claude/skills/ship: ->../../gone}, expect: [broken-link .claude/skills/ship error]}
- {case: to what is installed later, files: {.gitignore: node_modules, .claude/skills/ship: ->../../node_modules/x/skill}, expect: []}
- case: another agent's folder, with no agents named
  agents: null
  files: {AGENTS.md: null, CLAUDE.md: null, .github/copilot-instructions.md: "", .github/instructions/a.instructions.md: "", .claude/skills/ship/SKILL.md: "---\nname: ship\ndescription: Use it: it ships.\n---\nTag it.", .claude/commands/go.md: "---\nargument-hint: [a]\n---\nGo."}
  expect: ["dropped-item .claude/skills/ship/SKILL.md:3 advisory ~ Copilot CLI"]
  fix: Quote its description
- {case: too long for one agent, agents: [copilot-cli], files: {.claude/skills/ship/SKILL.md: "---\nname: ship\ndescription: $WORDS\n---\nTag it."}, expect: ["dropped-item .claude/skills/ship/SKILL.md:3 error ~ Shorten its description"], fix: null}

# Descriptions
- {case: a cut, files: {.claude/skills/ship/SKILL.md: "---\nname: ship\ndescription: $WORDS\n---\nTag it."}, expect: ["description-cut .claude/skills/ship/SKILL.md:3 error ~ loses 165 characters"]}
- {case: a number starts a comment, files: {.claude/skills/ship/SKILL.md: "---\nname: ship\ndescription: Use for issue #12 and its like.\n---\nTag it."}, expect: ["description-cut .claude/skills/ship/SKILL.md:3 error ~ loses 17 characters"], fix: Quote its description}
- {case: on a second line of a subagent's, files: {.claude/agents/a.md: "---\r\nname: a\r\ndescription: Posts\r\n  to #ops.\r\n---\r\nPost."}, expect: ["description-cut .claude/agents/a.md:3 error ~ `#ops.`"]}
- {case: a lone mark may be a comment, files: {.claude/skills/ship/SKILL.md: "---\nname: ship\ndescription: Counts the # of tags\n---\nTag it."}, expect: [description-cut .claude/skills/ship/SKILL.md:3 advisory]}
- case: real comments, and marks that start none
  files:
    .claude/skills/a/SKILL.md: "---\ndescription: Ships it. # Keep this short\n---\nA"
    .claude/skills/b/SKILL.md: "---\ndescription: Ships it #TODO say more\n---\nB"
    .claude/skills/c/SKILL.md: "---\ndescription: Ships it  # the model sees this\n---\nC"
    .claude/skills/d/SKILL.md: "---\ndescription: 'Closes #12'\n---\nD"
    .claude/skills/e/SKILL.md: "---\ndescription: >\n  Closes #12\n---\nE"
    .claude/skills/f/SKILL.md: "---\ndescription: Builds C# code\n---\nFor #12"
  expect: []
- {case: an agent that lists no description loses none, agents: [cline], files: {.claude/skills/ship/SKILL.md: "---\nname: ship\ndescription: Use for issue #12.\n---\nTag it."}, expect: []}
- {case: one finding for a budget, agents: [copilot-cli], crowd: 20, files: {}, expect: ["crowded-out .claude/skills error ~ 20 skills, Copilot CLI lists 7 by name alone: 7,000 characters of description are lost to its budget of 15,000 characters"]}
- {case: that one person's skills share, agents: [copilot-cli], crowd: 20, files: {~/.copilot/skills/ship/SKILL.md: $SKILL}, expect: ["crowded-out .claude/skills advisory ~ 1 from outside"]}
- {case: a team's budget counts rules, options: budget = 200, crowd: 2, files: {}, expect: []}
- {case: and items if asked, options: "budget = 200\ncount-items = true", crowd: 2, files: {}, expect: ["over-budget rulescope.toml:2 error ~ list skills and other items"]}

# Namesakes
- {case: a skill hides a command, files: {.claude/skills/ship/SKILL.md: $SKILL, .claude/commands/ship.md: Sail away.}, expect: [namesake .claude/commands/ship.md error ~ .claude/skills/ship/SKILL.md]}
- {case: two subagents, files: {.claude/agents/a.md: $SKILL, .claude/agents/b.md: $SKILL}, expect: []}
- {case: one's own skill, files: {.claude/skills/ship/SKILL.md: $SKILL, ~/.claude/skills/ship/SKILL.md: $OTHER}, expect: ["namesake .claude/skills/ship/SKILL.md:2 advisory"]}
- {case: a version for each agent, agents: [claude, codex, copilot-cli], files: {.claude/skills/ship/SKILL.md: $SKILL, .agents/skills/ship/SKILL.md: $OTHER}, expect: []}

# Only some agents
- case: one finding for a folder
  agents: [claude, codex, gemini]
  crowd: 2
  files: {GEMINI.md: ->AGENTS.md}
  expect: ["unshared-skills .claude/skills error ~ Codex and Gemini CLI never get 2 skills"]
  fix: Make .agents/skills a symlink to this folder
- {case: with no agents named, agents: null, files: {.agents/skills/ship/SKILL.md: $SKILL}, expect: ["unshared-skills .agents/skills advisory ~ Claude Code never gets 1 skill"]}
- {case: a link, agents: [claude, codex], files: {.claude/skills/ship/SKILL.md: $SKILL, .agents/skills: ->../.claude/skills}, expect: []}
- {case: a folder that a script fills, agents: [claude, codex], files: {.agents/skills/ship/SKILL.md: $SKILL, .gitignore: .claude/skills/}, expect: []}
- {case: what a package ships, agents: [claude, codex], files: {lib/__init__.py: "", lib/.agents/skills/ship/SKILL.md: $SKILL}, expect: []}
- {case: commands have no remedy, agents: [claude, codex], files: {.claude/commands/go.md: Go., .claude/agents/ship.md: $SKILL}, expect: []}

# Generated files, and the options
- case: it points at the source
  files: {.rulesync/skills/ship/SKILL.md: $SKILL, .claude/skills/ship/SKILL.md: "---\ndescription: $WORDS\n---\nTag it."}
  expect: ["description-cut .claude/skills/ship/SKILL.md:2 error ~ change .rulesync/skills/ship/SKILL.md"]
- {case: a severity, options: "[severity]\nundiscovered = 'advisory'", files: {.claude/skills/ship.md: $SKILL}, expect: [undiscovered .claude/skills/ship.md advisory]}
- {case: an excluded path, options: "exclude = ['.claude/']", files: {.claude/skills/ship.md: $SKILL}, expect: []}

# pi and Cline
- {case: a flat skill is sound for pi, agents: [pi], files: {.pi/skills/ship.md: $SKILL, .pi/skills/README.md: About., .pi/skills/ops/tag/SKILL.md: "---\ndescription: Tag.\n---\n"}, expect: []}
- {case: but not in the folder that agents share, agents: [pi], files: {.agents/skills/ship.md: $SKILL}, expect: [undiscovered .agents/skills/ship.md error]}
- {case: Cline lists no description by design, agents: [cline], files: {.clinerules/skills/ship/SKILL.md: $SKILL, .clinerules/skills/ship/notes.md: Some notes here.}, expect: []}
- {case: a subagent of plain YAML, agents: [cline], files: {.cline/agents/a.yml: "name: a\ndescription: A\n"}, expect: [dropped-item .cline/agents/a.yml error]}
