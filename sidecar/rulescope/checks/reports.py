"""Findings for programs: JSON, SARIF 2.1.0 and GitHub's workflow commands."""

import json
import os
import re
from collections.abc import Sequence
from typing import Any

from rulescope import __version__
from rulescope.checks import codes
from rulescope.checks.finding import Finding
from rulescope.core import paths

_LEVELS = {"error": "error", "advisory": "warning"}


def as_json(finding: Finding, directory: str) -> dict[str, Any]:
    return {
        "code": finding.code,
        "severity": finding.severity,
        "path": paths.relative(finding.path, directory),
        "line": finding.line,
        "message": finding.message,
        "repair": finding.advice,
        "agents": list(finding.agents),
        "tokens": finding.tokens or None,
        "style": finding.is_style,
        "source": finding.source and paths.relative(finding.source, directory),
    }


def as_sarif(findings: Sequence[Finding], root: str) -> dict[str, Any]:
    """Paths are from the repository's root, which is where code scanning looks for them."""
    from pathlib import Path

    used = list(dict.fromkeys(finding.code for finding in findings))
    run = {
        "tool": {"driver": {"name": "Rulescope", "version": __version__, "rules": list(map(_rule, used))}},
        "originalUriBaseIds": {"%SRCROOT%": {"uri": Path(root).as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, used.index(finding.code), root) for finding in findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def as_annotation(finding: Finding, root: str) -> str:
    def data(value: str) -> str:
        # The runner also obeys an older form of command, which may stand anywhere in a line.
        return value.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A").replace("##[", "## [")

    name = paths.relative(finding.path, root)
    place = f"{name}:{finding.line}" if finding.line else name
    properties = {"file": name, "line": finding.line}
    if finding.columns:
        properties |= {"col": finding.columns[0] + 1, "endColumn": finding.columns[1]}
    properties["title"] = f"Rulescope {finding.code}"
    written = ",".join(
        f"{key}={data(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
        if value not in (None, ".")
    )
    # GitHub puts only ten annotations of a kind on the files. The rest are read in the log, which omits the properties.
    message = f"{place}: {finding.message}\n{finding.advice}"
    return f"::{_LEVELS[finding.severity]} {written}::{data(message)}"


def _rule(code: str) -> dict[str, Any]:
    """GitHub requires all three texts."""
    meaning, group = codes.MEANINGS[code], codes.group_of(code)
    advice = f'Each result ends with its repair. To turn this check off, add "{code}" to ignore in rulescope.toml.'
    return {
        "id": code,
        "shortDescription": {"text": meaning},
        "fullDescription": {"text": f"{meaning} It is one of Rulescope's {group} checks."},
        "help": {"text": f"{meaning} {advice}"},
        "properties": {"tags": [group]},
    }


def _result(finding: Finding, rule: int, root: str) -> dict[str, Any]:
    from hashlib import sha256
    from urllib.parse import quote

    name = paths.relative(finding.path, root)
    region = {"startLine": finding.line or 1}
    if finding.columns:
        region |= {"startColumn": finding.columns[0] + 1, "endColumn": finding.columns[1] + 1}
    # In SARIF's plain text, brackets make a link and braces a placeholder.
    said = re.sub(r"[\\\[\]]", r"\\\g<0>", f"{finding.message} {finding.advice}").replace("{", "{{").replace("}", "}}")
    subject = finding.subject.replace(root, "")
    return {
        "ruleId": finding.code,
        "ruleIndex": rule,
        "level": _LEVELS[finding.severity],
        "message": {"text": said},
        "locations": [
            {
                "physicalLocation": {
                    "artifactLocation": {"uri": quote(os.fsencode(name)), "uriBaseId": "%SRCROOT%"},
                    "region": region,
                }
            }
        ],
        "partialFingerprints": {"rulescope/v1": sha256(json.dumps([finding.code, name, subject]).encode()).hexdigest()},
        "properties": {"agents": list(finding.agents)},
    }
