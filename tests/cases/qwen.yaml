# What no request shows: the reasons, and the notes. The recordings hold what Qwen Code sent.
scenarios:
  - id: each unsent file has its reason
    cwd: pkg
    files:
      .git/HEAD: ""
      QWEN.md: " \n"
      GEMINI.md: Text
      pkg/sub/AGENTS.md: Text
      pkg/.qwen/QWEN.local.md: Text
      pkg/.qwen/rules/a.md: Text
      .qwen/rules/a.mdc: Text
      .qwen/rules/bare.md: "---\npaths: a/**\n---\n<!-- Later. -->\n"
      .qwen/rules/py.md: "---\npaths: ['**/*.py']\n---\nText\n"
      .qwen/rules/odd.md: "---\npaths: ['!(a)/**']\n---\nText\n"
      docs/linked.md: Text
    symlinks: { .qwen/rules/linked.md: ../../docs/linked.md }
    all_rows:
      .qwen/rules/py.md: waiting awaits-paths
      .qwen/rules/odd.md: waiting awaits-paths?
      QWEN.md: skipped empty
      GEMINI.md: skipped other-agent
      pkg/sub/AGENTS.md: skipped elsewhere
      pkg/.qwen/QWEN.local.md: skipped elsewhere
      pkg/.qwen/rules/a.md: skipped elsewhere
      .qwen/rules/a.mdc: skipped misnamed
      .qwen/rules/bare.md: skipped empty
      .qwen/rules/linked.md: skipped not-followed

  - id: context.fileName takes the place of both usual names
    files: { QWEN.md: <q>, AGENTS.md: <a>, .qwen/settings.json: '{"context": {"fileName": "QWEN.md"}}' }
    sent: [q]
    rows: { AGENTS.md: skipped setting }

  - id: only a word that it changes, or that was meant as a file, gets a note
    files:
      QWEN.md: "Install @types/node, and ask @alice.\n@docs/gone.md\nLook in @docs\n@~/mine.md\n"
      docs/a.md: Text
    notes:
      - [not-followed, QWEN.md, 4, Qwen Code does not import from ~]
      - [broken-import, QWEN.md, 2, nothing is imported]
      - [false-import, QWEN.md, 3, error comment]

  - id: settings that it cannot read
    files: { QWEN.md: <q>, .qwen/settings.json: "{\n\"a\": 1,\n}", ~/.qwen/settings.json: "" }
    notes:
      - [settings, settings.json, null, does not start]
      - [settings, settings.json, 2, empties this file]

  - id: an old key counts only until the file has a version
    files: { A.md: <a>, QWEN.md: <q>, .qwen/settings.json: '{"$version": 4, "contextFileName": "A.md"}' }
    sent: [q]
    notes: [[settings-key, settings.json, 1, The key is now context.fileName]]

  - id: a scoped rule is spent after a compaction
    files: { .qwen/rules/a.md: "---\npaths: '*.py'\n---\n<a>" }
    steps: [[read, a.py], [compact], [read, b.py]]
    sent: ["", a, "", ""]
    rows: { .qwen/rules/a.md: skipped duplicate }

  - id: the reasons of items
    files:
      .qwen/skills/a/SKILL.md: &a "---\nname: a\ndescription: Use when: releasing\n---\nSteps.\n"
      .agents/skills/a/SKILL.md: *a
      api/.qwen/skills/a/SKILL.md: *a
      .qwen/skills/spaced/SKILL.md: "---\nname: My skill\ndescription: x\n---\n"
      .qwen/skills/text/SKILL.md: "---\nname: text\ndescription: x\npaths: src/**\n---\n"
      .qwen/skills/py/SKILL.md: "---\nname: py\ndescription: x\npaths: ['*.py']\n---\n"
      .qwen/commands/a.md: Do it.
      .qwen/commands/hint.md: "---\nargument-hint: [file]\n---\nDo it.\n"
      .qwen/agents/short.md: "---\nname: short\ndescription: x\n---\nHelp.\n"
      .qwen/output-styles/terse.md: Be terse.
      .mcp.json: '{"mcpServers": {"db": {"command": "x"}, "web": {"command": "x"}}}'
      ~/.qwen/settings.json: '{"mcpServers": {"own": {}, "db": {}}, "mcp": {"excluded": ["w*"]}}'
    items:
      .qwen/skills/a/SKILL.md: launch start full
      .agents/skills/a/SKILL.md: skipped hidden
      api/.qwen/skills/a/SKILL.md: skipped elsewhere
      .qwen/skills/spaced/SKILL.md: skipped header
      .qwen/skills/text/SKILL.md: skipped header
      .qwen/skills/py/SKILL.md: waiting awaits-paths
      .qwen/commands/a.md: waiting awaits-call
      .qwen/commands/hint.md: skipped header
      .qwen/agents/short.md: skipped empty
      .qwen/output-styles/terse.md: waiting awaits-call
      .mcp.json#db: waiting awaits-approval
      .mcp.json#web: skipped setting
      ~/.qwen/settings.json#own: launch configured
      ~/.qwen/settings.json#db: skipped hidden

  - id: what another program's subagent reads is not known
    subagent: claude-code
    files: { QWEN.md: <q> }
    sent: [""]
    all_rows: { QWEN.md: "skipped subagent?" }
