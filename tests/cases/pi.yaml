# Recordings prove what is sent. These hold the reasons, and what is read from pi's code.
scenarios:
  - id: each file that is passed over has its cause
    cwd: pkg
    files:
      AGENTS.md: <root>
      CLAUDE.md: <claude>
      .pi/APPEND_SYSTEM.md: <above>
      pkg/AGENTS.override.md: ""
      pkg/AGENTS.md: <pkg>
      pkg/.pi/APPEND_SYSTEM.md: <added>
      pkg/sub/AGENTS.md: <below>
      ~/.pi/agent/APPEND_SYSTEM.md: <mine>
    steps: [[read, sub/a.py]]
    sent: [addendum added root, ""]
    all_rows:
      pkg/.pi/APPEND_SYSTEM.md: launch start
      AGENTS.md: launch start
      CLAUDE.md: skipped hidden
      .pi/APPEND_SYSTEM.md: skipped elsewhere
      pkg/AGENTS.override.md: skipped empty
      pkg/AGENTS.md: skipped hidden
      pkg/sub/AGENTS.md: skipped elsewhere
      ~/.pi/agent/APPEND_SYSTEM.md: skipped hidden
  - id: a folder that is not trusted loses its .pi and its skills
    files:
      ~/.pi/agent/settings.json: '{"defaultProjectTrust": "never"}'
      AGENTS.md: <root>
      .pi/APPEND_SYSTEM.md: <added>
      .pi/SYSTEM.md: Mine.
      .pi/prompts/a.md: A.
      .agents/skills/b/SKILL.md: "---\ndescription: B\n---\n"
    sent: [root]
    rows: {.pi/APPEND_SYSTEM.md: skipped setting}
    items: {.pi/SYSTEM.md: skipped setting, .pi/prompts/a.md: skipped setting, .agents/skills/b/SKILL.md: skipped setting}
  - id: each skill that is not listed has its cause
    files:
      .pi/settings.json: '{"skills": ["!off"]}'
      .pi/skills/off/SKILL.md: "---\ndescription: A\n---\n"
      .pi/skills/bare/SKILL.md: Steps.
      .pi/skills/notes.md: Notes.
      .pi/skills/README.md: About.
      .pi/skills/low/skill.md: "---\ndescription: A\n---\n"
      .pi/skills/.gitignore: old
      .pi/skills/old/SKILL.md: "---\ndescription: A\n---\n"
      .agents/skills/SKILL.md: "---\ndescription: A\n---\n"
      .agents/skills/under/SKILL.md: "---\ndescription: A\n---\n"
      .claude/skills/other/SKILL.md: "---\ndescription: A\n---\n"
    items:
      .pi/skills/off/SKILL.md: skipped setting
      .pi/skills/bare/SKILL.md: skipped header
      .pi/skills/notes.md: skipped header
      .pi/skills/README.md: null
      .pi/skills/low/skill.md: skipped misnamed
      .pi/skills/old/SKILL.md: skipped setting
      .agents/skills/SKILL.md: launch start full
      .agents/skills/under/SKILL.md: skipped hidden
      .claude/skills/other/SKILL.md: skipped other-agent
  - id: prompt templates wait, and the project's wins
    files:
      .pi/prompts/pr.md: Open one.
      .pi/prompts/git/commit.md: Commit.
      .pi/prompts/bad.md: "---\nargument-hint: [a] [b]\n---\nGo."
      ~/.pi/agent/commands/pr.md: Mine.
      ~/.pi/agent/commands/own.md: Mine.
    items:
      .pi/prompts/pr.md: waiting awaits-call
      .pi/prompts/git/commit.md: skipped too-deep
      .pi/prompts/bad.md: skipped header
      ~/.pi/agent/commands/pr.md: skipped hidden
      ~/.pi/agent/commands/own.md: waiting awaits-call
  - id: a project replaces a server or switches it off
    files:
      ~/.pi/agent/mcp.json: '{"mcpServers": {"a": {"command": "x"}, "b": {"command": "x"}, "c d": {"command": "x"}}}'
      .pi/mcp.json: '{"mcpServers": {"a": {"url": "http://example.invalid"}, "b": {"enabled": false}, "e": {}}}'
    items:
      ~/.pi/agent/mcp.json#a: skipped hidden
      .pi/mcp.json#a: launch configured
      ~/.pi/agent/mcp.json#b: skipped setting
      ~/.pi/agent/mcp.json#c d: skipped setting
      .pi/mcp.json#e: skipped setting
    notes: [[settings-key, mcp.json, 1, drops the MCP server e]]
  - id: no server starts without its extension
    files:
      .pi/settings.json: '{"extensions": ["-builtin:mcp"]}'
      .pi/mcp.json: '{"mcpServers": {"a": {"command": "x"}}}'
    items: {.pi/mcp.json#a: skipped setting}
  - id: settings that do nothing, and a package that is not there, are noted
    files:
      .pi/settings.json: "{\"default_tools\": [],\n\"defaultProjectTrust\": \"always\",\n\"packages\": [\"https://me:secret@example.invalid/a/b.git\"]}"
    notes:
      - [settings-key, settings.json, 1, The key is defaultTools]
      - [settings-key, settings.json, 2, only in your own file]
      - [not-read, settings.json, null, pi installs example.invalid/a/b when]
  - id: a local package with nothing that it can load stops pi
    files:
      .pi/settings.json: '{"packages": ["./flat", "./code", {"source": "./filtered"}]}'
      .pi/flat/release/SKILL.md: "---\ndescription: Cuts a release.\n---\n"
      .pi/code/index.ts: ""
      .pi/filtered/README.md: ""
    notes: [[settings, settings.json, null, .pi/flat has no skills or prompts folder]]
