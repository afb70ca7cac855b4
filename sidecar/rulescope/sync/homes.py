"""Moves the text that is for a whole folder into that folder's AGENTS.md."""

import os
import re
from collections.abc import Collection, Sequence
from itertools import combinations

from rulescope.checks.versions import near_lines
from rulescope.core import paths
from rulescope.core.tokens import joined
from rulescope.formats import guidance, intent, markdown, sync_marks
from rulescope.sync import probe, routes, texts
from rulescope.sync.draft import HOME, Act, Draft, Row, Setting, way
from rulescope.sync.guides import Guide
from rulescope.sync.survey import Survey

# The sentence with which an agent opens the file that it writes for itself.
_ADDRESS = re.compile(
    r"(?m)^(This file provides guidance to )[^,\n]{1,40}( when working with code in this repository\.)$"
)


def fill(draft: Draft, survey: Survey) -> list[Guide]:
    """Returns the guides for a whole folder that have to stay where they are."""
    by_folder: dict[str, list[Guide]] = {}
    for guide in survey.guides:
        if not guide.is_scoped and (guide.text.strip() or not guide.own):
            by_folder.setdefault(guide.place.owner, []).append(guide)
    return [guide for folder, own in by_folder.items() for guide in _fill(draft, survey, folder, own)]


def _fill(draft: Draft, survey: Survey, folder: str, guides: Sequence[Guide]) -> list[Guide]:
    setting, home = draft.setting, draft.setting.home(folder)
    present = next((guide for guide in guides if guide.is_home), None)
    others = [guide for guide in guides if not guide.is_home]
    closed = setting.obstacle(home) if others else ""
    moving, staying = [], []
    for guide in others:
        act = Act("move", guide.path)
        if why := survey.why_stays(guide) or closed or draft.ruled_out.get(act):
            staying.append(guide)
            if guide not in survey.rivals and guide.text.strip():
                draft.tell("kept", guide.path, f"It stays where it is, since {why}.")
        elif draft.may(act, home):
            moving.append(guide)
    here = {home, *(guide.real for guide in moving)}
    text = present.text if present else ""
    if moving:
        is_replaced = present in survey.twins and survey.twins[present] in moving
        parts = ["" if is_replaced else _without_pointers(draft, home, text, here - {home})]
        sources = [present] if present and parts[0].strip() else []
        for guide in sorted(moving, key=lambda guide: guide.is_rule):
            kept = survey.twins.get(guide)
            if not kept or kept.real not in here:
                parts.append(_section(draft, guide, home, here, is_first=not any(map(str.strip, parts))))
                sources += [guide] if parts[-1] else []
            draft.replaced.add(sync_marks.POINTER_ABOVE_SHARED)
            draft.files[guide.path], draft.moved[guide.path] = guide.own or None, paths.join(folder, HOME)
        text = texts.joined(*parts)
        if sources[1:]:
            _tell_of_joining(draft, home, sources)
    if not setting.obstacle(home) and present not in survey.rivals:
        text = _without_second_ways(draft, home, text, [guide for guide in staying if guide not in survey.rivals])
    if text.strip() or present:
        draft.files[home] = text
    if text.strip():
        want = guides[0].want
        draft.rows.append(Row(paths.join(folder, HOME), "file", want, (home,), survey.dispute(present)))
    return [guide for guide in staying if _says_something(draft, guide, here)]


def _tell_of_joining(draft: Draft, home: str, sources: Sequence[Guide]) -> None:
    """No comparison of words finds every contradiction, so a person has to look."""
    mains = (guide.text for guide in sources if not guide.is_rule)
    written = {line.strip().lower(): line.strip() for guide in sources for line in guide.body.splitlines()}
    pairs = [pair for both in combinations(mains, 2) for pair in near_lines(*both)]
    near = "".join(f"< {written.get(one, one)}\n> {written.get(other, other)}\n" for one, other in pairs)
    names = joined([draft.setting.label(guide.path) for guide in sources])
    hint = " These lines are nearly the same:" if near else ""
    only = "Text for one agent belongs in its own file, under <!-- rulescope:only -->."
    text = f"It now joins the texts of {names}, for every agent. {only} Read it for contradictions.{hint}"
    draft.tell("joined", home, text, near)


def _without_second_ways(draft: Draft, home: str, text: str, staying: Sequence[Guide]) -> str:
    """A rule that an agent reads by itself is only named, if that agent would also follow an import of it."""
    setting, lines = draft.setting, markdown.lines(text)
    rules = {guide.real: guide for guide in staying if guide.is_rule and guide.place.owner == setting.root}
    for each in texts.imports(setting, home, text) if rules else ():
        if each.is_alone and (rule := rules.get(each.target)) and _is_sent_twice(setting, home, rule):
            name = markdown.code_span(setting.label(rule.path))
            if draft.may(Act("mend", rule.path)):
                lines[each.line] = f"- Read {name} before any work, unless you already have its text.\n"
                why = "which gave an agent the text twice. It is now named in words"
                draft.tell("repaired", home, f"Repaired the import of {setting.label(rule.path)}, {why}.")
    return draft.respelled(text, "".join(lines))


def _is_sent_twice(setting: Setting, home: str, rule: Guide) -> bool:
    files = {home: f"@{way(home, rule.path)}\n"}
    header = routes.scope_lines(rule.place.name, "always", ())
    files[rule.path] = texts.with_header(header, f"{probe.TEXT}\n")
    return any(sum(each.copies for each in probe.arrivals(setting.snapshot, one, files)) > 1 for one in setting.targets)


def _says_something(draft: Draft, guide: Guide, here: Collection[str]) -> bool:
    return bool(_without_pointers(draft, guide.path, guide.body, here).strip())


def _without_pointers(draft: Draft, path: str, text: str, here: Collection[str]) -> str:
    """The text less the lines that only bring in, or send the reader to, a file whose text is now beside it."""
    names = {os.path.basename(each) for each in here}
    said = [line.written for line in guidance.lines(text)]
    if said and all(guidance.is_signpost(line, names) for line in said):
        return ""
    done = {each.line for each in texts.imports(draft.setting, path, text) if each.is_alone and each.target in here}
    lines = markdown.lines(text)
    if not done:
        return text
    # A blank line under the last of them would stand beside the one above the first.
    done |= {at + 1 for at in done if not "".join(lines[at + 1 : at + 2]).strip() and _follows_gap(lines, at, done)}
    return draft.respelled(text, "".join(line for at, line in enumerate(lines) if at not in done))


def _follows_gap(lines: Sequence[str], at: int, done: Collection[int]) -> bool:
    while at in done:
        at -= 1
    return at < 0 or not lines[at].strip()


def _section(draft: Draft, guide: Guide, home: str, here: Collection[str], *, is_first: bool) -> str:
    """A guide's text under a title of its own, so that it does not seem to belong to the section before it."""
    body = _without_pointers(draft, guide.path, guide.body, here).strip("\n")
    if not body.strip():
        return ""
    owner = guide.place.owner if guide.is_rule else ""
    body = draft.respelled(body, texts.moved(draft.setting, body, guide.path, home, owner))
    body = draft.respelled(body, _ADDRESS.sub(r"\1coding agents\2", body))
    first, _, rest = body.partition("\n")
    sections = sum(line.kind == "heading" and line.written.startswith("## ") for line in guidance.lines(body))
    if re.fullmatch(rf"# +{re.escape(os.path.basename(guide.path))} *", first) and not guide.is_rule:
        draft.replaced.add(first)
        title, body = f"# {HOME}" if is_first else _title(guide), rest
    elif first.startswith("# ") or (first.startswith("## ") and (sections == 1 or not guide.is_rule)):
        title, body = first, rest
    else:
        title = "" if is_first and not guide.is_rule else _title(guide)
    remarks = _remarks(guide, title)
    return texts.joined(title, remarks, body) if remarks or title != first else f"{first}\n{body}"


def _title(guide: Guide) -> str:
    name = re.sub(r"[-_/]+", " ", guide.name).lstrip("0123456789 ") if guide.is_rule else ""
    # A file's name has lost the capitals of "GitHub API", which its prose still has.
    prose = " ".join(line.written for line in guidance.lines(guide.body) if line.kind == "prose")
    words = re.findall(r"(?<![\w./`-])[^\W_]+(?![\w/`-]|\.\w)", prose)
    spelled = {word.lower(): word for word in words if word[1:] != word[1:].lower() and word.lower() not in words}
    name = " ".join(spelled.get(word, word) for word in name.split())
    return f"# {name[:1].upper()}{name[1:]}" if name else "# More instructions"


def _remarks(guide: Guide, title: str) -> str:
    """What a rule's header said besides when it applies. AGENTS.md has no header, and none of it may be lost."""
    if not guide.is_rule:
        return ""
    lines = markdown.lines(guide.text)
    entries = (entry for header in intent.headers(guide.text) for entry in header.entries)
    described = {lines[at].rstrip("\n") for entry in entries if entry.name == "description" for at in entry.lines}
    others = [line.lstrip("# ") for line in texts.header_lines(guide.text) if line not in described]
    description = guide.want.description
    return "\n".join([*([description] if description.lower() not in title.lower() else []), *others])
