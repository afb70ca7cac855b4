name: Drift

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  replay:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # The jail holds /usr, and not the runner's folder of tools.
      - run: sudo install "$(command -v node)" /usr/bin/node
      - name: Replay the recordings on each agent's newest release
        shell: bash
        run: sudo env "PATH=$PATH" npm run --silent conformance -- --latest | tee "$RUNNER_TEMP/drift.txt"
      - name: Summarise
        if: always()
        run: |
          grep -vE '^  [^ ]+( [a-z_]+=.*)?$' "$RUNNER_TEMP/drift.txt" | cut -c 1-500 | sed 's/^/    /' >> "$GITHUB_STEP_SUMMARY"
