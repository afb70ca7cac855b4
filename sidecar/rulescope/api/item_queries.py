"""The views of who is told of which item, and of what subagents get."""

from rulescope.queries.item_audience import ItemReception, files_of_items, is_for_servers, item_audience, skill_holding
from rulescope.queries.item_comparison import ItemCell, ItemRow
from rulescope.queries.item_impact import ItemChange, Standing
from rulescope.queries.subagents import Deprived, as_subagent, subagents_without

__all__ = [
    "Deprived",
    "ItemCell",
    "ItemChange",
    "ItemReception",
    "ItemRow",
    "Standing",
    "as_subagent",
    "files_of_items",
    "is_for_servers",
    "item_audience",
    "skill_holding",
    "subagents_without",
]
