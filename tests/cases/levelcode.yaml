- case: nothing found
  files: {README.md: R}
  expect: {}
  ends: [""]
- case: the first name wins
  files: {AGENTS.md: A, CLAUDE.md: C, .cursorrules: R}
  expect: {AGENTS.md: launch start, CLAUDE.md: skipped hidden, .cursorrules: skipped hidden}
  ends: ["in this conversation:\n\n### AGENTS.md\nA"]
- case: blank and unreadable files let the next name through
  files: {AGENTS.md: "\uFEFF \n\u00A0", .cursorrules: R}
  links: {CLAUDE.md: gone.md}
  expect: {.cursorrules: launch start, AGENTS.md: skipped empty, CLAUDE.md: skipped broken-link}
- case: the trim is JavaScript's
  files: {AGENTS.md: "\uFEFF\u0085A\r\nB\u001C\n"}
  expect: {AGENTS.md: launch start}
  ends: ["### AGENTS.md\n\u0085A\r\nB\u001C"]
- case: imports, headers and comments are sent as written
  files: {CLAUDE.md: "---\na: b\n---\n<!-- c -->\n@x.md", x.md: X}
  expect: {CLAUDE.md: launch start}
  ends: ["### CLAUDE.md\n---\na: b\n---\n<!-- c -->\n@x.md"]
- case: nested files are never read
  files: {api/AGENTS.md: A, agents.md: L}
  steps: [read: api/a.py]
  expect: {api/AGENTS.md: skipped elsewhere, agents.md: skipped misnamed}
  ends: ["", ""]
