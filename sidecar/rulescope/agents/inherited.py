"""Tells what a conversation held before a reload, for agents that keep their own account of what they have sent."""

from rulescope.agents.step import Step


class Inherited:
    """`Step.has` will not do for them, since they send a file again that came at launch or as an import."""

    def __init__(self, launch: Step) -> None:
        self._launch = launch.texts
        self._reals: set[str] | None = None

    def at(self, step: Step) -> set[str]:
        """The real paths that came before the reload. Ask before the first step after launch sends anything."""
        if self._reals is None:
            self._reals = step.texts.keys() - self._launch.keys()
        return self._reals
