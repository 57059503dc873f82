"""Numbers and words as a label's LaTeX, and a label as words."""

from derive.figures.typeset import typeset
from derive.model.markup import escape_latex
from derive.model.numerals import SUBSCRIPTS, SUPERSCRIPTS, Numeral

_RAISED = SUPERSCRIPTS | str.maketrans("()−", "⁽⁾⁻")


def number(numeral: Numeral) -> str:
    """Write a number on one line, marked if it has been rounded."""
    digits = numeral.ascii if numeral.denominator else numeral.latex
    return digits if numeral.exact else rf"{{\approx}}\,{{{digits}}}"


def words(text: str) -> str:
    return rf"\text{{{escape_latex(text)}}}"


def spoken(latex: str) -> str:
    """Write a label as plain text, for a figure's description."""
    runs = list(typeset(latex).runs)
    for i in range(1, len(runs)):
        if runs[i].rise < 0 < runs[i - 1].rise:
            runs[i - 1 : i + 1] = runs[i], runs[i - 1]
    scripts = (_RAISED if run.rise > 0 else SUBSCRIPTS if run.rise else {} for run in runs)
    return "".join(run.text.translate(table) for run, table in zip(runs, scripts, strict=True))
