name: Rulescope
description: Checks what each coding agent receives, and keeps one pull-request comment up to date with what changes.
inputs:
  directory:
    description: The folder to check.
    default: "."
  base:
    description: The revision to compare with. By default, where the pull request leaves its base branch.
    default: ""
  only-new:
    description: Whether to report only the findings that the base did not have.
    default: "true"
  max-growth:
    description: The most that an agent's tokens may grow. By default, max-growth in rulescope.toml.
    default: ""
  sync:
    description: Whether to fail if `rulescope sync` would change a file.
    default: "false"
  comment:
    description: Whether to comment on the pull request. The job summary is written either way.
    default: "true"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false
    # Values reach the shell only as variables. With -I, Python imports nothing from the repository that is checked.
    - name: Install Rulescope and run it
      shell: bash
      env:
        RULESCOPE_PYTHON: ${{ steps.python.outputs.python-path }}
        RULESCOPE_DIRECTORY: ${{ inputs.directory }}
        RULESCOPE_BASE: ${{ inputs.base }}
        RULESCOPE_ONLY_NEW: ${{ inputs.only-new }}
        RULESCOPE_MAX_GROWTH: ${{ inputs.max-growth }}
        RULESCOPE_SYNC: ${{ inputs.sync }}
        RULESCOPE_COMMENT: ${{ inputs.comment }}
        RULESCOPE_TOKEN: ${{ github.token }}
      run: |
        "$RULESCOPE_PYTHON" -I -m venv "$RUNNER_TEMP/rulescope"
        python="$RUNNER_TEMP/rulescope/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$RUNNER_TEMP/rulescope/Scripts/python"; fi
        env -u RULESCOPE_TOKEN "$python" -I -m pip install --quiet --disable-pip-version-check \
          --constraint "$GITHUB_ACTION_PATH/requirements/lock.txt" "$GITHUB_ACTION_PATH"
        "$python" -I -X utf8 "$GITHUB_ACTION_PATH/scripts/action.py"
