# A rule's patterns and imports can break when any file is moved or deleted, so these hooks look at the whole tree.
- id: rulescope
  name: rulescope check
  description: Finds agent instructions that are hidden, cut, sent twice or never matched.
  entry: rulescope check
  language: python
  pass_filenames: false
  always_run: true
- id: rulescope-fix
  name: rulescope check --fix
  description: Makes the proven repairs to agent instructions, and reports what is left.
  entry: rulescope check --fix
  language: python
  pass_filenames: false
  always_run: true
- id: rulescope-sync
  name: rulescope sync --check
  description: Fails if a sync would change a file, or if a generated copy has been edited.
  entry: rulescope sync --check
  language: python
  pass_filenames: false
  always_run: true
