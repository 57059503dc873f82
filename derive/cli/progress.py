"""Word of a long job, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 1.0
_CLEAR_LINE = "\r\x1b[K"


@contextmanager
def progress() -> Iterator[Callable[[float, str], None]]:
    """Report on one line of a terminal, or every few seconds in a log. Short jobs say nothing."""
    is_terminal = sys.stderr.isatty()
    due = time.monotonic() + _QUIET_SECONDS

    def report(fraction_done: float, what: str) -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            due = now + (0.1 if is_terminal else 5)
            line = f"{what}: {fraction_done:.0%}"
            sys.stderr.write(_CLEAR_LINE + line if is_terminal else line + "\n")
            sys.stderr.flush()

    try:
        yield report
    finally:
        if is_terminal:
            sys.stderr.write(_CLEAR_LINE)
