"""The `notation` key: a textbook's name, or one with single symbols changed."""

import re
import unicodedata
from dataclasses import replace
from typing import Any

from derive.model.notation import NOTATIONS, SYMBOL_PARTS, Notation
from derive.spec.values import Entries, Value

_GREEK = frozenset(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi "  # noqa: SIM905
    "pi rho sigma tau upsilon phi varphi chi psi omega "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split()
)
_STYLED = re.compile(r"\\(mathbf|mathcal|mathrm|mathsf|boldsymbol|operatorname)\s*\{(.*)\}")


def notation(value: Value) -> Notation:
    if not isinstance(value, Entries):
        return NOTATIONS[value.word("notation", NOTATIONS)]
    keys = value.keyed(("base", *SYMBOL_PARTS))
    base = NOTATIONS[keys.pop("base").word("notation", NOTATIONS) if "base" in keys else "ng"]
    changes: dict[str, Any] = {part: _symbol(typed) for part, typed in keys.items()}
    changed = replace(base, **changes)
    for part, symbol in changes.items():
        for other in SYMBOL_PARTS:
            if other != part and getattr(changed, other) == symbol:
                cause = f"`{symbol}` would stand for both `{part}` and `{other}`"
                raise keys[part].error(cause, f"change `{other}` too")
    return changed


def _symbol(value: Value) -> str:
    """Allow symbols only: any other LaTeX could make a false page, or run when it is compiled."""
    text = value.scalar("a symbol").text
    styled = _STYLED.fullmatch(text)
    core = styled[2].strip() if styled else text
    if len(core) == 1 and (name := unicodedata.name(core, "")).startswith("GREEK"):
        letter = name.split()[-1].lower().replace("lamda", "lambda")
        core = letter.title() if core.isupper() else letter
    if core.removeprefix("\\") in _GREEK:
        core = "\\" + core.removeprefix("\\")
    elif not (core.isascii() and core.isalpha() and len(core) <= 12):
        hint = r"write a letter, a word, \sigma or \mathbf{W}, and not in double quotes"
        raise value.mismatch("one symbol", hint)
    if styled:
        return rf"\{styled[1].replace('operatorname', 'mathrm')}{{{core}}}"
    return rf"\mathrm{{{core}}}" if core.isalpha() and len(core) > 1 else core
