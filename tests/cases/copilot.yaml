scenarios:
  - id: the main files add up, in any letter case
    files:
      ~/.claude/CLAUDE.md: U
      .claude/CLAUDE.md: D
      .github/copilot-instructions.md: G
      agents.md: A
      CLAUDE.local.md: L
      CLAUDE.md: A
      api/AGENTS.md: N
      api/CLAUDE.md: M
    all_rows:
      ~/.claude/CLAUDE.md: launch user
      .claude/CLAUDE.md: launch start
      .github/copilot-instructions.md: launch start
      agents.md: launch start
      CLAUDE.local.md: launch start
      CLAUDE.md: launch start
      api/AGENTS.md: skipped setting
      api/CLAUDE.md: skipped elsewhere
  - id: a link to an included file is skipped
    files: {CLAUDE.md: C}
    symlinks: {AGENTS.md: CLAUDE.md}
    all_rows: {CLAUDE.md: launch start, AGENTS.md: skipped same-file}
  - id: instructions files are listed, and attached by pattern
    files:
      .github/instructions/all.instructions.md: "---\napplyTo: '**'\n---\nA"
      .github/instructions/ts.instructions.md: "---\napplyTo: **/*.ts # bare\napplyTo: x\n---\nT"
      .github/instructions/py.instructions.md: "---\napplyTo: '*.py'\n---\nP"
      .github/instructions/list.instructions.md: "---\napplyTo:\n  - '**/*.ts'\n---\nL"
      .github/instructions/open.instructions.md: "---\napplyTo: '**'\nNever closed"
      .github/instructions/notes.md: N
      .claude/rules/any.md: C
      .claude/rules/README.md: R
      .claude/rules/ts.md: "---\npaths:\n  - 'src/**'\n---\nS"
      ~/.copilot/instructions/u.instructions.md: U
    steps: [[read, a.py], [mention, src/a.ts], [write, a.py]]
    all_rows:
      .github/instructions/all.instructions.md: launch start
      .claude/rules/any.md: launch start
      .github/instructions/ts.instructions.md: touch matched
      .claude/rules/ts.md: touch matched
      .github/instructions/py.instructions.md: offered awaits-paths
      .github/instructions/list.instructions.md: offered awaits-model
      ~/.copilot/instructions/u.instructions.md: offered awaits-model
      .github/instructions/open.instructions.md: skipped empty
      .github/instructions/notes.md: skipped misnamed
      .claude/rules/README.md: skipped other-agent
    ends: ["</instructions>", "", "T\n\nS", ""]
  - id: switches in the workspace's settings
    files:
      .vscode/settings.json: >
        {"chat.useClaudeMdFile": false, "chat.useNestedAgentsMdFiles": true, "chat.includeApplyingInstructions": false,
         "github.copilot.chat.codeGeneration.useInstructionFiles": false}
      CLAUDE.md: C
      api/AGENTS.md: N
      .github/copilot-instructions.md: G
      .github/instructions/all.instructions.md: "---\napplyTo: '**'\n---\nA"
    all_rows:
      CLAUDE.md: skipped setting
      .github/copilot-instructions.md: skipped setting
      api/AGENTS.md: offered awaits-model
      .github/instructions/all.instructions.md: offered awaits-model
  - id: locations are added and turned off
    settings: {chat.instructionsFilesLocations: {.claude/rules: false, docs/ai: true, "pkg/*/ai/**": true}, chat.useAgentsMdFile: false}
    files:
      AGENTS.md: A
      .claude/rules/a.md: C
      docs/ai/d.instructions.md: "---\napplyTo: '**'\n---\nD"
      pkg/x/ai/e.instructions.md: "---\napplyTo: '**'\n---\nE"
      pkg/x/f.instructions.md: "---\napplyTo: '**'\n---\nF"
    all_rows:
      docs/ai/d.instructions.md: launch start
      pkg/x/ai/e.instructions.md: launch start
      AGENTS.md: skipped setting
      .claude/rules/a.md: skipped setting
  - id: links are followed when asked for, but not from AGENTS.md or code
    settings: {chat.includeReferencedInstructions: true}
    files:
      .github/copilot-instructions.md: "[a](../a.md) `[b](../b.md)` #file:../c.md"
      AGENTS.md: "[b](b.md)"
      a.md: A
      b.md: B
      c.md: C
    all_rows: {.github/copilot-instructions.md: launch start, a.md: launch import, c.md: launch import, AGENTS.md: launch start}
  - id: what only some builds honour is not certain
    files:
      .github/instructions/a.instructions.md: "---\napplyTo: '**'\nexcludeAgent: code-review\n---\nA"
      ~/.copilot/copilot-instructions.md: U
    all_rows:
      .github/instructions/a.instructions.md: launch start
      ~/.copilot/copilot-instructions.md: skipped other-agent?
