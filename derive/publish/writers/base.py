"""The one walk over a document. A format is a subclass with a method for each type of node."""

import re
from abc import ABC, abstractmethod
from functools import cache

from derive.publish import blocks, document
from derive.publish.document import Content, Node, flattened, is_block


class Writer(ABC):
    """A writer that lacks a method cannot be made, so no content is ever dropped unnoticed."""

    def write(self, content: Content) -> str:
        """Write inline nodes in a run, or blocks with a blank line between them."""
        nodes = list(flattened(content))
        separator = "\n\n" if any(map(is_block, nodes)) else ""
        return separator.join(filter(None, map(self._node, nodes)))

    def _node(self, node: Node) -> str:
        if isinstance(node, str):
            return self.text(node)
        written: str = getattr(self, _method_name(type(node).__name__))(node)
        return written

    @abstractmethod
    def text(self, text: str) -> str: ...
    @abstractmethod
    def styled(self, node: document.Styled) -> str: ...
    @abstractmethod
    def link(self, node: document.Link) -> str: ...
    @abstractmethod
    def image(self, node: document.Image) -> str: ...
    @abstractmethod
    def footnote(self, node: document.Footnote) -> str: ...
    @abstractmethod
    def line_break(self, node: document.LineBreak) -> str: ...
    @abstractmethod
    def paragraph(self, node: document.Paragraph) -> str: ...
    @abstractmethod
    def heading(self, node: document.Heading) -> str: ...
    @abstractmethod
    def items(self, node: document.Items) -> str: ...
    @abstractmethod
    def definitions(self, node: document.Definitions) -> str: ...
    @abstractmethod
    def quote(self, node: document.Quote) -> str: ...
    @abstractmethod
    def admonition(self, node: document.Admonition) -> str: ...
    @abstractmethod
    def rule(self, node: document.Rule) -> str: ...
    @abstractmethod
    def math(self, node: blocks.Math) -> str: ...
    @abstractmethod
    def figure(self, node: blocks.Figure) -> str: ...
    @abstractmethod
    def table(self, node: blocks.Table) -> str: ...
    @abstractmethod
    def working(self, node: blocks.Working) -> str: ...
    @abstractmethod
    def code(self, node: blocks.Code) -> str: ...

    def generated(self, node: document.Generated) -> str:
        return self.write(node.content)

    def writing_space(self, node: blocks.WritingSpace) -> str:
        """Only paper has room to write on."""
        return ""

    def playground(self, node: blocks.Playground) -> str:
        """Only a web page can be played with."""
        return ""


@cache
def _method_name(class_name: str) -> str:
    return re.sub(r"\B(?=[A-Z])", "_", class_name).lower()
