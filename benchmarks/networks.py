"""Families of wide networks with true claims, each of which one changed weight can break.

`python benchmarks/networks.py adder 64 --seed 3 --broken` prints one as a spec.
"""

import argparse
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from derive.spec import load
from derive.spec.dump import as_yaml

Edges = dict[str, Fraction | int]


@dataclass
class Design:
    inputs: list[str]
    layers: list[dict[str, Edges]]
    claim: dict[str, str]
    activations: list[str] = field(default_factory=list)
    """Of the first few layers. The others are sigmoid."""
    where: dict[str, str] = field(default_factory=dict)


def spec_text(family: str, size: int, seed: int = 0, *, broken: bool = False) -> str:
    chance = random.Random(seed)
    return as_yaml(load(_disguised(FAMILIES[family](chance, size, broken), chance)))


def _disguised(design: Design, chance: random.Random) -> dict[str, object]:
    """Shuffle the inputs and invert half of them, so that no prover can lean on their order."""
    inverted = {name: f"{name}_bar" for name in design.inputs if chance.random() < 0.5}
    inputs = [inverted.get(name, name) for name in design.inputs]
    chance.shuffle(inputs)

    def rewired(edges: Edges) -> Edges:
        bias = edges["bias"] + sum(edges[name] for name in edges if name in inverted)
        moved = {
            inverted.get(name, name): -w if name in inverted else w for name, w in edges.items()
        }
        return moved | {"bias": bias}

    layers = [{"weights": {u: rewired(e) for u, e in units.items()}} for units in design.layers]
    for layer, activation in zip(layers, design.activations, strict=False):
        layer["activation"] = activation
    where = {name: f"not {bar}" for name, bar in inverted.items()} | design.where
    keys = {"inputs": inputs, "layers": layers, "outputs": [*design.claim], "claim": design.claim}
    return keys | ({"where": where} if where else {})


def _names(letter: str, count: int) -> list[str]:
    return [f"{letter}{i}" for i in range(count)]


def _noise(chance: random.Random, reach: float) -> Fraction:
    thousandths = round(1000 * reach)
    return Fraction(chance.randint(-thousandths, thousandths), 1000)


def _quorum(chance: random.Random, names: list[str], needed: int, broken: bool) -> Edges:
    """Weigh all inputs a little differently. Broken, the heaviest set that is one short passes."""
    unit = Fraction(1, 10 ** len(str(len(names) ** 2)))
    weights = [20 + 5 * rank * unit for rank in range(len(names))]
    one_short = sum(weights[len(names) - needed + 1 :])
    threshold = one_short - unit if broken else (one_short + sum(weights[:needed])) / 2
    chance.shuffle(weights)
    return {"bias": -threshold, **dict(zip(names, weights, strict=True))}


def conjunction(chance: random.Random, size: int, broken: bool) -> Design:
    names = _names("v", size)
    return Design(names, [{"y": _quorum(chance, names, size, broken)}], {"y": " and ".join(names)})


def majority(chance: random.Random, size: int, broken: bool) -> Design:
    names = _names("v", size)
    unit = _quorum(chance, names, size // 2 + 1, broken)
    return Design(names, [{"y": unit}], {"y": f"majority({', '.join(names)})"})


def parity(chance: random.Random, size: int, broken: bool) -> Design:
    """Unit `over{k}` fires if more than k inputs do. Broken, the last of them never fires."""
    names, counters, output = _names("v", size), {}, {"bias": -12}
    for k in chance.sample(range(size), size):
        gain = 2 * chance.randint(10, 20)
        threshold = gain * (k + (broken and k == size - 1)) + gain // 2
        counters[f"over{k}"] = {"bias": -threshold, **dict.fromkeys(names, gain)}
        output[f"over{k}"] = 24 * (-1) ** k
    return Design(names, [counters, {"y": output}], {"y": f"parity({', '.join(names)})"})


def comparator(chance: random.Random, size: int, broken: bool) -> Design:
    """One step unit on the difference of two numbers. Broken, one place value is off by 1."""
    left, right = _names("p", size), _names("q", size)
    unit: Edges = {"bias": Fraction(-1, 2) + _noise(chance, 0.499)}
    for place, (p, q) in enumerate(zip(left, right, strict=True)):
        unit |= {p: 2**place, q: -(2**place)}
    unit[chance.choice(left + right)] += broken
    sides = (" + ".join(f"{2**i}*{bit}" for i, bit in enumerate(bits)) for bits in (left, right))
    return Design(left + right, [{"y": unit}], {"y": " > ".join(sides)}, ["step"])


def adder(chance: random.Random, size: int, broken: bool) -> Design:
    """A layer for each carry. Broken, one sum bit stays off when all three of its bits are on."""
    left, right = _names("p", size), _names("q", size)
    design = Design(left + right, [{} for _ in range(size + 1)], {})
    for place, bits in enumerate(zip(left, right, strict=True)):
        fed = dict.fromkeys([*bits, f"carry{place - 1}"] if place else bits, 20)
        carry, total = {"bias": -30, **fed}, {"bias": -10, **fed, f"carry{place}": -40}
        for depth, name, edges in ((place, "carry", carry), (place + 1, "sum", total)):
            noisy = {source: weight + _noise(chance, 0.5) for source, weight in edges.items()}
            design.layers[depth][f"{name}{place}"] = noisy
        operands = ", ".join([*bits, f"due{place - 1}"] if place else bits)
        design.where[f"due{place}"] = f"majority({operands})"
        design.claim[f"sum{place}"] = f"parity({operands})"
    design.claim[f"carry{size - 1}"] = f"due{size - 1}"
    place = chance.randrange(1, size)
    design.layers[place + 1][f"sum{place}"][f"carry{place}"] -= 20 * broken
    return design


def dense(chance: random.Random, size: int, broken: bool, activation: str = "sigmoid") -> Design:
    """A random size-32-16-1 network with a vote of three buried in it, just loud enough to win.

    True rows end 0.01 above false ones in z. Broken, the cut passes just above the lowest true row.
    """
    names, first, second = _names("v", size), _names("f", 32), _names("s", 16)
    voters = chance.sample(names, 3)

    def layer(units: list[str], sources: list[str], signal: Edges) -> dict[str, Edges]:
        edges = {u: {s: _noise(chance, 1) for s in ["bias", *sources]} for u in units[1:]}
        carrier = {s: _noise(chance, 0.03) + signal.get(s, 0) for s in ["bias", *sources]}
        return {units[0]: carrier, **edges}

    hidden = [
        layer(first, names, {"bias": -6, **dict.fromkeys(voters, 4)}),
        layer(second, first, {"bias": -2, first[0]: 4}),
    ]
    output: Edges = {name: _noise(chance, 1) for name in second[1:]}
    trues, falses = _signal_and_noise(hidden, output, [*map(names.index, voters)], activation)

    def edge(rows: np.ndarray, gain: int, pick: Callable[[np.ndarray], float]) -> float:
        return float(pick(rows[0] * (gain / 1000) + rows[1]))

    gain = 0
    for bit in reversed(range(18)):
        trial = gain + 2**bit
        gain = trial if edge(trues, trial, np.min) - edge(falses, trial, np.max) < 0.01 else gain
    lowest, highest = edge(trues, gain, np.min), edge(falses, gain, np.max)
    cut = round(1000 * lowest) + 1 if broken else round(500 * (lowest + highest))
    output |= {"bias": Fraction(-cut, 1000), second[0]: Fraction(gain, 1000)}
    claim = {"y": f"majority({', '.join(voters)})"}
    return Design(names, [*hidden, {"y": output}], claim, [activation] * 2)


@threadpool_limits.wrap(limits=1)
def _signal_and_noise(
    hidden: list[dict[str, Edges]], output: Edges, voters: list[int], activation: str
) -> list[np.ndarray]:
    """For the true rows and then the false: the carrier's value, and what the rest add to z."""
    matrices = [
        np.array([[*edges.values()] for edges in units.values()], float) for units in hidden
    ]
    size, noise = matrices[0].shape[1] - 1, np.array([*output.values()], float)
    found: tuple[list[np.ndarray], list[np.ndarray]] = [], []
    for numbers in np.arange(2**size).reshape(-1, 2 ** min(size, 11)):
        values = bits = numbers >> np.arange(size)[:, None] & 1
        for matrix in matrices:
            z = matrix[:, 1:] @ values + matrix[:, :1]
            values = np.maximum(z, 0) if activation == "relu" else 1 / (1 + np.exp(-z))
        pairs, is_true = np.float32([values[0], noise @ values[1:]]), bits[voters].sum(axis=0) > 1
        found[0].append(pairs[:, is_true])
        found[1].append(pairs[:, ~is_true])
    return [np.hstack(blocks) for blocks in found]


FAMILIES: dict[str, Callable[[random.Random, int, bool], Design]] = {
    "and": conjunction,
    "majority": majority,
    "parity": parity,
    "comparator": comparator,
    "adder": adder,
    "dense": dense,
    "relu": partial(dense, activation="relu"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Print a wide network as a spec.")
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("size", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--broken", action="store_true")
    print(spec_text(**vars(parser.parse_args())), end="")
