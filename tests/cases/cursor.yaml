- case: the four kinds of rule
  files:
    .cursor/rules/always.mdc: "---\nalwaysApply: true\nglobs: x/**\n---\nA"
    .cursor/rules/sub/go.mdc: "---\nglobs: **/*.go\n---\nG"
    .cursor/rules/py.mdc: "---\nglobs: **/*.py\n---\nP"
    .cursor/rules/ask.mdc: "---\ndescription: When asked\n---\nD"
    .cursor/rules/manual.mdc: "---\nalwaysApply: false\n---\nM"
    .cursor/rules/named.mdc: "---\nalwaysApply: false\n---\nN"
  steps: [read: a/b.go, read: c.go, say: "use @named."]
  expect:
    .cursor/rules/always.mdc: launch start
    .cursor/rules/sub/go.mdc: touch matched
    .cursor/rules/named.mdc: touch mention
    .cursor/rules/ask.mdc: offered awaits-model
    .cursor/rules/py.mdc: waiting awaits-paths
    .cursor/rules/manual.mdc: waiting awaits-mention
  ends: [A, G, "", N]
- case: documents add up, and nested ones come with their folder
  files: {AGENTS.md: A, CLAUDE.md: C, .cursorrules: R, a/AGENTS.md: B, a/CLAUDE.md: D, a/.cursorrules: E}
  steps: [read: a/x]
  expect:
    AGENTS.md: launch start
    CLAUDE.md: launch start
    .cursorrules: launch start
    a/AGENTS.md: touch nested
    a/CLAUDE.md: skipped elsewhere?
    a/.cursorrules: skipped elsewhere
- case: what is unconfirmed says so
  files:
    AGENTS.md: A
    CLAUDE.md: A
    .cursorrules: R
    .cursor/rules/quoted.mdc: "---\nglobs: \"**/*.go\"\n---\nQ"
    .cursor/rules/flow.mdc: "---\nglobs: [\"**/*.go\"]\n---\nF"
    .cursor/rules/bare.mdc: "---\nglobs: *.go\n---\nB"
    .cursor/rules/described.mdc: "---\ndescription: D\nglobs: x/**\n---\nD"
    .cursor/rules/old/RULE.md: O
    a/.cursor/rules/nested.mdc: "---\nalwaysApply: true\n---\nN"
    .claude/rules/c.md: C
  steps: [read: a/x.go]
  expect:
    AGENTS.md: launch start
    CLAUDE.md: launch start?
    .cursorrules: launch start?
    .cursor/rules/quoted.mdc: touch matched?
    a/.cursor/rules/nested.mdc: touch nested?
    .cursor/rules/flow.mdc: waiting awaits-mention?
    .cursor/rules/bare.mdc: waiting awaits-paths?
    .cursor/rules/described.mdc: waiting awaits-paths?
    .cursor/rules/old/RULE.md: skipped misnamed
    .claude/rules/c.md: skipped other-agent?
- case: a byte-order mark and CRLF
  files: {.cursor/rules/a.mdc: "\uFEFF---\r\nglobs: src/**\r\nalwaysApply: false\r\n---\r\nA\r\n"}
  steps: [read: src/a]
  expect: {.cursor/rules/a.mdc: "touch matched?"}
