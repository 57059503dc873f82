"""A page on a web site, whatever builds the site: its HTML goes through two steps.

Maths and figures go in last, so that neither Markdown nor a search index has to read them.
"""

import re
from dataclasses import dataclass, field
from html import escape

from derive.publish.blocks import Math
from derive.publish.page import Page
from derive.publish.slots import FORMULA, SLOT, unpacked
from derive.publish.writers.html import fragment

_BLOCK = re.compile(rf"<p>{SLOT.pattern}</p>|{SLOT.pattern}")
_MARK = re.compile(r'<(div|span) data-derive="(\d+)">[^<]*</\1>')


@dataclass
class WebPage:
    page: Page
    has_typesetter: bool
    """Whether the site loads MathJax or KaTeX, which may know commands that derive does not."""
    _pieces: list[str] = field(default_factory=list)

    def marked(self, html: str) -> str:
        """Check and write all that the page generates, and leave a mark for each piece."""
        html = self.page.complete(html)
        if self.has_typesetter and not self.page.settings.front.macros:
            html = FORMULA.sub(lambda match: _as_typed(unpacked(match["formula"])), html)
        formulas = iter(self.page.formulas(html))
        html = FORMULA.sub(lambda m: self._mark("span", fragment(next(formulas)), m["text"]), html)
        blocks = self.page.blocks
        return _BLOCK.sub(lambda m: self._mark("div", fragment(blocks[int(m[1] or m[2])])), html)

    def finished(self, html: str) -> str:
        return _MARK.sub(lambda mark: self._pieces[int(mark[2])], html)

    def _mark(self, tag: str, piece: str, searchable: str = "") -> str:
        self._pieces.append(piece)
        return f'<{tag} data-derive="{len(self._pieces) - 1}">{searchable}</{tag}>'


def _as_typed(math: Math) -> str:
    """Write a formula as arithmatex does, for a typesetter in the browser."""
    latex = f"\\[{math.latex}\\]" if math.display else f"\\({math.latex}\\)"
    return f'<span class="arithmatex">{escape(latex, quote=False)}</span>'
