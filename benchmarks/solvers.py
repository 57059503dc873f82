"""Peers for `derive.verify`: z3, CP-SAT, and Arb on one row after another.

The two solvers take sigmoids for steps, which is a different and easier problem. As a script, this
times one peer on one spec, in a process of its own, since OR-Tools and HiGHS cannot share one.
"""

import importlib
import json
import math
import sys
import time
from fractions import Fraction
from functools import partial, reduce
from operator import xor
from statistics import median

from flint import arb, arb_mat, fmpq

from derive.model.formula import Comparison, Defined, Gate, Input, Not
from derive.spec import load

TIME_LIMIT = 10


class Z3:
    def __init__(self, z3):
        self.z3, self.context = z3, z3.Context()
        self.negation, self.conjunction = z3.Not, z3.And

    def variable(self, name):
        return self.z3.Bool(name, self.context)

    def parity(self, literals):
        return reduce(xor, literals)

    def at_least(self, terms, least):
        if abs(least) + sum(abs(weight) for _, weight in terms) < 2**31:
            return self.z3.PbGe(terms, least)
        return self.z3.Sum([self.z3.If(literal, weight, 0) for literal, weight in terms]) >= least

    def verdict(self, faults):
        solver = self.z3.Solver(ctx=self.context)
        solver.set(timeout=1000 * TIME_LIMIT)
        solver.add(self.z3.Or(faults))
        return {"unsat": "proved", "sat": "refuted"}.get(str(solver.check()), "undecided")


class CpSat:
    def __init__(self, cp_model):
        self.cp, self.model = cp_model, cp_model.CpModel()
        self.variable = self.model.new_bool_var

    def negation(self, literal):
        return ~literal

    def conjunction(self, literals):
        result = self.variable("")
        self.model.add_bool_and(literals).only_enforce_if(result)
        self.model.add_bool_or([result, *(~literal for literal in literals)])
        return result

    def parity(self, literals):
        result = self.variable("")
        self.model.add_bool_xor([*literals, ~result])
        return result

    def at_least(self, terms, least):
        result, total = self.variable(""), self._sum(terms)
        self.model.add(total >= least).only_enforce_if(result)
        self.model.add(total < least).only_enforce_if(~result)
        return result

    def relu(self, terms, constant, largest):
        result = self.model.new_int_var(0, largest, "")
        self.model.add_max_equality(result, [self._sum(terms) + constant, 0])
        return result

    def verdict(self, faults):
        self.model.add_bool_or(faults)
        solver = self.cp.CpSolver()
        solver.parameters.max_time_in_seconds = TIME_LIMIT
        verdicts = {self.cp.INFEASIBLE: "proved", self.cp.OPTIMAL: "refuted"}
        return verdicts.get(solver.solve(self.model), "undecided")

    def _sum(self, terms):
        if sum(abs(weight) for _, weight in terms) >= 2**62:
            raise OverflowError("CP-SAT holds only 64-bit integers")
        return self.cp.LinearExpr.weighted_sum(*zip(*terms, strict=True))


def by_solver(kind, library, spec):
    """Ask a solver for a row on which a claimed unit differs from its formula."""
    solver, claims = kind(library), spec.claims
    inputs, defined = [solver.variable(node.name) for node in spec.network.inputs], []
    try:
        nodes = _encoded_network(solver, spec.network, inputs)
    except OverflowError:
        return "undecided"
    encoded = partial(_encoded_formula, solver, inputs, defined)
    defined += (encoded(definition.formula) for definition in claims.definitions)
    pairs = zip(claims.units, claims.formulas, strict=True)
    return solver.verdict([solver.parity([nodes[u], encoded(c.formula)]) for u, c in pairs])


def _encoded_network(solver, network, inputs):
    """Give each node a literal; or for a ReLU an integer, which is its value times a scale."""
    nodes, scales, largest = [*inputs], [1] * len(inputs), [1] * len(inputs)
    for unit in network.units:
        weights = [w / scales[s] for s, w in zip(unit.sources, unit.weights, strict=True)]
        scale = math.lcm(*(weight.denominator for weight in [unit.bias, *weights]))
        bias, *whole = (int(weight * scale) for weight in [unit.bias, *weights])
        edges = list(zip(unit.sources, whole, strict=True))
        terms = [(nodes[source], weight) for source, weight in edges]
        is_relu = network.layer_of(unit.number).activation.name == "relu"
        top = max(0, bias + sum(largest[s] * max(w, 0) for s, w in edges)) if is_relu else 1
        nodes.append(solver.relu(terms, bias, top) if is_relu else solver.at_least(terms, 1 - bias))
        scales.append(scale if is_relu else 1)
        largest.append(top)
    return nodes


def _encoded_formula(solver, inputs, defined, formula):
    encoded = partial(_encoded_formula, solver, inputs, defined)
    match formula:
        case Input(node):
            return inputs[node]
        case Defined(position):
            return defined[position]
        case Not(operand):
            return solver.negation(encoded(operand))
        case Gate("and", operands):
            return solver.conjunction([*map(encoded, operands)])
        case Gate("parity" | "xor", operands):
            return solver.parity([*map(encoded, operands)])
        case Gate("majority", operands):
            return solver.at_least([(encoded(x), 1) for x in operands], len(operands) // 2 + 1)
        case Comparison((left, right), (">",)):
            sides = ((1, left), (-1, right))
            terms = [(encoded(x), sign * int(factor)) for sign, side in sides for factor, x in side]
            return solver.at_least(terms, 1)
    raise NotImplementedError(formula)


def by_arb(spec):
    """Enclose a dense sigmoid network's last sum on each row, with Arb's own matrix product."""
    *hidden, last = (
        arb_mat([[_ball(w) for w in (unit.bias, *unit.weights)] for unit in layer.units])
        for layer in spec.network.layers
    )
    one = arb(1)
    for row in spec.claims.rows():
        values = [x.numerator for x in row.inputs]
        for matrix in hidden:
            sums = -(matrix * arb_mat(len(values) + 1, 1, [one, *values]))
            values = [one / (one + z.exp()) for z in sums.entries()]
        z = (last * arb_mat(len(values) + 1, 1, [one, *values]))[0, 0]
        if not (z > 0 if row.wanted[0] else z < 0):
            return "undecided" if 0 in z else "refuted"
    return "proved"


def _ball(number: Fraction):
    return arb(fmpq(number.numerator, number.denominator))


def timed(peer, path):
    """Return a peer's verdict, and its median time if it is quick enough to run several times."""
    if peer == "Arb":
        prove = by_arb
    else:
        kind, module = {"z3": (Z3, "z3"), "CP-SAT": (CpSat, "ortools.sat.python.cp_model")}[peer]
        prove = partial(by_solver, kind, importlib.import_module(module))
    spec, times = load(path), []
    while len(times) < 5 and sum(times) < 1:
        start = time.perf_counter()
        verdict = prove(spec)
        times.append(time.perf_counter() - start)
    return verdict, median(times)


if __name__ == "__main__":
    print(json.dumps(timed(*sys.argv[1:])))
