"""The units and weights to print: those that `only` names, or all but the middle of wide layers."""

from dataclasses import dataclass

from derive.model.network import Layer, Network, Unit
from derive.symbolic.elision import MOST_UNITS, elided
from derive.symbolic.substitution import columns_of

_MOST_WEIGHTS = 60
"""Of one layer, when each takes a line."""


@dataclass(frozen=True)
class Selection:
    network: Network
    only: tuple[str, ...] = ()
    """Ids of units and of weights. A weight stands for its unit, and a unit for its weights."""
    full: bool = False

    def layers(self) -> list[Layer]:
        return [layer for layer in self.network.layers if self.units(layer)]

    def units(self, layer: Layer) -> list[Unit | None]:
        """List a layer's units, with None for those that are elided."""
        if not self.only:
            return elided(layer.units, MOST_UNITS, full=self.full)
        return [unit for unit in layer.units if unit.id in self.only or self.named_columns(unit)]

    def named_columns(self, unit: Unit) -> list[int]:
        """List the weights of a unit that `only` names, by their columns."""
        row = self.network.layer_of(unit.number).entry_id(unit, 0).removesuffix("0")
        return [int(name.removeprefix(row)) for name in self.only if name.startswith(row)]

    def weights(self, layer: Layer) -> list[tuple[Unit, int] | None]:
        """List a layer's weights by unit and column, with None for those that are elided."""
        units = self.units(layer)
        full = self.full or len(units) * (len(layer.columns) + 1) <= _MOST_WEIGHTS
        listed: list[tuple[Unit, int] | None] = []
        for unit in units if self.only else elided(layer.units, 3, full=full and None not in units):
            if unit is None:
                listed.append(None)
                continue
            columns = [0] * (unit.bias is not None) + list(columns_of(layer, unit))
            shown = self.named_columns(unit) or elided(columns, 4, full=full)
            listed += [None if column is None else (unit, column) for column in shown]
        return listed
