"""What a lecturer would write with SymPy alone. As a script, it checks XNOR's truth table."""

from itertools import product

import sympy

XNOR = ([[-30, 20, 20], [10, -20, -20]], [[-10, 20, 20]])


def sigmoid(z):
    return 1 / (1 + sympy.exp(-z))


def output(layers, inputs):
    values = list(inputs)
    for rows in layers:
        values = [
            sigmoid(b + sum(w * a for w, a in zip(ws, values, strict=True))) for b, *ws in rows
        ]
    return values[0]


def computes_xnor(layers):
    x1, x2 = sympy.symbols("x1 x2")
    h = output(layers, (x1, x2))
    rows = product((0, 1), repeat=2)
    return all([bool(h.subs({x1: a, x2: b}).evalf() > 0.5) == (a == b) for a, b in rows])  # noqa: C419


def thetas(sizes):
    shapes = zip(sizes[1:], sizes, strict=False)
    return [
        sympy.Matrix(sympy.MatrixSymbol(f"Theta{j}", rows, columns + 1))
        for j, (rows, columns) in enumerate(shapes, 1)
    ]


def matrices_in_latex(sizes):
    return [sympy.latex(theta) for theta in thetas(sizes)]


def gradients_by_diff(sizes):
    matrices = thetas(sizes)
    h = output([theta.tolist() for theta in matrices], sympy.symbols(f"x1:{sizes[0] + 1}"))
    y = sympy.Symbol("y")
    loss = -(y * sympy.log(h) + (1 - y) * sympy.log(1 - h))
    return [sympy.diff(loss, weight) for theta in matrices for weight in theta]


if __name__ == "__main__":
    print(computes_xnor(XNOR))
