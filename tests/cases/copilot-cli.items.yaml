# Recordings prove what is listed. These hold the reasons, and the servers, which `copilot mcp list` confirmed.
scenarios:
  - id: each dropped item has its cause
    files:
      .github/skills/a/SKILL.md: "---\ndescription: A\n---\n"
      .claude/commands/a.md: A.
      .github/skills/colon/SKILL.md: "---\ndescription: Use when: editing\n---\n"
      .github/skills/hint/SKILL.md: "---\ndescription: H\nargument-hint: [file]\n---\n"
      .github/skills/flat.md: "---\ndescription: F\n---\n"
      .github/skills/late/SKILL.md: "---\ndescription: L\n---\n"
      .claude/commands/team/deep.md: D.
      .github/agents/mute.md: "---\nname: mute\n---\n"
      api/.github/skills/n/SKILL.md: "---\ndescription: N\n---\n"
    symlinks: {.github/skills/loop: loop, .claude/skills/a: ../../.github/skills/a}
    env: {SKILL_CHAR_BUDGET: "100"}
    items:
      .github/skills/a/SKILL.md: launch start full
      .claude/skills/a/SKILL.md: skipped same-file
      .claude/commands/a.md: skipped hidden
      .github/skills/colon/SKILL.md: skipped header
      .github/skills/hint/SKILL.md: skipped header
      .github/skills/flat.md: skipped flat
      .github/skills/late/SKILL.md: launch budget name
      .github/skills/loop: skipped link-loop
      .claude/commands/team/deep.md: skipped too-deep
      .github/agents/mute.md: skipped header
      api/.github/skills/n/SKILL.md: skipped elsewhere
  - id: a project's servers wait for trust
    files: &servers
      .mcp.json: '{"mcpServers": {"db": {"command": "x"}, "off": {"url": "x"}, "bad": {}}}'
      .github/mcp.json: '{"web": {"command": "x"}}'
      .github/copilot/settings.json: '{"disabledMcpServers": ["off"]}'
      ~/.copilot/mcp-config.json: '{"mcpServers": {"db": {"command": "x"}}}'
    items:
      .mcp.json#db: waiting awaits-approval
      .mcp.json#bad: skipped setting
      .github/mcp.json#web: skipped hidden
      ~/.copilot/mcp-config.json#db: launch configured
    notes: &unusable [[settings-key, .mcp.json, 1, drops the MCP server bad]]
  - id: a trusted project's servers come before the user's
    files: *servers
    env: {COPILOT_ALLOW_ALL: "true"}
    items:
      .mcp.json#db: launch configured
      .mcp.json#off: skipped setting
      ~/.copilot/mcp-config.json#db: skipped hidden
    notes: *unusable
  - id: a subagent without the launch files still gets those that come with a read
    files:
      AGENTS.md: A
      ~/.copilot/copilot-instructions.md: U
      api/AGENTS.md: B
      .github/instructions/all.instructions.md: C
      .github/instructions/py.instructions.md: "---\napplyTo: '**/*.py'\n---\nP"
    subagent: explore
    steps: [[read, api/a.py]]
    rows:
      AGENTS.md: skipped subagent
      ~/.copilot/copilot-instructions.md: skipped subagent
      .github/instructions/all.instructions.md: skipped subagent
      .github/instructions/py.instructions.md: touch matched
      api/AGENTS.md: touch nested
