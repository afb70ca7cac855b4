"""What is known of a repository before anything is tried: its guides, their versions, and what ties each down."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

from rulescope import agents
from rulescope.analysis import discovery
from rulescope.analysis.item_rows import item_file
from rulescope.core import paths
from rulescope.formats import sync_marks
from rulescope.sync import guides, patterns, routes, texts, versions
from rulescope.sync.draft import Setting
from rulescope.sync.guides import Guide
from rulescope.workspace.git import files_holding


class Survey:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        found = guides.gather(setting)
        scoped = (guide for guide in found if guide.is_scoped and guide.place.owner == setting.root)
        used = Counter(guide.place.name for guide in scoped)
        ranked = sorted(used, key=lambda name: (-used[name], agents.FOLDERS.index(name)))
        # The one folder for scoped rules.
        self.rules_folder = routes.home_of_rules(setting, ranked)
        found.sort(key=lambda guide: (not guide.is_home, guide.is_rule, guide.place.name != self.rules_folder))
        self.guides = [self._with_glob(guide) for guide in found]
        self.twins, self.rivals = versions.compare(self.guides)
        # The files that sync has written, by path.
        self.copies, self.pointers = self._marked("copy"), self._marked("pointer")

    def dispute(self, guide: Guide | None) -> str:
        """A notice names the other version, so that many disputes can share one reason."""
        return "another version disagrees with it" if guide in self.rivals else ""

    def why_stays(self, guide: Guide) -> str:
        """Why a guide's file may not be moved, if it may not."""
        label = self.setting.label
        if why := self.dispute(guide) or self.setting.obstacle(guide.path):
            return why
        if importer := self._importers.get(guide.real):
            return f"{label(importer)} imports it"
        if namer := guide.is_rule and self._namers.get(guide.path):
            return f"{label(namer)} names it"
        return ""

    def _marked(self, kind: str) -> dict[str, sync_marks.Mark]:
        setting = self.setting
        own = (place.path for place in guides.places(setting) if setting.snapshot.real(place.path) == place.path)
        return {path: mark for path in own if (mark := sync_marks.first(setting.text(path), kind))}

    def _with_glob(self, guide: Guide) -> Guide:
        if guide.want.mode != "paths" or guide.want.glob:
            return guide
        return replace(guide, want=replace(guide.want, glob=patterns.as_meant(self.setting, guide)))

    @cached_property
    def _importers(self) -> dict[str, str]:
        """An import is no tie if it stands alone, and both texts are on their way into one AGENTS.md."""
        setting, by_real, found = self.setting, {guide.real: guide for guide in self.guides}, {}
        for path in discovery.everywhere(setting.snapshot):
            importer = by_real.get(setting.snapshot.real(path))
            text = importer.text + importer.own if importer else setting.text(path)
            for each in texts.imports(setting, path, text):
                pair = importer, by_real.get(each.target)
                wants = {
                    (guide.want.mode, guide.want.base) if guide and not guide.is_scoped else None for guide in pair
                }
                if not (each.is_alone and len(wants) == 1 and None not in wants and importer and not importer.own):
                    found[each.target] = path
        return found

    @cached_property
    def _namers(self) -> dict[str, str]:
        """Scripts and settings that name a rule. Unlike prose, they are not ours to rewrite, nor is an item's code."""
        setting = self.setting
        names = {setting.label(guide.path): guide.path for guide in self.guides if guide.is_rule}
        found: dict[str, str] = {}
        for path in sorted(files_holding(setting.root, names)):
            is_document = path.endswith((".md", ".mdc"))
            if (item_file(path) or not is_document) and not paths.inside(path, paths.join(setting.root, ".git")):
                text = texts.in_prose(setting.text(path), lambda line: "") if is_document else setting.text(path)
                found |= {rule: path for name, rule in names.items() if name in text}
        return found
