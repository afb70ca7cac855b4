"""The ring of a real run: the provider's own count for the last request, and our estimate of its parts."""

from dataclasses import dataclass

from rulescope.core.model import Share
from rulescope.core.tokens import short
from rulescope.lsp.editor import Editor
from rulescope.lsp.views import ring
from rulescope.lsp.views.words import Json


@dataclass(frozen=True)
class RealUsage(ring.Usage):
    """Without a request there are no shares. Without a known window, `window` is only what the parts are drawn to."""

    cached: int = 0
    window_known: bool = True
    window_estimated: bool = False

    @property
    def is_measured(self) -> bool:
        return bool(self.shares) and self.window_known

    @property
    def percent(self) -> int:
        return super().percent if self.is_measured else 0

    @property
    def eighths(self) -> int:
        return super().eighths if self.is_measured else 0

    @property
    def spoken(self) -> str:
        if not self.shares:
            return "How full the real run's context is, is not known."
        if not self.window_known:
            return f"The real run's last request held {short(self.used)} tokens. Its window is not known."
        return f"The real run fills {self.percent}% of the context window: {short(self.used)} of {self.size} tokens."

    @property
    def size(self) -> str:
        return ("≈" if self.window_estimated else "") + short(self.window)

    def figure(self, share: Share) -> str:
        is_near = self.window_estimated if share.key == "free" else getattr(share, "estimated", True)
        return ("≈" if is_near and share.tokens else "") + short(share.tokens or 0)


def usage_of(editor: Editor) -> RealUsage:
    spec, run = editor.agent.spec, editor.real_runs.run
    if not run or run.usage.context_tokens is None:
        return RealUsage(spec, (), spec.window)
    usage = run.usage
    # The user's setting is better than our guess, and worse than what the agent logged.
    chosen = ring.chosen_window(spec, editor.windows) if usage.window_estimated else None
    window = chosen or usage.window
    return RealUsage(
        spec,
        usage.categories,
        window or max(1, run.usage.context_tokens),
        cached=usage.cached_tokens or 0,
        window_known=window is not None,
        window_estimated=usage.window_estimated and not chosen,
    )


def real_ring(usage: RealUsage) -> Json:
    drawn, used = ring.ring(usage), short(usage.used)
    if not usage.shares:
        unknown = {
            "label": "?",
            "summary": "not known",
            "unit": "",
            "heading": "No request's token counts have been read.",
        }
        return {**drawn, **unknown, "categories": [], "footnotes": []}
    footnotes = [
        f"The total is the provider's count for the last request: {usage.used:,} tokens, {usage.cached:,} cached.",
        "≈ marks an estimate." + (" What is not known is part of the last category." if usage.unknown else ""),
    ]
    if not usage.window_known:
        parts = [category for category in drawn["categories"] if category["colour"] != "free"]
        heading = f"{used} tokens, in a window whose size is not known"
        drawn |= {"label": used, "summary": "window not known", "unit": "", "heading": heading, "categories": parts}
    else:
        drawn |= {"summary": f"{used} of {usage.size}", "heading": f"{used} / {usage.size} tokens ({usage.fullness})"}
    return {**drawn, "footnotes": footnotes}
