scenarios:
  - id: skills come at launch, with their folder, with a match, or when called
    files:
      .cursor/skills/group/a/SKILL.md: "---\nname: a\ndescription: A\n---\n"
      .codex/skills/bare/SKILL.md: "---\nname: bare\n---\n"
      .claude/skills/go/SKILL.md: "---\ndescription: G\npaths: ['**/*.go']\n---\n"
      .claude/skills/py/SKILL.md: "---\ndescription: P\npaths: '**/*.py'\n---\n"
      .agents/skills/call/SKILL.md: "---\ndescription: C\ndisable-model-invocation: true\n---\n"
      .agents/skills/.old/SKILL.md: "---\ndescription: O\n---\n"
      api/.cursor/skills/n/SKILL.md: "---\ndescription: N\n---\n"
      web/.agents/skills/w/SKILL.md: "---\ndescription: W\n---\n"
      api/.claude/skills/c/SKILL.md: "---\ndescription: C\n---\n"
    steps: [[read, api/x.go]]
    items:
      .cursor/skills/group/a/SKILL.md: launch start full
      .codex/skills/bare/SKILL.md: skipped header
      .claude/skills/go/SKILL.md: touch matched full
      .claude/skills/py/SKILL.md: waiting awaits-paths
      .agents/skills/call/SKILL.md: waiting awaits-call
      .agents/skills/.old/SKILL.md: skipped misnamed
      api/.cursor/skills/n/SKILL.md: touch nested full
      web/.agents/skills/w/SKILL.md: waiting awaits-folder
      api/.claude/skills/c/SKILL.md: touch nested full
  - id: a faulty item or a namesake is dropped, and what is not known says so
    files:
      .cursor/skills/a/SKILL.md: "---\ndescription: Use when: editing\n---\n"
      .cursor/skills/b/SKILL.md: "---\ndescription: One\n---\n"
      .claude/skills/b/SKILL.md: "---\ndescription: Two\n---\n"
      ~/.cursor/skills/b/SKILL.md: "---\ndescription: Three\n---\n"
      ~/.cursor/agents/mine.md: "---\ndescription: M\n---\nHelp."
      .cursor/agents/r.md: "---\ndescription: R\n---\nReview."
      .claude/agents/r.md: "---\ndescription: R\n---\nReview."
      .cursor/commands/go.md: Go.
      .cursor/mcp.json: '{"mcpServers": {"db": {"command": "x"}}}'
    items:
      .cursor/skills/a/SKILL.md: skipped header
      .claude/skills/b/SKILL.md: skipped hidden
      ~/.cursor/skills/b/SKILL.md: launch user? full
      ~/.cursor/agents/mine.md: launch user? full
      .cursor/agents/r.md: launch start full
      .claude/agents/r.md: skipped hidden
      .cursor/commands/go.md: waiting awaits-call
      .cursor/mcp.json#db: launch configured?
  - id: what a subagent gets is not known
    files: {AGENTS.md: A}
    subagent: explore
    all_rows:
      AGENTS.md: launch start?
