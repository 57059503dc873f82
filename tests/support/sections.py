"""A section as a terminal shows it."""

import derive
from derive.publish.compose import compose
from derive.publish.request import Request
from derive.publish.writers.text import terminal


def text(spec, *show, only=(), **keys):
    """Print sections on one line, with single spaces."""
    request = Request(derive.load(spec, **keys), show=show, only=only)
    return " ".join(terminal(compose(request)).split())
