"""Sets a header's meaning against what an agent reads: `double-header`, `scope-ignored` and `dead-glob`."""

import re
from collections.abc import Iterator

from rulescope.agents.base import Scope
from rulescope.analysis.reach import Reach
from rulescope.checks.delivery.common import cost, finding_for, in_rules_folder, listed
from rulescope.checks.delivery.names import is_meant_as_rule
from rulescope.checks.finding import Finding, Fix
from rulescope.core import paths, tokens
from rulescope.core.limits import LimitError
from rulescope.core.model import Reason
from rulescope.edits.edit import Edit
from rulescope.formats import bom, globs, intent, invisible, markdown
from rulescope.formats.item_headers import without_spaces_after_fences
from rulescope.workspace import search
from rulescope.workspace.file import File
from rulescope.workspace.ignored import in_submodule, is_ignored, submodules

_EFFECTS = {
    "folder": "it loads with any file in its folder",
    "mention": "it loads only when a message names it",
    "model": "it is never attached, only named to the model",
}


def headers(reach: Reach) -> Iterator[Finding]:
    # A header means the same from every start folder.
    if not reach.at_root:
        return
    for path, scope in reach.scopes.items():
        file = reach.snapshot.read(path)
        if isinstance(scope, Reason) and scope.code == "header":
            yield from _headerless(reach, file, scope)
        if not isinstance(scope, Scope) or not (found := intent.headers(file.text)):
            continue
        try:
            if len(found) > 1 and in_rules_folder(reach, path):
                yield _double(reach, file, *found)
            elif finding := _ignored(reach, file, scope, found[0]) or _dead(reach, file, scope, found[0]):
                yield finding
        except LimitError as error:
            message = f"Whether its patterns match any file is not known: {error}."
            repair = "Start patterns with a folder, or end them with an extension, and delete those that match nothing."
            yield finding_for(reach, "limit", path, message, repair, certain=False)


def _headerless(reach: Reach, file: File, why: Reason) -> Iterator[Finding]:
    """A rule that an agent drops because it finds no header. If none was meant, its scope is for its author to say."""
    if not intent.body(file.text).strip() or not is_meant_as_rule(reach, file.path):
        return
    dialect = reach.agent.dialect(reach.snapshot, file.path)
    header = next(iter(intent.headers(file.text)), None)
    meant = header.patterns(dialect.scope_key) if header and not header.always else ()
    if header and why.line != 1:
        yield _refused_header(reach, file, why, header, dialect.rescoped(file.text, meant) if meant else file.text)
        return
    is_scoped = bool(meant or (header and header.always))
    form = dialect.advice(meant)
    repair = f"Write {form}, in a header that opens on line 1 and is closed."
    title = f"Write {form}" if is_scoped else "Give it a header that makes it apply always"
    yield finding_for(
        reach,
        "scope-ignored",
        file.path,
        f"{reach.spec.name} never loads it. {why.text}",
        repair if is_scoped else "Give it a header, on line 1, that says when it applies.",
        line=header.inner.start if header else why.line,
        fixes=_rewriting(file, title, dialect.rescoped(file.text, meant), automatic=is_scoped),
        tokens=tokens.count(intent.body(file.text)),
    )


def _refused_header(reach: Reach, file: File, why: Reason, header: intent.Header, rescoped: str) -> Finding:
    """A rule that an agent drops for what its header holds. Most often that is a pattern without quotes."""
    form = reach.agent.dialect(reach.snapshot, file.path).advice(header.patterns())
    works = _scope_with(reach, file, rescoped) is not None
    by_hand = f"Correct `{why.key}`." if why.key else "Make its header valid YAML. Quote a value that holds `: `."
    return finding_for(
        reach,
        "scope-ignored",
        file.path,
        f"{reach.spec.name} never loads it. {why.text}",
        f"Write {form}." if works else invisible.header_repair(file.text) or by_hand,
        line=why.line or next((entry.lines.start + 1 for entry in header.entries if entry.key == why.key), None),
        # Once it loads, the agent may still ignore its scope, which is another and a smaller fault.
        subject="header",
        fixes=_rewriting(file, f"Write {form}", rescoped) if works else (),
        tokens=tokens.count(intent.body(file.text)),
    )


def _double(reach: Reach, file: File, first: intent.Header, second: intent.Header) -> Finding:
    choices = [("Keep only the second header", 0), ("Keep only the first header", 1)]
    # `--pick` takes the first choice, which must not delete the only scope that was written.
    if (first.patterns() or first.always) and not (second.patterns() or second.always):
        choices.reverse()
    return finding_for(
        reach,
        "double-header",
        file.path,
        f"It has two headers. {reach.spec.name} obeys only the first, and takes this one for the rule's text.",
        "Keep one header.",
        line=second.inner.start,
        fixes=tuple(
            fix
            for title, which in choices
            for fix in _rewriting(file, title, intent.without_header(file.text, which), automatic=False)
        ),
    )


def _ignored(reach: Reach, file: File, scope: Scope, header: intent.Header) -> Finding | None:
    dialect = reach.agent.dialect(reach.snapshot, file.path)
    native = dialect.scope_key
    meant = () if header.always else header.patterns(native)
    everywhere = header.always or intent.covers_everything(meant)
    if scope.mode in ("always", "folder"):
        if everywhere or not meant or (scope.mode == "folder" and not in_rules_folder(reach, file.path)):
            return None
    elif not (meant or (header.always and scope.mode != "paths")) or (
        scope.patterns == meant and scope.glob and not scope.doubts
    ):
        return None
    # The agent's own model says whether the native form would be read any differently.
    text = dialect.rescoped(file.text, meant)
    better = _scope_with(reach, file, text)
    works = better is not None and (better.mode == "paths" or (everywhere and better.mode in ("always", "folder")))
    if scope.mode == "paths" and (better is None or (better.patterns, better.doubts) == (scope.patterns, scope.doubts)):
        return None
    if not works and scope.patterns:
        # The patterns were read, so it is a setting or the agent's design that keeps the rule waiting.
        return None
    entries = (
        header.scope_entries(native) if meant else [e for e in header.entries if e.name in ("alwaysapply", "trigger")]
    )
    misplaced = header.inner.start > 1 or not header.is_closed or header.is_autocorrected
    bare = without_spaces_after_fences(file.text)
    unspaced = _scope_with(reach, file, bare) if works and bare != file.text else None
    is_spaced = unspaced is not None and unspaced.mode != scope.mode
    misplaced = misplaced or is_spaced
    key, name = entries[0].key, reach.spec.name
    # A dialect may say "always" with another key than that of its patterns.
    native = dialect.render(meant)[0].partition(":")[0]
    # A doubt that the repair would leave is not about this header's form.
    lasting = better.doubts if better and works else ()
    doubt = " ".join(each for each in scope.doubts if each not in lasting)
    if scope.mode == "paths" and set(scope.patterns) == set(meant):
        if not doubt:
            return None
        message = f"{name} may not read this form of `{key}`, and then never attaches the rule."
    elif scope.mode == "paths":
        message = f"{name} reads `{key}` as {listed(scope.patterns)}, where {listed(meant)} was meant."
    else:
        what = "this header" if misplaced else f"this form of `{key}`" if key == native and works else f"`{key}` here"
        effect = _EFFECTS.get(scope.mode) or f"it loads in every run, {cost(reach, scope.text)}"
        message = f"{name} does not read {what}, so {effect}."
        message = f"{name} may not read {what}, and then {effect}." if doubt else message
    form = dialect.advice(meant)
    unscoped = f"If it need not be in every run of {name}, make it a skill, or a page that AGENTS.md names."
    if works and header.is_autocorrected:
        repair = "Write each fence of the header as three hyphens, `---`. An editor has made dashes of them."
    elif is_spaced:
        repair = "Delete the spaces after `---`, which hide the header."
    elif works:
        repair = f"Write {form}, in a header that opens on line 1 and is closed." if misplaced else f"Write {form}."
    elif any("---" in line for line in markdown.lines(file.text)[header.inner.start : header.inner.stop]):
        repair = f"Take the three hyphens out of the header's text, since {name} may end the header there."
    elif not reach.spec.triggers:
        # An agent that sends everything at launch may have a version that does not, of which its doubt then tells.
        advice = f"Write {form}. {better.doubt}" if better and better.doubt and not scope.doubt else ""
        repair = advice or unscoped
    elif file.text.startswith(bom.BOM) and _scope_with(reach, file, file.without_bom) != scope:
        repair = "Save it as UTF-8 without a byte-order mark, which hides its header."
    elif unseen := invisible.header_repair(file.text):
        repair = unseen
    elif not in_rules_folder(reach, file.path):
        repair = unscoped
    else:
        repair = f"Correct the rest of the header, or move the rule to where {name} reads a scope."
    return finding_for(
        reach,
        "scope-ignored",
        file.path,
        f"{message} {doubt}".strip(),
        repair,
        certain=not scope.doubts,
        line=entries[0].lines.start + 1,
        fixes=_rewriting(file, f"Write {form}", text) if works else (),
        tokens=tokens.count(scope.text),
    )


def _empty_list(reach: Reach, file: File, scope: Scope, header: intent.Header) -> Finding | None:
    """An agent that takes `[]` for a pattern no longer goes by the description."""
    key = reach.agent.dialect(reach.snapshot, file.path).scope_key
    text = intent.rescoped(file.text, key, [f"{key}:"], always=False)
    if not (better := _scope_with(reach, file, text)) or better.mode != "model":
        return None
    return finding_for(
        reach,
        "scope-ignored",
        file.path,
        f"{reach.spec.name} takes {listed(scope.patterns)} for a pattern, so it may not offer the rule by description.",
        f"Leave `{key}` empty.",
        certain=False,
        line=next((entry.lines.start + 1 for entry in header.entries if entry.key == key), None),
    )


def _dead(reach: Reach, file: File, scope: Scope, header: intent.Header) -> Finding | None:
    if scope.mode != "paths" or reach.example(scope):
        return None
    if scope.patterns == ("[]",):
        return _empty_list(reach, file, scope, header)
    usual = [_usual(pattern) for pattern in scope.patterns]
    if any(_beyond_the_listing(reach, scope, pattern) for pattern in globs.expand_braces(usual)):
        return None
    # Where the dialect is in doubt, a rule is dead only if it is dead on the most generous reading.
    generous = [f"**/{pattern}{below}" for pattern in usual for below in ("", "/**")]
    if scope.doubts and _matches(reach, scope.base, globs.anchored(generous, ignore_case=True)):
        return None
    fixes: tuple[Fix, ...] = ()
    dialect = reach.agent.dialect(reach.snapshot, file.path)
    escaped = [re.sub(r"(?<![^/])\[([^/]*)\](?![^/])", r"\\[\1\\]", pattern) for pattern in usual]
    for patterns in (usual, escaped) if tuple(escaped) != scope.patterns else ():
        text = dialect.rescoped(file.text, patterns)
        if (
            not fixes
            and (better := _scope_with(reach, file, text))
            and better.glob
            and _matches(reach, better.base, better.glob)
        ):
            fixes = _rewriting(file, f"Write {listed(patterns)}", text)
    entries = header.scope_entries(dialect.scope_key)
    by_hand = invisible.header_repair(file.text) or "Correct the patterns, or delete the rule."
    where = "" if (base := reach.label(scope.base)) == "." else f" in {base}/"
    return finding_for(
        reach,
        "dead-glob",
        file.path,
        f"As {reach.spec.name} reads {listed(scope.patterns)}, no file{where} matches, so none brings the rule in.",
        f"{fixes[0].title}." if fixes else by_hand,
        certain=not scope.doubts,
        line=entries[0].lines.start + 1 if entries else None,
        fixes=fixes,
        tokens=tokens.count(scope.text),
    )


def _usual(pattern: str) -> str:
    """The pattern in the syntax that every dialect shares."""
    pattern = re.sub(r"\\(?![\[\](){}])", "/", pattern.strip("“”‘’"))
    pattern = re.sub(r"[+@]?\(([^()]*\|[^()]*)\)", lambda group: "{" + group[1].replace("|", ",") + "}", pattern)
    return re.sub(r"/$", "/**", re.sub(r"^\.?/", "", pattern))


def _matches(reach: Reach, base: str, glob: globs.Glob | None) -> bool:
    return any(search.matching(reach.snapshot, base, glob, shared=True))


def _beyond_the_listing(reach: Reach, scope: Scope, pattern: str) -> bool:
    """Whether the pattern aims at files that git does not list: ignored ones, a submodule's, or those behind a link."""
    snapshot = reach.snapshot
    sample = re.sub(r"\*+|\?|\[[^\]]*\]", "x", pattern.replace("**/", ""))
    path = paths.join(scope.base, sample)
    if pattern.startswith("!") or not paths.inside(path, scope.base) or path == scope.base:
        return False
    if is_ignored(snapshot, path) or in_submodule(snapshot, path) or snapshot.real(path) != path:
        return True
    # A repository inside this one is listed as one name, and a file may be ignored by a person's own settings.
    inner = [folder for folder in paths.between(scope.base, path)[1:] if snapshot.exists(paths.join(folder, ".git"))]
    return (snapshot.is_file(path) and scope.covers(path)) or any(
        scope.covers(paths.join(folder, name))
        for folder in (*inner, *submodules(snapshot, scope.base))
        if snapshot.names(folder)
        for name in snapshot.files(folder)
    )


def _scope_with(reach: Reach, file: File, text: str) -> Scope | None:
    scope = reach.scopes[file.path] if text == file.text else reach.scope_with(file.path, text)
    return scope if isinstance(scope, Scope) else None


def _rewriting(file: File, title: str, text: str, *, automatic: bool = True) -> tuple[Fix, ...]:
    """Text that did not decode cannot be written back, and a link is never written through."""
    if file.flaw or file.real != file.path:
        return ()
    return (Fix(title, (Edit("rewrite", file.path, text.encode()),), automatic),)
