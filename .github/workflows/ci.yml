name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          # The tests run the released commit.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run
      - uses: actions/upload-artifact@v6
        if: failure()
        with:
          name: test-results
          path: test-results/
          if-no-files-found: ignore

  # The linters and the browser tests give the same on any system, so the others run only the Python tests.
  python:
    name: python (${{ matrix.runner }})
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-26, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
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
      # PowerShell would drop the `--`.
      - run: npm run test:python -- --numprocesses=auto -rfEs
        shell: bash

  # A .vsix carries its own Python, which cannot be frozen for another platform, so each has a runner of its own.
  package:
    name: package (${{ matrix.target }})
    strategy:
      fail-fast: false
      matrix:
        include:
          # The program needs a C library as new as the one that it was built with, hence the older Debian.
          - { target: linux-x64, runner: ubuntu-24.04, image: "python:3.11-bullseye" }
          - { target: linux-arm64, runner: ubuntu-24.04-arm, image: "python:3.11-bullseye" }
          - { target: darwin-x64, runner: macos-26-intel }
          - { target: darwin-arm64, runner: macos-26 }
          - { target: win32-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.image }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - uses: actions/setup-python@v6
        if: ${{ !matrix.image }}
        with:
          python-version: "3.11"
      - run: npm run package
      - name: Run the frozen program
        run: cd .cache/sidecar/*/rulescope && ./rulescope compare --root "$GITHUB_WORKSPACE"
      - uses: actions/upload-artifact@v6
        with:
          name: rulescope-${{ matrix.target }}
          path: dist/*-${{ matrix.target }}.vsix
          if-no-files-found: error
