"""The CodeLens at the top of a rule file or an item: who receives it, when and at what cost, and who never does."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from lsprotocol import types

from rulescope.api.items import ItemReception
from rulescope.api.queries import Reception
from rulescope.api.runs import known_place
from rulescope.api.workspace import Snapshot
from rulescope.core.tokens import counted, short
from rulescope.lsp.editor import Editor
from rulescope.lsp.language import recipients, sync
from rulescope.lsp.language.background import Background, Moment
from rulescope.lsp.server import Server
from rulescope.lsp.views.words import Json, amount, in_tokens

# A lens does not wrap, and several share a line.
NAMES_SHOWN = 2
LINE_COLUMNS = 100
# A picker with more rows than this is slow to open.
FILES_LISTED = 2000
_SHOW = "rulescope.showAudience"
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))
_ORDER = ("always", "files", "mention", "model", "call", "later", "unknown", "never")

Verdict = Reception | ItemReception


def register(server: Server, background: Background) -> None:
    seen: object = None
    has_lenses = False

    def lenses(moment: Moment, params: types.CodeLensParams) -> list[types.CodeLens]:
        nonlocal has_lenses
        has_lenses = True
        return _lenses(moment, params.text_document.uri)

    background.answer(types.TEXT_DOCUMENT_CODE_LENS, lenses)
    background.answer("rulescope/audience", _audience)
    server.document_methods[types.TEXT_DOCUMENT_CODE_LENS] = {}

    def refresh(editor: Editor) -> None:
        """A lens depends on other files than its own, and on the start folder."""
        nonlocal seen
        previous, seen = seen, editor.roots and (editor.files, editor.chosen_start)
        if previous != seen and has_lenses and server.client_can("workspace.code_lens.refresh_support"):
            server.loop.call_soon_threadsafe(server.workspace_code_lens_refresh, None)

    server.publishers.append(refresh)


def _lenses(moment: Moment, uri: str) -> list[types.CodeLens]:
    snapshot, path = moment.document(uri)
    groups: dict[str, list[Verdict]] = {}
    for reception in _verdicts(snapshot, path):
        groups.setdefault(_when(reception), []).append(reception)
    # Settings are documents of ours too, but they are no rules.
    is_rule = known_place(path, fold=True) or recipients.looking_at(snapshot, path)
    if set(groups) == {"Never"} and not is_rule and not recipients.listings(snapshot, path):
        return []
    wordings = list(_wordings(groups, recipients.in_use(snapshot)))
    titles = next((titles for titles in wordings if len(" | ".join(titles)) <= LINE_COLUMNS), wordings[-1])
    own = [types.CodeLens(_TOP, types.Command(title, _SHOW, arguments=[uri])) for title in titles]
    return [*own, *sync.lenses(moment, snapshot, path)]


def _wordings(groups: Mapping[str, Sequence[Verdict]], used: Collection[str]) -> Iterator[list[str]]:
    """The titles of the lenses, ever shorter. Agents that are not in use are the first to lose their names."""
    if set(groups) == {"Never"}:
        yield ["No agent receives this file" + _query(groups["Never"])]
        return
    own = {when: its for when, group in groups.items() if (its := [each for each in group if each.spec.id in used])}
    in_order = sorted(groups, key=lambda when: when not in own)
    yield [_title(when, groups[when], max(NAMES_SHOWN, len(own.get(when, ())))) for when in in_order]
    others = [each for group in groups.values() for each in group if own and each.spec.id not in used]
    receivers = [each for each in others if each.when not in ("never", "unknown")]
    summary = [f"Also {len(receivers)} not in use{_query(receivers)}"] if receivers else []
    shown = list((own or groups).items())
    for names in range(max(NAMES_SHOWN, len(used)), 0, -1):
        yield [*(_title(when, group, names) for when, group in shown), *summary]
    first, later = shown[0], [(_besides(when, shown[0][0]), group) for when, group in shown[1:]]
    for names, has_cost in ((1, True), (0, True), (0, False)):
        rest = (_title(when, group, names, has_cost=False) for when, group in later)
        yield [_title(*first, names, has_cost=has_cost), *rest, *summary]
    yield [*(f"{when}: {len(group)}{_query(group)}" for when, group in shown), *summary]


def _besides(when: str, first: str) -> str:
    """After "In every run", "In every run, cut at line 9" need only say "Cut at line 9"."""
    rest = when.removeprefix(f"{first}, ")
    return rest[0].upper() + rest[1:]


def _title(when: str, group: Sequence[Verdict], most_names: int, *, has_cost: bool = True) -> str:
    names, rest = [each.spec.name + _query([each]) for each in group[:most_names]], group[most_names:]
    who = ", ".join(names) + (f" +{len(rest)}{_query(rest)}" if rest else "")
    if not names:
        who = counted(len(group), "agent") + _query(group)
    costs = [each.tokens for each in group if each.tokens is not None]
    if not (has_cost and _has_cost(group[0]) and costs):
        return f"{when}: {who}"
    amounts = "–".join(dict.fromkeys(short(end(costs)) for end in (min, max)))
    sign = "" if all(each.spec.exact for each in group) else "≈"
    return f"{when}: {who} · {in_tokens(sign + amounts)}{'' if len(costs) == len(group) else ' where known'}"


def _query(receptions: Sequence[Verdict]) -> str:
    """A question mark, if any of these is not certain."""
    return "" if all(each.reason.certain for each in receptions) else "?"


def _audience(moment: Moment, params: Json) -> Json:
    """The `Audience` of extension/language/protocol.ts."""
    snapshot, path = moment.document(params["uri"])
    label = snapshot.workspace.label

    def entry(reception: Verdict) -> Json:
        spec, files = reception.spec, reception.files if isinstance(reception, Reception) else ()
        remarks = [_when(reception), amount(spec, reception.tokens) if _has_cost(reception) else ""]
        first = f" (the first {FILES_LISTED:,})" if len(files) > FILES_LISTED else ""
        verb, when = ("never receives", "") if reception.when == "never" else ("receives", f" {reception.summary}")
        if reception.is_unknown if isinstance(reception, Reception) else reception.when == "unknown":
            verb, when = "may or may not receive", ""
        return {
            "value": None,
            "label": spec.name,
            "description": " · ".join(filter(None, [*remarks, "" if reception.reason.certain else "not certain"])),
            "detail": reception.reason.text,
            "question": f"{spec.name} {verb} {label(path)}{when}{first}",
            "files": [{"value": moment.uri(f), "label": label(f), "description": ""} for f in files[:FILES_LISTED]],
        }

    used = recipients.in_use(snapshot)
    more = "why" if recipients.listings(snapshot, path) else "its files"
    return {
        "question": f"Who receives {label(path)}? Choose an agent to see {more}",
        "agents": [
            entry(reception) for reception in sorted(_verdicts(snapshot, path), key=lambda it: it.spec.id not in used)
        ],
    }


def _verdicts(snapshot: Snapshot, path: str) -> list[Verdict]:
    """An item may be imported by a rule too, and then it is both."""
    listings, receptions = recipients.listings(snapshot, path), recipients.receptions(snapshot, path)
    found: list[Verdict] = [each for each in receptions if not listings or each.when != "never"]
    receivers = {each.spec.id for each in found}
    found += [each for each in listings if each.when != "never" or each.spec.id not in receivers]
    return sorted(found, key=lambda each: _ORDER.index(each.when))


def _has_cost(reception: Verdict) -> bool:
    return reception.when in ("always", "files", "mention", "model")


def _when(reception: Verdict) -> str:
    if isinstance(reception, ItemReception):
        is_listed = reception.item and reception.item.kind != "output-style" and _has_cost(reception)
        return f"Listed {reception.summary}" if is_listed else reception.summary.capitalize()
    cut = f", cut at line {reception.cut.line}" if reception.cut and reception.when != "never" else ""
    return reception.summary.capitalize() + cut
