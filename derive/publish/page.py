"""A Markdown page with `derive` blocks, as the site and the handouts both read it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from pathlib import Path
from urllib.parse import unquote

from derive.errors import Place, SpecError
from derive.publish import expectation, mathml, syntax
from derive.publish.blocks import Math
from derive.publish.compose import sections
from derive.publish.document import (
    Admonition,
    Document,
    Generated,
    Heading,
    Image,
    Node,
    descendants,
)
from derive.publish.reader import Reader
from derive.publish.request import Request
from derive.publish.requests import read_request
from derive.publish.settings import Settings, settings_for
from derive.publish.slots import FORMULA, SLOT, unpacked
from derive.publish.source import Answers, Fence, Source, scan
from derive.publish.writers.text import plain
from derive.spec import tree
from derive.spec.disk import read_bytes

_MOST_BYTES = 16 << 20
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?!\n)(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_COMMENT_OR_CODE = re.compile(r"<!--.*?-->|<code\b.*?</code>", re.DOTALL)
_SOLUTION = re.compile(r"""<\w+ [^<>]*class=["'](?:[\w-]+ )*solution[ "']""")
_LINK = re.compile(r"""\][(:] *(?:<([^>]+)>|([^\s)#?]+))|(?:src|href)=["']([^"'#?]+)""")
_HANDOUT_OPTIONS = {
    "pymdownx.highlight": {"use_pygments": True, "pygments_lang_class": True},
    "pymdownx.tabbed": {"alternate_style": True},
}

Change = Callable[[Request], Request]


def read_page(
    path: Path, *, key: bool = False, overrides: Sequence[str] = (), change: Change | None = None
) -> Document:
    """Read a page for a handout, with its course's settings. Only a key has the answers."""
    data = read_bytes(path, _MOST_BYTES, None, "name a Markdown page")
    text = tree.decoded(data, str(path))
    answers: Answers = "shown" if key else "hidden"
    return Page(path, text, settings_for(path), answers, overrides, change).document()


@dataclass
class Page:
    path: Path
    text: str
    site: Settings
    answers: Answers | None = None
    """None leaves it to the front matter."""
    overrides: Sequence[str] = ()
    change: Change | None = None
    """Replaces each block's request, as a worksheet's variants do."""
    blocks: dict[int, Generated] = field(default_factory=dict)
    """By slot, once `complete` has met them."""
    files: dict[Path, bool] = field(default_factory=dict)
    """What the blocks have read, each with whether it would give an answer away."""

    def __post_init__(self) -> None:
        self.text = re.sub(r"\r\n?", "\n", self.text)
        front_matter = _FRONT_MATTER.match(self.text)
        self.settings, self.body = self.site, self.text
        if front_matter:
            value = tree.parse(front_matter[1], str(self.path), 2, self.path.parent)
            if isinstance(value, tree.Entries):
                self.settings, self.body = self.site.under(value), self.text[front_matter.end() :]
        self._answers = self.answers or ("folded" if self.settings.folds_answers else "hidden")
        self._questions = 0

    @cached_property
    def source(self) -> Source:
        first_line = 1 + self.text.count("\n") - self.body.count("\n")
        return scan(self.body, str(self.path), first_line, self._answers)

    def preview(self, math: Math) -> str:
        """Write inline maths as text. A formula that fails here is reported by `formulas`."""
        try:
            return plain(mathml.typeset([math], self.settings.front.macros, self.locate)[0])
        except SpecError:
            return ""

    def complete(self, html: str) -> str:
        """Run the blocks, given the page's HTML, which alone tells a block from a quoted one."""
        quoted: set[int] = set()

        def restored(match: re.Match[str]) -> str:
            quoted.update(map(int, SLOT.findall(match[0])))
            if match[0].startswith("<!--"):
                return SLOT.sub("", match[0])
            return SLOT.sub(lambda slot: escape(self.source.fences[int(slot[1])].typed), match[0])

        html = _COMMENT_OR_CODE.sub(restored, html)
        if self._answers == "hidden" and _SOLUTION.search(html):
            hint = "write it as `!!! solution`, in this page itself"
            raise SpecError("a solution here cannot be left out", self.locate("solution"), hint)
        for number, fence in enumerate(self.source.fences):
            if number not in quoted and number not in self.blocks:
                self.blocks[number] = self._run(fence)
        return html

    def formulas(self, html: str) -> list[Math]:
        """Convert the author's maths, in the order of the page's HTML."""
        typed = [unpacked(match["formula"]) for match in FORMULA.finditer(html)]
        formulas = mathml.typeset(typed, self.settings.front.macros, self.locate)
        mathml.refuse_unknown_labels(formulas, self.locate)
        return formulas

    def document(self) -> Document:
        options = {**dict.fromkeys(syntax.PAGE_EXTENSIONS, {}), **self.site.extensions}
        options |= {
            name: {**options.get(name, {}), **own} for name, own in _HANDOUT_OPTIONS.items()
        }
        maths = syntax.Maths()
        maths.preview = self.preview
        html = self.complete(
            syntax.parser([*options, maths], options).convert(self.source.markdown)
        )
        formulas = self.formulas(html)
        numbers = iter(range(len(formulas)))
        html = FORMULA.sub(lambda _: f'<span data-formula="{next(numbers)}"></span>', html)
        reader = Reader(
            self.blocks.__getitem__, self.locate, lambda n: formulas[int(n)], self.path.parent
        )
        title, content = _titled(self.settings.front.title, reader.read(html))
        images = [node.path for node in descendants(content) if isinstance(node, Image)]
        return replace(
            self.settings.front,
            content=content,
            title=title,
            place=Place(str(self.path)),
            files=(self.path, *self.files, *images),
        )

    def withheld_files(self) -> set[Path]:
        """Return what must not be published: questions' specs, and pictures in solutions."""
        specs = {file.resolve() for file, is_secret in self.files.items() if is_secret}
        return specs | self._linked(self.source.withheld)

    def linked_files(self) -> set[Path]:
        """Return what the author links to in the open."""
        return self._linked(self.source.markdown)

    def _linked(self, markdown: str) -> set[Path]:
        targets = (unquote("".join(groups)) for groups in _LINK.findall(markdown))
        return {(self.path.parent / target).resolve() for target in targets if target.isprintable()}

    def locate(self, text: str) -> Place:
        """Find where something was typed: the first place that has all of it, or its first line."""
        found = (self.text.find(part) for part in (text, text.partition("\n")[0]))
        position = next((position for position in found if position >= 0), None)
        if position is None:
            return Place(str(self.path))
        line = self.text.count("\n", 0, position)
        column = position - self.text.rfind("\n", 0, position)
        return Place(str(self.path), line + 1, column, self.text.split("\n")[line])

    def _run(self, fence: Fence) -> Generated:
        try:
            request = read_request(fence, self.path.parent, self.settings, self.overrides)
            is_secret = self._answers == "hidden" and bool(request.ask or fence.in_solution)
            for file in request.spec.files:
                self.files[file] = is_secret or self.files.get(file, False)
            request = self.change(request) if self.change else request
            expectation.check(request)
            return Generated(self._question(request) if request.ask else sections(request))
        except SpecError as error:
            if error.place and error.place.file == fence.place.file:
                raise
            cause = (
                f"{error.cause} (for the block at {fence.place})" if error.place else error.cause
            )
            raise type(error)(cause, error.place or fence.place, error.hint) from None

    def _question(self, request: Request) -> tuple[Node, ...]:
        from derive.publish.questions import question

        self._questions += 1
        nodes = question(request, self._questions, answered=self._answers != "hidden")
        return tuple(
            replace(node, folded=self._answers == "folded") if _is_solution(node) else node  # type: ignore[type-var]
            for node in nodes
            if self._answers != "hidden" or not _is_solution(node)
        )


def _is_solution(node: Node) -> bool:
    return isinstance(node, Admonition) and node.kind == "solution"


def _titled(title: str | None, content: tuple[Node, ...]) -> tuple[str | None, tuple[Node, ...]]:
    """Take a page's only top heading for its title, unless the front matter gives another."""
    tops = [node for node in content if isinstance(node, Heading) and node.level == 1]
    if len(tops) == 1 and content[0] is tops[0] and title in (None, plain(tops[0].content)):
        return plain(tops[0].content), content[1:]
    return title, content
