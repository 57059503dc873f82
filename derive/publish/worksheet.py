"""A page's questions as sheets for students, each with a key."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from derive.errors import Place, SpecError
from derive.model.spec import Spec
from derive.proof.budget import Progress
from derive.publish.compose import render
from derive.publish.document import Admonition, Document, descendants
from derive.publish.handout import FORMATS, PAGE_SUFFIXES
from derive.publish.output import write_files
from derive.publish.page import read_page
from derive.publish.questions import completed
from derive.publish.request import Request
from derive.publish.runner import Change
from derive.publish.variants import variants as drawn
from derive.publish.writers.text import plain

MOST_VARIANTS = 1000
_SUFFIXES = {"pdf": ".pdf", "latex": ".tex"}


def worksheet(
    source: str,
    folder: Path,
    *,
    variants: int | None = None,
    seed: int = 0,
    to: str = "pdf",
    overrides: Sequence[str] = (),
    progress: Progress | None = None,
) -> list[Path]:
    """Write the page as it stands, or so many variants. Nothing is written until all are proved."""
    page, suffix = Path(source), _SUFFIXES[to]
    if variants is not None and not 1 <= variants <= MOST_VARIANTS:
        raise SpecError(f"`--variants` must be from 1 to {MOST_VARIANTS:,}, not {variants}")
    original = _original(page, overrides)
    draws = _Draws(seed)
    files: dict[Path, bytes] = {}
    for number in range(1, variants + 1) if variants else [0]:
        change = draws.next_sheet() if number else None
        for role in ("sheet", "key"):
            document = read_page(page, key=role == "key", overrides=overrides, change=change)
            name = f"{role}-{number:0{len(str(variants))}}" if number else role
            files |= FORMATS[suffix](
                _headed(document, role, number), folder / (name + suffix), False
            )
        if progress:
            progress(number / (variants or 1), "making sheets")
    write_files(files, original.files)
    return [path for path in files if path.parent == folder]


def _original(page: Path, overrides: Sequence[str]) -> Document:
    """Read the page as it stands, so that a false claim on it is not varied away unnoticed."""
    hint = "give a Markdown page with a question: a `derive` block with `ask`, or `!!! solution`"
    if page.suffix.lower() not in PAGE_SUFFIXES:
        raise SpecError("a worksheet is made from a page", Place(str(page)), hint)
    document = read_page(page, key=True, overrides=overrides)
    boxes = (node for node in descendants(document.content) if isinstance(node, Admonition))
    if not any(box.kind == "solution" for box in boxes):
        raise SpecError("this page asks no questions", Place(str(page)), hint)
    return document


class _Draws:
    """Each varying block's own sequence of specs, which a sheet and its key share."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._sequences: dict[Place | None, Iterator[Spec]] = {}

    def next_sheet(self) -> Change:
        chosen: dict[Place | None, Spec] = {}

        def change(request: Request) -> Request:
            if not request.vary:
                return request
            if request.place not in chosen:
                chosen[request.place] = next(self._sequence(request))
            return replace(request, spec=chosen[request.place])

        return change

    def _sequence(self, request: Request) -> Iterator[Spec]:
        if request.place not in self._sequences:
            rng = Random(f"{self._seed} {len(self._sequences)}")
            self._sequences[request.place] = drawn(completed(request), rng)
        return self._sequences[request.place]


def _headed(document: Document, role: str, number: int) -> Document:
    """Title a sheet or a key, and give a sheet a line for the student's name."""
    context = {"title": document.title, "role": role, "number": number}
    title, *opening = render("worksheet.md.jinja", context, document.templates)
    return replace(document, title=plain(title), content=(*opening, *document.content))
