"""Answers Claude Code's hooks: a gate before a write, a nudge after it, and an offer after a read."""

import json
from collections.abc import Mapping

from rulescope.hooks.call import Answer, Call, PayloadError


def answer(payload: bytes, *, home: str, env: Mapping[str, str]) -> Answer | None:
    """What to print for one payload; None to let the tool call be. A failure is a message, never a decision."""
    try:
        call = Call.of(json.loads(payload), home, env)
    except (ValueError, RecursionError, OSError) as error:
        return _notice(f"unparseable hook payload: {error}")
    if call is None:
        return None
    try:
        return None if call.is_users else _dispatch(call)
    except PayloadError as error:
        return _notice(f"unparseable hook payload: {error}")
    except Exception as error:
        # Whatever went wrong here must not stop the agent's work, and must not pass unseen.
        return _notice(f"{call.event} hook failed: {type(error).__name__}: {error}")


def _dispatch(call: Call) -> Answer | None:
    """Each handler is imported late, so that the gate does not wait for the checks and the agents' models."""
    if call.event == "PreToolUse":
        from rulescope.hooks import gate

        return gate.answer(call)
    if call.tool == "Read":
        from rulescope.hooks import bootstrap

        return bootstrap.answer(call)
    from rulescope.hooks import nudge

    return nudge.answer(call)


def _notice(text: str) -> Answer:
    return {"systemMessage": f"rulescope: {text}"}
