"""Bounds on what one workspace can cost us, each far above what people write."""

# The largest rule file in a census of 3,408 was 185 KB.
FILE_BYTES = 4 * 1024 * 1024
# Some agents keep their history in a settings file, so those grow much larger than rules.
SETTINGS_BYTES = 64 * 1024 * 1024
# A header is a few keys; YAML past these sizes is an accident or a bomb.
HEADER_CHARACTERS = 64 * 1024
HEADER_DEPTH = 32
HEADER_ALIASES = 16
# Patterns that one rule may expand to: braces multiply.
BRACE_EXPANSIONS = 1000
PATTERN_CHARACTERS = 1024
# Each wildcard in one name multiplies the backtracking of a failed match.
PATTERN_WILDCARDS = 6
# Imports followed in one step of a run. An agent that repeats shared imports sends exponentially many.
IMPORTS = 2000
# Entries visited in one rules folder, and instruction files listed in one workspace.
RULE_FILES = 10_000
# Files listed outside git, where nothing says what is generated.
WALKED_FILES = 300_000
# Linux gives up on a path after this many links, and so do we.
LINK_HOPS = 40


class LimitError(Exception):
    """An input is past one of the limits. The message names the limit."""
