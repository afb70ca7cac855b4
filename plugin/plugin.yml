# The source of the plugin's manifests and hooks.json. After a change, run `python -m scripts.plugin`.
name: rulescope
description: Keeps guidance in AGENTS.md, where every coding agent finds it, and says when a write stops it from arriving.
author: Rulescope
license: MIT
keywords: [agents-md, claude-md, rules, hooks]
suite:
  group: record
  activations: [agent]
# `prefilter` is the argument of hooks/prefilter.sh.
hooks:
  - { event: PreToolUse, matcher: Write|Edit, prefilter: write }
  - { event: PostToolUse, matcher: Write|Edit, prefilter: write }
  - { event: PostToolUse, matcher: Read, prefilter: read }
