"""The views of who gets what."""

from rulescope.queries.audience import Reception, audience, find_rule
from rulescope.queries.catalogue import Row as CatalogueRow
from rulescope.queries.catalogue import catalogue_of
from rulescope.queries.comparison import Column, Row, compare
from rulescope.queries.handover import hand_over
from rulescope.queries.impact import Cutting, Halting, Impact, Loading, RuleChange, impacts
from rulescope.workspace.revision import at_revision
from rulescope.workspace.search import matching as files_matching

__all__ = [
    "CatalogueRow",
    "Column",
    "Cutting",
    "Halting",
    "Impact",
    "Loading",
    "Reception",
    "Row",
    "RuleChange",
    "at_revision",
    "audience",
    "catalogue_of",
    "compare",
    "files_matching",
    "find_rule",
    "hand_over",
    "impacts",
]
