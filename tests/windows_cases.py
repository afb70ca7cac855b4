"""Rewrites an agent's case, which is of Linux, as it would be on Windows. What is to be sent stays the same."""

import json
import re

import pytest

from tests.support import ROOT

_DRIVE = ROOT[:2]
_PATH = re.compile(r"(?<![\w/.*~])/(?:srv|home|work-space)\b[^\s\"']*")
# How an agent or git writes a path in each kind of file. A rule's text is the same on every system.
_SPELLINGS = {
    r"/projects\.json$": lambda path: path.lower().replace("/", "\\\\"),
    r"\.toml$|/acknowledgments/|/trust\.json$": lambda path: path.replace("/", "\\\\"),
    r"\.jsonc?$|(^|/)\.git(/|$)": str,
}
# The cases that have no counterpart there, by agent and id.
LINUX_ONLY = {
    ("claude", "excludes-through-link"): "whether it resolves a link in a pattern that has a drive is not known",
    ("claude", "later-file-cut"): "it counts the tokens of a sentence that holds a Linux path",
}


def for_windows(agent, case):
    if reason := LINUX_ONLY.get((agent, case.get("id"))):
        pytest.skip(reason)
    if any(re.search(r'[\\:*?"<>|]|[ .](/|$)', name.replace("../", "")) for name in case["files"]):
        pytest.skip("it has a name that Windows does not allow")
    # Claude Code names a project's folder after its whole path.
    case = json.loads(json.dumps(case).replace("/projects/-", f"/projects/{_DRIVE[0]}--"))
    if "env" in case:
        # Python gives the name of every variable in capitals there.
        case["env"] |= {name.upper(): value for name, value in case["env"].items()}
    moved = ((key, case[key].items()) for key in ("files", "home") if key in case)
    return case | {key: {name: _with_drives(name, text) for name, text in files} for key, files in moved}


def _with_drives(name, text):
    spell = next((spell for pattern, spell in _SPELLINGS.items() if re.search(pattern, name)), None)
    return _PATH.sub(lambda found: spell(_DRIVE + found[0]), text) if spell else text


def has_linux_folders(case):
    """Whether it uses a folder that is elsewhere on other systems."""
    return bool(re.search(r"/etc/|\.config/Code|RULESCOPE_SYSTEM_ROOT", json.dumps(case)))
