"""What becomes of a verdict when its agent does not start, or may not."""

from dataclasses import replace

from rulescope.core.items import Item
from rulescope.core.model import Reason, Rule


def halted_rule(rule: Rule, halt: Reason | None) -> Rule:
    """Another agent's file keeps its reason. Any other refusal may follow from the faulty settings being left out."""
    if not halt or (rule.state == "skipped" and (rule.reason.is_foreign or not halt.certain)):
        return rule
    if not halt.certain:
        return replace(rule, reason=rule.reason.doubted(halt.text))
    return replace(rule, state="skipped", reason=halt, trigger=None, cut=None, sent=())


def halted_item(item: Item, halt: Reason | None) -> Item:
    if not halt or item.state == "skipped":
        return item
    if not halt.certain:
        return replace(item, reason=item.reason.doubted(halt.text))
    return replace(item, state="skipped", reason=halt, listed=None, trigger=None, text="", prose_tokens=0)
