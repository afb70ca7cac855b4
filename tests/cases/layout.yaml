# Each case is a git repository. Unless it says `bare`, it starts with a real AGENTS.md and a pointer; null removes one.
# `expect` lists "code path[:line]", with a `?` after an advisory's code. `says` must all be in the messages and repairs.
# `fix` gives every file that `check --fix` changes, and `offer` those that the first fix, which is not automatic, does.
# $LONG is a line of the real AGENTS.md, and $RUN three lines of prose.

# Which files are there
- {case: blank files are absent, files: {AGENTS.md: " \n", CLAUDE.md: "\uFEFF\n"}, expect: ["unguided? ."]}
- {case: a file in .claude is not the pair, bare: true, files: {.claude/CLAUDE.md: Be brief.}, expect: ["unguided? ."]}
- {case: a dangling ref with a link, files: {AGENTS.md: null, CLAUDE.md: "\n@./AGENTS.md\n[it](AGENTS.md)"}, expect: ["dangling-ref CLAUDE.md:2"], says: [Write AGENTS.md], fix: {}}
- {case: a dangling symlink, bare: true, links: {CLAUDE.md: AGENTS.md}, expect: [dangling-ref CLAUDE.md]}
- case: CLAUDE.md moves, byte for byte
  files: {AGENTS.md: null, CLAUDE.md: "\uFEFF# Orchard\r\nBe brief.\r\n"}
  expect: [no-agents CLAUDE.md]
  says: [subfolder, symlink]
  fix: {AGENTS.md: "\uFEFF# Orchard\r\nBe brief.\r\n", CLAUDE.md: "@AGENTS.md\r\n"}
- case: CLAUDE.md moves into a blank AGENTS.md
  files: {AGENTS.md: "\n", CLAUDE.md: "Be brief.\n"}
  expect: [no-agents CLAUDE.md]
  fix: {AGENTS.md: "Be brief.\n", CLAUDE.md: "@AGENTS.md\n"}
- case: what stands under a ref may be for Claude alone
  files: {AGENTS.md: null, CLAUDE.md: "@AGENTS.md\n\n# Hooks\n"}
  expect: [no-agents CLAUDE.md]
  offer: {AGENTS.md: "# Hooks\n", CLAUDE.md: "@AGENTS.md\n"}
- {case: nothing is written through a link, bare: true, files: {notes.txt: Be brief.}, links: {CLAUDE.md: notes.txt}, expect: [no-agents CLAUDE.md], fix: {}}
- {case: the pointer is the user's choice, files: {CLAUDE.md: null}, expect: ["no-claude? AGENTS.md"], says: [subfolder, symlink], offer: {CLAUDE.md: "@AGENTS.md\n"}}
- {case: a local file turns direct reading off, files: {CLAUDE.md: null, CLAUDE.local.md: Mine.}, expect: ["no-claude? AGENTS.md"], says: [CLAUDE.local.md stops]}
- {case: a pointer in .claude serves, files: {CLAUDE.md: null, .claude/CLAUDE.md: "@../AGENTS.md\n"}, expect: []}

# The ref, as Claude Code finds it
- {case: a ref in a sentence, files: {CLAUDE.md: "# Notes\n\nSee @AGENTS.md.\n"}, expect: []}
- {case: a ref after a BOM, files: {CLAUDE.md: "\uFEFF@AGENTS.md\r\n"}, expect: []}
- {case: a ref by way of another file, files: {CLAUDE.md: "@notes/all.md\n", notes/all.md: "@../AGENTS.md\n"}, expect: []}
- {case: AGENTS.md as a symlink is no stub, bare: true, files: {CLAUDE.md: "$LONG$RUN"}, links: {AGENTS.md: CLAUDE.md}, expect: []}
- {case: no ref in backticks, files: {CLAUDE.md: "Hello.\nSee `@AGENTS.md`.\n"}, expect: ["no-ref CLAUDE.md:2"], fix: {CLAUDE.md: "@AGENTS.md\n\nHello.\nSee `@AGENTS.md`.\n"}}
- {case: no ref in a tilde fence, files: {CLAUDE.md: "~~~\n@AGENTS.md\n~~~\n"}, expect: ["no-ref CLAUDE.md:2"]}
- {case: no ref in a comment, files: {CLAUDE.md: "Hello.\n\n<!--\nAGENTS.md\n-->\n"}, expect: ["no-ref CLAUDE.md:4"]}
- {case: no ref to another file, files: {CLAUDE.md: "@AGENTS.md.bak\n@../AGENTS.md\n"}, expect: ["no-ref CLAUDE.md:1"]}
- case: the ref goes below a BOM and a header
  files: {CLAUDE.md: "\uFEFF---\r\nname: x\r\n---\r\nUse /press.\r\n"}
  expect: ["no-ref CLAUDE.md:1"]
  fix: {CLAUDE.md: "\uFEFF---\r\nname: x\r\n---\r\n@AGENTS.md\r\n\r\nUse /press.\r\n"}
- {case: Latin-1 is kept, files: {CLAUDE.md: "Caf\uDCE9.\n"}, expect: ["no-ref CLAUDE.md:1"], fix: {CLAUDE.md: "@AGENTS.md\n\nCaf\uDCE9.\n"}}
- {case: UTF-16 is named and left alone, files: {CLAUDE.md: "\uDCFF\uDCFE@\0A\0"}, expect: ["no-ref CLAUDE.md:1"], says: [UTF-16], fix: {}}

# Inversion
- case: a stub is flipped
  files: {AGENTS.md: "# Agents\n\nRead CLAUDE.md.\n", CLAUDE.md: "# Orchard\r\n\r\nBe brief.\r\n"}
  expect: ["inverted AGENTS.md:3"]
  fix: {AGENTS.md: "# Orchard\n\nBe brief.\n", CLAUDE.md: "@AGENTS.md\r\n"}
- case: an import is replaced by what it brought
  files: {AGENTS.md: "$RUN\n@CLAUDE.md\n\n$LONG", CLAUDE.md: "@AGENTS.md\n\nBe brief."}
  expect: ["inverted AGENTS.md:5"]
  fix: {AGENTS.md: "$RUN\nBe brief.\n\n$LONG", CLAUDE.md: "@AGENTS.md\n"}
- {case: an import of the pointer is dropped, files: {AGENTS.md: "@CLAUDE.md\n\n$LONG"}, expect: ["inverted AGENTS.md:1"], fix: {AGENTS.md: $LONG}}
- case: a stub that says more is left to a person
  files: {AGENTS.md: "See CLAUDE.md.\n\nKeep this file short.\n", CLAUDE.md: $RUN}
  expect: ["inverted AGENTS.md:1"]
  offer: {AGENTS.md: "$RUN\nKeep this file short.\n", CLAUDE.md: "@AGENTS.md\n"}
- case: a signpost's line may hold guidance too
  files: {AGENTS.md: "Read CLAUDE.md and never push to main.\n", CLAUDE.md: $RUN}
  expect: ["inverted AGENTS.md:1"]
  offer: {AGENTS.md: "Read CLAUDE.md and never push to main.\n\n$RUN", CLAUDE.md: "@AGENTS.md\n"}
- {case: a stub in another language, files: {AGENTS.md: "Siehe CLAUDE.md\n", CLAUDE.md: $RUN}, expect: ["inverted AGENTS.md:1"]}
- {case: two stubs, files: {AGENTS.md: "See [it](CLAUDE.md).\n"}, expect: ["inverted AGENTS.md:1"], fix: {}}
- {case: a stub of nothing, files: {AGENTS.md: "@CLAUDE.md\n", CLAUDE.md: null}, expect: ["no-claude? AGENTS.md", "inverted AGENTS.md:1"]}
- {case: a short list is guidance, files: {AGENTS.md: "- Be brief.\n- See CLAUDE.md.\n", CLAUDE.md: $RUN}, expect: ["no-ref CLAUDE.md:1"]}
- {case: an aside is no signpost, files: {AGENTS.md: "Be brief.\nSee CLAUDE.md for Claude-specific notes.\n", CLAUDE.md: $RUN}, expect: ["no-ref CLAUDE.md:1"]}
- {case: another folder's CLAUDE.md, files: {AGENTS.md: "See web/CLAUDE.md.\n"}, expect: []}

# Duplication
- {case: headings of any level, files: {CLAUDE.md: "@AGENTS.md\n\n###  ORCHARD\nUse /press.\n"}, expect: ["duplicated? CLAUDE.md:3"], fix: {}}
- {case: a comment in a fence is no heading, files: {CLAUDE.md: "@AGENTS.md\n~~~\n```\n# Orchard\n~~~\n"}, expect: []}
- {case: 39 characters, files: {AGENTS.md: "Weigh each crate, and note it all down.", CLAUDE.md: "@AGENTS.md\nWeigh   each crate, and note it all down."}, expect: []}
- case: 40 characters, in any case and spacing
  files: {AGENTS.md: "Weigh every crate, and note it all down.", CLAUDE.md: "@AGENTS.md\n  WEIGH  every crate, and note it all down."}
  expect: ["duplicated CLAUDE.md:2"]
  fix: {CLAUDE.md: "@AGENTS.md\n"}
- case: a copied section goes whole, and the rest stays
  files:
    AGENTS.md: "# Orchard\n\n## Hooks\n\n$LONG\n## Build\n\n```\nmake\n```\n"
    CLAUDE.md: "@AGENTS.md\r\n\r\n## Build\r\n\r\n```\r\nmake\r\n```\r\n\r\n## Hooks\r\n\r\n$LONG- Use /press.\r\n"
  expect: ["duplicated CLAUDE.md:11"]
  fix: {CLAUDE.md: "@AGENTS.md\r\n\r\n## Hooks\r\n\r\n- Use /press.\r\n"}
- case: a line under another heading is left to a person
  files: {CLAUDE.md: "@AGENTS.md\n\n## Old crates only\n\n$LONG- Use /press.\n"}
  expect: ["duplicated CLAUDE.md:5"]
  offer: {CLAUDE.md: "@AGENTS.md\n\n## Old crates only\n\n- Use /press.\n"}
- case: a whole copy becomes the pointer
  files: {CLAUDE.md: "# Orchard\n\n$LONG"}
  expect: ["no-ref CLAUDE.md:1", "duplicated CLAUDE.md:3"]
  fix: {CLAUDE.md: "@AGENTS.md\n"}
- case: a code block is not cut into unasked
  files: {CLAUDE.md: "@AGENTS.md\n```\nfirst\n$LONG```\n"}
  expect: ["duplicated CLAUDE.md:4"]
  offer: {CLAUDE.md: "@AGENTS.md\n```\nfirst\n```\n"}

# Other tools' files
- case: each kind, in order, and only at the top
  files: {GEMINI.md: G, .windsurfrules: "", .github/copilot-instructions.md: C, .cursor/rules/a.mdc: A, .cursor/rules/b.mdc: B, .cursorrules: R, web/.cursorrules: W}
  expect: [foreign-config .cursorrules, foreign-config .cursor/rules, foreign-config .github/copilot-instructions.md, foreign-config .windsurfrules, foreign-config GEMINI.md]
- {case: a named agent's files, files: {rulescope.toml: 'agents = ["cursor"]', .cursorrules: R, GEMINI.md: G}, expect: [foreign-config GEMINI.md]}
- {case: pointers and links hold no guidance, files: {GEMINI.md: "@./AGENTS.md\n"}, links: {.cursorrules: AGENTS.md}, expect: []}

# Shadowing
- case: a pointer goes beside each
  files: {a/AGENTS.md: "A\r\n", a/b/AGENTS.md: B, c/AGENTS.md: C, c/CLAUDE.md: "@AGENTS.md", d/AGENTS.md: " "}
  expect: [shadowed a/AGENTS.md, shadowed a/b/AGENTS.md]
  fix: {a/CLAUDE.md: "@AGENTS.md\r\n", a/b/CLAUDE.md: "@AGENTS.md\n"}
- {case: the nearest file is named in place of no-claude, dir: a/b, files: {a/.claude/CLAUDE.md: A, a/b/AGENTS.md: B}, expect: [shadowed AGENTS.md], says: [../.claude/CLAUDE.md above]}
- {case: a local file shadows, files: {CLAUDE.md: null, a/CLAUDE.local.md: A, a/b/AGENTS.md: B, c/AGENTS.md: C}, expect: ["no-claude? AGENTS.md", shadowed a/b/AGENTS.md]}
- {case: comments shadow nothing, files: {CLAUDE.md: null, a/CLAUDE.md: "<!-- later -->\n", a/b/AGENTS.md: B}, expect: ["no-claude? AGENTS.md"]}
- {case: an imported file is read, files: {CLAUDE.md: "@AGENTS.md\n@a/AGENTS.md\n", a/AGENTS.md: A}, expect: []}
- {case: shadowing stops at the git root, dir: a, repositories: [a], files: {a/AGENTS.md: A}, expect: ["no-claude? AGENTS.md"]}
- {case: an ignored file is not ours, files: {.gitignore: vendor, vendor/AGENTS.md: V}, expect: []}

# Topic rules. `rules` gives each one's `paths:` value, or null for none.
- case: the index
  rules: {always.md: null, everything.md: '"**"', a.md: "[src/*.ts, docs/**]", b/ts.md: "[src/*.ts, docs/**]", c.md: "[docs/**, src/*.ts]", dead.md: "[gone/**]", up.md: "[../x]", note.txt: "[src/**]"}
  files: {src/a.ts: ""}
  expect: ["bad-glob .claude/rules/up.md:2", "unlisted-rule .claude/rules/a.md:2", "unlisted-rule .claude/rules/b/ts.md:2", "unlisted-rule .claude/rules/c.md:2"]
  index: |
    Every file in `.claude/rules/` without `paths:` frontmatter applies to all work here; read them.

    These load only for matching files:

    | Applies to | Rule |
    | --- | --- |
    | `docs/**`, `src/*.ts` | c.md |
    | `src/*.ts`, `docs/**` | a.md, b/ts.md |
- {case: no rules and no index, expect: [], index: ""}
- {case: retired rules have no index, rules: {dead.md: "[gone/**]"}, expect: [], index: ""}
- {case: AGENTS.md comes first, files: {AGENTS.md: null, a.py: ""}, rules: {a.md: '"*.py"', up.md: "[../x]"}, expect: ["dangling-ref CLAUDE.md:1"]}
- case: paths are read as Claude Code reads them
  files: {src/deep/a.tsx: "", .claude/rules/bom.md: "\uFEFF---\r\npaths:\r\n  - src/ # all of it\r\n---\r\nB"}
  rules: {scalar.md: src/**, braces.md: '["src/**/*.{ts,tsx}"]', depth.md: '"*.tsx"', none.md: "[]", dot.md: "[./src/**]", range.md: '["[z-a]"]'}
  expect: ["unlisted-rule .claude/rules/bom.md:3", "unlisted-rule .claude/rules/braces.md:2", "unlisted-rule .claude/rules/depth.md:2", "unlisted-rule .claude/rules/scalar.md:2"]
- {case: ignored files keep a rule alive, files: {.gitignore: dist, dist/x/a.js: "", AGENTS.md: "a.md, b.md"}, rules: {a.md: "[dist/**]", b.md: '"*.js"'}, expect: []}
- {case: git's own files do not, files: {AGENTS.md: "Hello.\nSee a.md."}, rules: {a.md: "[HEAD]"}, expect: ["dead-rule-listed .claude/rules/a.md:2"], says: [line 2]}
- case: whole names, and no other folder's
  files: {a.py: "", AGENTS.md: "openapi.md, docs/api.md, api.mdc, [b](.claude/rules/b.md), `c.md`, x/d.md."}
  rules: {api.md: &python '"*.py"', b.md: *python, x/c.md: *python, x/d.md: *python, y/d.md: *python}
  expect: ["unlisted-rule .claude/rules/api.md:2", "unlisted-rule .claude/rules/y/d.md:2"]
- case: awkward names stay text, and do not name each other
  files: {a.py: "", guide/t.md: "", README.md: R, AGENTS.md: "See README.md.\n"}
  rules: {"@a|<b>.md": *python, "café 50%.md": *python, old/s.md: "[gone/**]", s.md: "[guide/t.md, t.md]", t.md: "[gone/**]", README.md: null}
  expect: ["unlisted-rule .claude/rules/@a|<b>.md:2", "unlisted-rule .claude/rules/café 50%.md:2", "unlisted-rule .claude/rules/s.md:2"]
- {case: half of the always-on rules, files: {AGENTS.md: a.md}, rules: {a.md: null, b.md: null}, expect: []}
- {case: more than half, files: {AGENTS.md: "Hello.\na.md b.md"}, rules: {a.md: null, b.md: null, c.md: null}, expect: ["toc-bloat? AGENTS.md:2"], says: [2 of 3]}
- case: bad globs
  files: {a: ""}
  rules: {abs.md: "[a, /etc/**]", many.md: '"{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}"', fine.md: '"{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}"', vast.md: '"{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d}"'}
  expect: ["bad-glob .claude/rules/abs.md:2", "bad-glob .claude/rules/many.md:2", "bad-glob .claude/rules/vast.md:2"]
  says: ['"/etc/**" in .claude/rules/abs.md is absolute', more than 64]
- {case: linked folders are not entered, files: {a.py: "", common/a.md: "---\npaths: a.py\n---\nA"}, rules: {b.md: null}, links: {.claude/rules/loop: ., .claude/rules/common: ../../common}, expect: []}
- case: a nested folder has its own anchor and index
  files:
    AGENTS.md: a.md
    web/AGENTS.md: dead.md
    web/CLAUDE.md: "@AGENTS.md"
    web/src/a.ts: ""
    web/.claude/rules/a.md: "---\npaths: src/*.ts\n---\nA"
    web/.claude/rules/dead.md: "---\npaths: web/src/*.ts\n---\nD"
  expect: ["unlisted-rule web/.claude/rules/a.md:2", "dead-rule-listed web/.claude/rules/dead.md:2"]
  says: [rulescope index web]

# Copies
- {case: the wider tier keeps it, files: {CLAUDE.md: "@AGENTS.md\n\n$RUN", README.md: $RUN}, expect: ["restated? CLAUDE.md:3"], says: [share 3 lines, Keep the text in README.md]}
- {case: one tier leaves the choice, files: {README.md: $RUN, a/CONTRIBUTING.md: $RUN}, expect: ["restated? README.md:1"], says: [one of README.md and a/CONTRIBUTING.md]}
- {case: skills and rules are compared, files: {a/SKILL.md: $RUN, .claude/rules/a.md: $RUN, notes.md: $RUN}, expect: ["restated? a/SKILL.md:1"]}
- {case: markup does not break a run, files: {README.md: "one\n\n# Title\n---\n~~~\nTWO\n~~~\nthree\uDCE9", docs/a.md: "\uFEFFone\r\ntwo\r\nthree\uDCE9"}, expect: ["restated? README.md:1"]}
- {case: two lines are no run, files: {README.md: "one\ntwo\nthree", docs/a.md: "one\ntwo\nfour\nthree"}, expect: []}
- {case: headers are not content, files: {a/SKILL.md: "---\n$RUN---\nA", b/SKILL.md: "---\n$RUN---\nB"}, expect: []}
- {case: a template, files: {README.md: $RUN, a/README.md: $RUN, docs/a.md: $RUN}, expect: []}
- {case: the site's own structure, files: {docs/a.md: $RUN, docs/b/c.md: $RUN}, expect: []}
- {case: a symlink is no copy, files: {README.md: $RUN}, links: {docs/index.md: ../README.md}, expect: []}
- {case: ignored and generated files, files: {README.md: $RUN, docs/a.md: $RUN, a/README.md: $RUN, .gitignore: a/, .gitattributes: "docs/** text linguist-generated=true\n"}, expect: []}
- {case: a nearer attribute wins, files: {README.md: $RUN, docs/a.md: $RUN, .gitattributes: "a.md linguist-generated", docs/.gitattributes: "* -linguist-generated"}, expect: ["restated? README.md:1"]}

# Links
- case: each narrower target, once
  files:
    docs/a.md: "Hello.\n[a](../README.md#top) [b](../README.md)\n\n![c](<../src/a b.png>)\n\n[d](../my%20notes.md?x 'Title')\n\n[e]: ../CLAUDE.md\n"
    notes/b.md: "[a](../.claude/commands/a.md) [b](../x/SKILL.md) [c](../GEMINI.md) [d](../.claude/rules/a.md)"
    README.md: ""
    src/a b.png: ""
    my notes.md: ""
    .claude/commands/a.md: ""
    x/SKILL.md: ""
    GEMINI.md: "@AGENTS.md"
  expect: ["narrowing-ref docs/a.md:2", "narrowing-ref docs/a.md:4", "narrowing-ref docs/a.md:6", "narrowing-ref docs/a.md:8", "narrowing-ref notes/b.md:1", "narrowing-ref notes/b.md:1"]
  says: [links to my notes.md, links to src/a b.png, Remove the link to GEMINI.md]
- case: what is no link, or leads to no narrower file
  files:
    docs/a.md: "`[a](../README.md)`\n\n~~~\n[b](../README.md)\n[b]: ../README.md\n~~~\n\n<!-- [c](../README.md) -->\n\n[d](https://example.invalid/README.md) [e](#x) [f](/README.md) [g](../../up.md) [h](b.md) [i](../install/)"
    CLAUDE.md: "@AGENTS.md\n[a](AGENTS.md) [b](.claude/settings.json)"
    README.md: "[a](docs/a.md) [b](AGENTS.md)"
    web/docs/a.md: "[a](../../README.md)"
  expect: []
- {case: a link that is no inversion, files: {AGENTS.md: "$LONG- Hooks are listed [here](CLAUDE.md).\n"}, expect: ["narrowing-ref AGENTS.md:2"]}
- {case: a CLAUDE.md that points at itself cannot be flipped, files: {AGENTS.md: "[a](CLAUDE.md)\n", CLAUDE.md: "[a](CLAUDE.md)\n"}, expect: ["inverted AGENTS.md:1"], fix: {}}
- case: an accent is the same in either form
  files: {a.py: "", AGENTS.md: "See caf\u00E9.md for what the people of the caf\u00E9 want.", CLAUDE.md: "@AGENTS.md\nSee cafe\u0301.md for what the people of the cafe\u0301 want."}
  rules: {"cafe\u0301.md": *python}
  expect: ["duplicated CLAUDE.md:2"]
