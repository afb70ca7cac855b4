# The rows and reasons behind what tests/recordings shows of Claude Code's items. The servers were read from the real
# agent's own list of them, since a mock model never sees one that does not start.
scenarios:
  - id: why each item is listed or not
    files:
      .claude/skills/a/SKILL.md: "---\ndescription: A.\n---\n"
      .claude/skills/called/SKILL.md: "---\ndisable-model-invocation: true\n---\n"
      .claude/skills/scoped/SKILL.md: "---\npaths: '*.py'\n---\n"
      .claude/skills/matched/SKILL.md: "---\npaths: '*.ts'\n---\n"
      .claude/skills/off/SKILL.md: Text.
      .claude/skills/init/SKILL.md: Mine.
      .claude/commands/a.md: Text.
      .claude/agents/nameless.md: "---\ndescription: A.\n---\n"
      .claude/output-styles/terse.md: Be brief.
      .claude/settings.json: '{"skillOverrides": {"off": "off"}}'
      .agents/skills/b/SKILL.md: "---\nname: b\ndescription: B.\n---\n"
      api/.claude/agents/b.md: "---\nname: b\ndescription: B.\n---\n"
    steps: [[read, a.ts]]
    items:
      .claude/skills/a/SKILL.md: launch start full
      .claude/skills/called/SKILL.md: waiting awaits-call
      .claude/skills/scoped/SKILL.md: waiting awaits-paths
      .claude/skills/matched/SKILL.md: touch matched full
      .claude/skills/off/SKILL.md: skipped setting
      built in#init: skipped hidden
      .claude/commands/a.md: skipped hidden
      .claude/agents/nameless.md: skipped header
      .claude/output-styles/terse.md: waiting awaits-call
      .agents/skills/b/SKILL.md: skipped other-agent
      api/.claude/agents/b.md: skipped elsewhere

  - id: an older model has a budget that the built-in skills nearly fill
    files:
      .claude/settings.json: '{"model": "claude-sonnet-4-5", "skillListingBudgetFraction": 0.005}'
      .claude/skills/a/SKILL.md: "---\ndescription: A.\n---\n"
    items:
      .claude/skills/a/SKILL.md: launch budget name
      built in#loop: launch built-in full

  - id: a mention brings a nested skill and a shell command does not
    files: {a/.claude/skills/a/SKILL.md: A., a/x.py: x, b/.claude/skills/b/SKILL.md: B., b/x.py: x}
    steps: [[say, "See @a/x.py"], [shell, b/x.py]]
    items:
      a/.claude/skills/a/SKILL.md: touch nested full
      b/.claude/skills/b/SKILL.md: waiting awaits-folder

  - id: settings that replace or extend the system prompt
    files:
      .claude/settings.json: '{"agent": "lead", "language": "German", "outputStyle": "explanatory"}'
      .claude/agents/lead.md: "---\nname: lead\ndescription: Leads.\n---\nLead."
    items:
      .claude/settings.json#language: launch configured
      .claude/agents/lead.md: launch configured
      built in#Explanatory: launch configured

  - id: servers
    files:
      .mcp.json: >-
        {"mcpServers": {"new": {"url": "x"}, "known": {"url": "x"}, "refused": {"url": "x"}, "own": {"url": "x"},
        "both": {"url": "x"}, "bare": {}}}
      .claude/settings.json: '{"enabledMcpjsonServers": ["known", "both"], "disabledMcpjsonServers": ["refused"]}'
      ~/.claude.json: >-
        {"mcpServers": {"both": {"url": "x"}}, "projects": {"/work-space/repo": {"mcpServers": {"own": {"url": "x"}}}}}
    items:
      .mcp.json#new: launch configured?
      .mcp.json#known: launch configured
      .mcp.json#refused: skipped setting
      .mcp.json#bare: skipped setting
      .mcp.json#own: skipped hidden
      ~/.claude.json#both: skipped hidden
    notes: [[settings-key, .mcp.json, 1, drops the MCP server bare]]

  - id: Explore starts with no rules, and gets those of a folder
    subagent: Explore
    files: {CLAUDE.md: "<root> @docs/a.md", docs/a.md: <a>, ~/.claude/CLAUDE.md: <user>, api/CLAUDE.md: <api>}
    steps: [[read, api/a.py]]
    sent: ["", api]
    all_rows:
      api/CLAUDE.md: touch nested
      CLAUDE.md: skipped subagent
      docs/a.md: skipped subagent
      ~/.claude/CLAUDE.md: skipped subagent
    items:
      built in#Plan: skipped subagent
  - id: a subagent gets no output style
    subagent: reviewer
    files:
      .claude/agents/reviewer.md: "---\nname: reviewer\ndescription: Reviews.\ntools: Read\n---\nYou review."
      .claude/output-styles/terse.md: Be brief.
    items:
      .claude/output-styles/terse.md: skipped subagent
