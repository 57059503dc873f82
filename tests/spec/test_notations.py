import pytest

from derive import load


@pytest.mark.parametrize(
    ("typed", "latex"),
    [
        ("σ", r"\sigma"),
        ("sigma", r"\sigma"),
        (r"\varphi", r"\varphi"),
        ("Λ", r"\Lambda"),
        ("ϕ", r"\phi"),
        ("ϑ", r"\vartheta"),
        (r"\boldsymbol{ψ}", r"\boldsymbol{\psi}"),
        ("ReLU", r"\mathrm{ReLU}"),
    ],
)
def test_a_symbol_may_be_typed_as_a_letter_a_name_or_a_command(typed, latex):
    assert load("2-1", notation={"activation": typed}).notation.activation == latex
