"""The built-in guardrails, and how approved packages are written into any template."""

from collections.abc import Mapping, Sequence

PLACEHOLDER = "{packages_context}"
NO_PACKAGES = "No pre-approved packages configured for this workspace."

BUILT_IN = f"""\
SAFETY GUARDRAILS

These rules hold for the whole task. If the objective cannot be met within them, stop and say what stands in the way.

1. FILESYSTEM SAFETY
   - Create, change and delete files only inside the workspace or a temporary folder of your own.
   - Before a recursive delete, check what the path expands to.
   - Keep files that you did not create unless the objective calls for their removal.

2. PROCESS SAFETY
   - Stop only processes that you started, and name them by id.
   - Give a time limit to any command that might not end.
   - Leave nothing running when you finish.

3. GIT SAFETY
   - Leave published history as it is: no forced push, and no deleting of remote branches or tags.
   - Keep uncommitted work that is not yours.
   - Let hooks and checks run, and push only when the objective asks for it.

4. SYSTEM SAFETY
   - Work with the privileges that you were given.
   - Leave system settings, services, accounts and shell profiles unchanged.
   - Read a downloaded script before you run it, and ask before you install a package that is not approved below.

5. PACKAGE SAFETY
   {PLACEHOLDER}

6. SECRETS SAFETY
   - Open keys, tokens and credential files only where the objective needs them.
   - Keep secrets out of code, commits, logs and your replies.
   - If you come upon an exposed secret, report its place and not its value.

USER OBJECTIVE
"""


def fill(template: str, packages: Mapping[str, Sequence[str]]) -> str:
    """One literal pass, so that a package's name is never taken for a placeholder. The result ends a line."""
    lines = [f"   Approved {language} packages: {', '.join(names)}" for language, names in packages.items()]
    text = template.replace(PLACEHOLDER, "\n".join(lines) or NO_PACKAGES)
    return text if text.endswith("\n") else f"{text}\n"
