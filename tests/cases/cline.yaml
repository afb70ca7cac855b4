# Recordings prove what is sent. These hold the reasons, and what is read from Cline's code.
scenarios:
  - id: each file that is passed over has its cause, in doubt where the extension differs
    files:
      AGENTS.md: <root>
      .cursorrules: <cursor>
      pkg/AGENTS.md: <pkg>
      .clinerules/scoped.md: "---\npaths: [src/**]\n---\n<scoped>"
      .clinerules/star.md: "---\npaths: *.py\n---\n<star>"
      .clinerules/off.md: "---\nenabled: false\n---\n<off>"
      .clinerules/blank.md: "---\nname: a\n---\n"
      .clinerules/same.md: <project>
      .clinerules/plain: <plain>
      .clinerules/team/deep.md: <deep>
      .cline/rules/a.mdc: <mdc>
      .clinerules/workflows/pr.md: <workflow>
      .clinerules/hooks/TaskStart: "#!/bin/sh"
      .clinerules/skills/a/SKILL.md: <skill>
      ~/Documents/Cline/Rules/Same.md: <mine>
    steps: [[read, pkg/a.py]]
    sent: [mine scoped root, ""]
    all_rows:
      ~/Documents/Cline/Rules/Same.md: launch user
      .clinerules/scoped.md: launch start
      AGENTS.md: launch start
      .cursorrules: skipped other-agent?
      pkg/AGENTS.md: skipped elsewhere
      .clinerules/star.md: skipped header
      .clinerules/off.md: skipped setting
      .clinerules/blank.md: skipped empty
      .clinerules/same.md: skipped hidden
      .clinerules/plain: skipped misnamed?
      .clinerules/team/deep.md: skipped too-deep?
      .cline/rules/a.mdc: skipped misnamed
  - id: the rules above the start folder are lost, and the skills are not
    cwd: pkg
    files:
      .git/HEAD: ""
      .clinerules: <root>
      .agents/skills/a/SKILL.md: A.
      pkg/.cline/skills/b/SKILL.md: B.
    sent: [""]
    all_rows: {.clinerules: skipped elsewhere}
    items: {.agents/skills/a/SKILL.md: launch start name, pkg/.cline/skills/b/SKILL.md: skipped elsewhere}
  - id: a workflow gives way to a later one and to a skill
    files:
      .clinerules/workflows/pr.md: Open one.
      .cline/workflows/pr.txt: Open another.
      .clinerules/workflows/ship.md: Ship.
      .cline/skills/ship/SKILL.md: Ship.
      ~/Documents/Cline/Workflows/off.md: "---\ndisabled: true\n---\nOff."
    items:
      .clinerules/workflows/pr.md: skipped hidden
      .cline/workflows/pr.txt: waiting awaits-call
      .clinerules/workflows/ship.md: skipped hidden
      ~/Documents/Cline/Workflows/off.md: skipped setting
  - id: each subagent that is dropped has its cause
    files:
      .cline/agents/a.md: "---\nname: a\ndescription: A\n---\nHelp."
      .cline/agents/b.yml: "name: b\ndescription: B\n"
      .cline/agents/c.yml: "---\nname: c\n---\nHelp."
      .cline/agents/d.yml: "---\nname: d\ndescription: D\n---\n"
      e.yml: "---\nname: e\ndescription: E\n---\nHelp."
    symlinks: {.cline/agents/e.yml: ../../e.yml}
    items:
      .cline/agents/a.md: skipped misnamed
      .cline/agents/b.yml: skipped header
      .cline/agents/c.yml: skipped header
      .cline/agents/d.yml: skipped empty
      .cline/agents/e.yml: skipped not-followed
  - id: servers come from the file that a variable names
    env: {CLINE_MCP_SETTINGS_PATH: servers.json}
    files:
      servers.json: '{"mcpServers": {"a": {"command": "x"}, "b": {"url": "http://example.invalid", "disabled": true}}}'
    items: {servers.json#a: launch configured, servers.json#b: skipped setting}
  - id: one bad server loses them all
    files:
      ~/.cline/data/settings/cline_mcp_settings.json: '{"mcpServers": {"a": {"command": "x"}, "b": {}}}'
    items:
      ~/.cline/data/settings/cline_mcp_settings.json#a: skipped setting
