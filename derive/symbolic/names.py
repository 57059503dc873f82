"""The names that a spec gives, and letters that keep clear of them: no symbol means two things."""

from collections.abc import Iterator
from functools import cached_property

from derive.model.markup import name_latex, quoted_latex
from derive.model.notation import SYMBOL_PARTS
from derive.model.polynomial import Polynomial
from derive.model.spec import Spec


def scripted(letter: str, below: object = "", above: str = "") -> str:
    """Attach a subscript and a superscript to a symbol, which may have its own already."""
    base = f"{{{letter}}}" if "^" in letter or "_" in letter or "'" in letter else letter
    return base + (f"_{{{below}}}" if below != "" else "") + (f"^{{{above}}}" if above else "")


class Names:
    def __init__(self, spec: Spec) -> None:
        self._network, self._notation = spec.network, spec.notation

    @cached_property
    def given(self) -> dict[str, str]:
        """The LaTeX of each named node. A name that would pass for another symbol is quoted."""
        network = self._network
        unnamed = (node.index for node in network.inputs if not node.given_name)
        used = {scripted(self._notation.input, index) for index in unnamed} | self._of_weights
        if not all(layer.activation.elementwise for layer in network.layers):
            used.add("e")  # Softmax prints its powers beside the units' names.
        given = {}
        for name in filter(None, (node.given_name for node in network.nodes)):
            tex = name_latex(name)
            given[name] = quoted_latex(name) if tex in used else tex
            used.add(tex)
        return given

    @cached_property
    def _of_weights(self) -> set[str]:
        return set(map(name_latex, set(self._weight_symbols())))

    def _weight_symbols(self) -> Iterator[str]:
        layers = (layer for layer in self._network.layers if layer.has_weights)
        for unit in (unit for layer in layers for unit in layer.units if not unit.is_numeric):
            for weight in (unit.bias, *unit.weights):
                yield from weight.symbols if isinstance(weight, Polynomial) else ()

    @cached_property
    def taken(self) -> set[str]:
        """The LaTeX of every name that the spec gives, to a node or in a weight."""
        return {*self.given.values(), *self._of_weights}

    @cached_property
    def stems(self) -> set[str]:
        """Those names without their subscripts."""
        return {name.partition("_")[0] for name in self.taken}

    def free(self, letter: str) -> str:
        """Set one of the notation's letters in bold, if the spec has another use for it."""
        return _bold(letter) if letter in self.taken else letter

    def spare(self, *letters: str) -> str:
        """Choose the first letter that neither the spec nor the notation's parts have a use for."""
        used = self.stems | {getattr(self._notation, part) for part in SYMBOL_PARTS}
        return next((each for each in letters if each not in used), _bold(letters[0]))

    def unused(self, name: str) -> str:
        """Give a SymPy symbol a name that no node has."""
        return self.unused(f"{name}_") if name in self.given else name


def _bold(letter: str) -> str:
    return rf"\mathbf{{{letter}}}" if letter.isalpha() else rf"\boldsymbol{{{letter}}}"
