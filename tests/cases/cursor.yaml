scenarios:
  - id: the four kinds of rule
    files:
      .cursor/rules/always.mdc: "---\nalwaysApply: true\nglobs: x/**\n---\nA"
      .cursor/rules/sub/go.mdc: "---\nglobs: **/*.go\n---\nG"
      .cursor/rules/py.mdc: "---\nglobs: **/*.py\n---\nP"
      .cursor/rules/ask.mdc: "---\ndescription: When asked\n---\nD"
      .cursor/rules/manual.mdc: "---\nalwaysApply: false\n---\nM"
      .cursor/rules/named.mdc: "---\nalwaysApply: false\n---\nN"
    steps: [[read, a/b.go], [read, c.go], [say, "use @named."]]
    all_rows:
      .cursor/rules/always.mdc: launch start
      .cursor/rules/sub/go.mdc: touch matched
      .cursor/rules/named.mdc: touch mention
      .cursor/rules/ask.mdc: offered awaits-model
      .cursor/rules/py.mdc: waiting awaits-paths
      .cursor/rules/manual.mdc: waiting awaits-mention
    ends: [A, G, "", N]
  - id: a link to AGENTS.md is sent once
    files: {AGENTS.md: "# Guide\n\n- Run the whole test suite before you push anything.\n"}
    symlinks: {CLAUDE.md: AGENTS.md}
    text: "# Guide\n\n- Run the whole test suite before you push anything."
    all_rows: {AGENTS.md: launch start, CLAUDE.md: skipped same-file}
  - id: documents add up, and nested ones come with their folder
    files:
      {AGENTS.md: A, CLAUDE.md: C, .cursorrules: R, a/AGENTS.md: "A\n", a/CLAUDE.local.md: D, a/.cursorrules: E, .claude/CLAUDE.md: F}
    steps: [[read, a/x]]
    all_rows:
      .cursorrules: launch start
      CLAUDE.md: launch start
      AGENTS.md: launch start
      a/CLAUDE.local.md: touch nested
      a/AGENTS.md: skipped duplicate
      a/.cursorrules: skipped elsewhere
      .claude/CLAUDE.md: waiting awaits-folder
  - id: each file that is left out has its cause
    files:
      .gitignore: "gen/\nAGENTS.md\nold\n"
      .cursorignore: "secret\n"
      gen/CLAUDE.md: G
      dist/CLAUDE.md: D
      secret/CLAUDE.md: S
      .cursor/rules/old/a.mdc: "---\nalwaysApply: true\n---\nO"
      .cursor/rules/bare.mdc: B
      .cursor/rules/zero.mdc: "---\nalwaysApply: true\n---\nA text with a \0 in it."
      .cursor/rules/RULE.md: O
      .claude/rules/c.md: C
    steps: [[read, gen/x], [read, dist/x], [read, secret/x]]
    rows:
      gen/CLAUDE.md: skipped setting
      dist/CLAUDE.md: skipped elsewhere
      secret/CLAUDE.md: skipped setting
      .cursor/rules/old/a.mdc: skipped setting
      .cursor/rules/bare.mdc: skipped header
      .cursor/rules/zero.mdc: skipped binary
      .cursor/rules/RULE.md: skipped misnamed
      .claude/rules/c.md: skipped other-agent
  - id: what the editor or the servers decide is not certain
    files:
      ../AGENTS.md: P
      ../common.md: L
      CLAUDE.md: P
      .cursorrules: "Caf\udce9"
      .cursor/rules/flow.mdc: "---\nglobs: [\"**/*.go\"]\n---\nF"
      .cursor/rules/bare.mdc: "---\nglobs: *.go\n---\nB"
      .cursor/rules/described.mdc: "---\ndescription: D\nglobs: x/**\n---\nD"
      .cursor/rules/cloud.mdc: "---\nalwaysApply: true\nmetadata:\n  environments: cloud\n---\nC"
      .cursor/rules/slash.mdc: "---\nglobs: a/\n---\nA"
      .cursor/rules/route.mdc: "---\nglobs: app/[id]/**\n---\nA"
      .cursor/rules/case.mdc: "---\nglobs: A/**\n---\nA"
      .cursor/rules/other.mdc: "---\nglobs: DOCS/**\n---\nA"
      .cursor/rules/refers.mdc: "---\nalwaysApply: true\n---\nFollow @a/x.go."
      a/.cursor/rules/always.mdc: "---\nalwaysApply: true\n---\nN"
      a/.cursor/rules/go.mdc: "---\nglobs: **/*.go\n---\nN"
      a/x.go: ""
    symlinks: {AGENTS.md: ../common.md}
    steps: [[read, a/x.go]]
    all_rows:
      .cursorrules: launch encoding
      .cursor/rules/cloud.mdc: launch start?
      .cursor/rules/refers.mdc: launch start?
      a/.cursor/rules/always.mdc: touch nested
      a/.cursor/rules/go.mdc: touch matched?
      ../AGENTS.md: skipped elsewhere?
      AGENTS.md: skipped not-followed?
      CLAUDE.md: skipped duplicate?
      .cursor/rules/flow.mdc: waiting awaits-paths?
      .cursor/rules/bare.mdc: waiting awaits-paths?
      .cursor/rules/described.mdc: waiting awaits-paths?
      .cursor/rules/slash.mdc: waiting awaits-paths?
      .cursor/rules/route.mdc: waiting awaits-paths?
      .cursor/rules/case.mdc: waiting awaits-paths?
      .cursor/rules/other.mdc: waiting awaits-paths
  - id: a byte-order mark and CRLF
    files: {.cursor/rules/a.mdc: "\uFEFF---\r\nglobs: src/**\r\nalwaysApply: false\r\n---\r\nA\r\nB\r\n"}
    steps: [[read, src/a]]
    all_rows: {.cursor/rules/a.mdc: touch matched}
    ends: ["", "A\nB"]
  - id: two names for one rule are two rules
    files: {.cursor/rules/a.mdc: "---\nglobs: src/**\n---\n<a>"}
    symlinks: {.cursor/rules/b.mdc: a.mdc}
    steps: [[read, src/a], [read, src/b]]
    sent: ["", a a, ""]
  - id: a nested rule can be named once its folder is entered
    files: {a/.cursor/rules/n.mdc: "---\nalwaysApply: false\n---\nN"}
    steps: [[read, a/x], [say, "@n"]]
    all_rows: {a/.cursor/rules/n.mdc: "touch mention?"}
    ends: ["", "", N]
