"""Does one part of a command's work on another processor, in a copy of the process."""

import gc
import os
import pickle
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
# The parent has the longest part, so with fewer processors than parts it should not be the one that waits.
_NICENESS = 5


def aside(work: Callable[[], T]) -> Callable[[], T]:
    """Starts the work, and returns a function that waits for its result. What else the work changes may be lost.

    A copy knows all that this process has read, which a process pool's worker would not. Where none can safely be
    made, or the copy fails, the work is done here instead, so that an error is raised as usual.
    """
    if sys.platform != "linux" or threading.active_count() > 1:
        return work
    # A collection would write to every old object, and so make each process copy all their pages.
    gc.freeze()
    reading, writing = os.pipe()
    with open(writing, "wb") as to_parent:
        try:
            child = os.fork()
        except OSError:
            os.close(reading)
            return work
        if child == 0:
            try:
                os.close(reading)
                os.nice(_NICENESS)
                to_parent.write(pickle.dumps(work()))
                to_parent.flush()
                os._exit(0)
            finally:
                os._exit(1)

    def result() -> T:
        with open(reading, "rb") as from_child:
            data = from_child.read()
        value: T = work() if os.waitpid(child, 0)[1] else pickle.loads(data)
        return value

    return result
