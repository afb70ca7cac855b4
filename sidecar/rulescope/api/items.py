"""The skills, commands, subagents, MCP servers and output styles that agents find."""

from rulescope.agents import ITEM_PLACES
from rulescope.agents.items import item_sources
from rulescope.analysis.item_rows import ItemRows, item_file, item_files_everywhere
from rulescope.analysis.item_scout import bears_on_items
from rulescope.analysis.run import items_of, subagents_of
from rulescope.queries.item_audience import ItemReception, item_audience
from rulescope.queries.items import NOUNS, has_own_file

__all__ = [
    "ITEM_PLACES",
    "NOUNS",
    "ItemReception",
    "ItemRows",
    "bears_on_items",
    "has_own_file",
    "item_audience",
    "item_file",
    "item_files_everywhere",
    "item_sources",
    "items_of",
    "subagents_of",
]
