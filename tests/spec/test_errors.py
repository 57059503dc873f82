import random
import re

import pytest

from derive import SpecError, load
from derive.spec.dump import as_yaml
from derive.spec.sources import example_names

GATE = "layers:\n  - weights: [-30, 20, 20]\n"
THREE = "layers:\n  - weights: [-30, 20, 20, 20]\n"


def weights(text, before=""):
    return f"{before}layers:\n  - weights: {text}\n"


@pytest.fixture
def load_text(tmp_path):
    def loaded(text):
        path = tmp_path / "net.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load(path)

    return loaded


@pytest.mark.parametrize(
    ("text", "line", "pattern"),
    [
        ("", None, "empty"),
        ("title: x", None, "no network"),
        ("weights: [1, 2]", 1, "belongs to a layer"),
        ("title: Größe".encode("cp1252"), 1, "UTF-8"),
        (GATE + "tolerence: 1", 3, "did you mean `tolerance`"),
        (GATE + "claim: OR\nClaim: AND", 4, "twice"),
        (GATE + "---\n" + GATE, 4, "second document"),
        ("layers:\n\t- weights: [1, 2]", 2, "tab"),
        (weights("[1, 2") + "claim: NOT", 2, "not valid YAML"),
        (weights("[20, 20]", "inputs: 2\n"), 3, "needs 3.*add the bias"),
        (weights("[[1, 2], [3, 4], [5, 6]]", "architecture: 2-2\n"), 3, "layout: columns"),
        (weights("[[1, 2], [3, 4]]", "notation: row\n"), 3, "state `layout"),
        (weights("\n    - [1, 2, 3]\n    - [1, 2]"), 4, "row 2 has 2 numbers"),
        (weights("[[1, 2, 3], [4, 5, 6]]\n    biases: [1, 2, 3]"), 3, "layout: columns"),
        (weights("[-1,5, 1, 1]"), 2, "decimal comma"),
        (weights("-1,5 1 1"), 2, "decimals with a point"),
        (weights("[1, .inf]"), 2, "not a number"),
        (weights("[1, 1/0]"), 2, "divides by zero"),
        (weights("[1, 20k]"), 2, r"20\*k"),
        (weights("[1, 1/k]"), 2, "divided by a symbol"),
        (weights("[1, x1]"), 2, "names an input"),
        (weights("[1, true]"), 2, "neither a number"),
        (weights("[1, \"__import__('os')\"]"), 2, "cannot read"),
        (weights("[1, 1e999999999]"), 2, "too many digits"),
        (weights("[1, 9**9**9]"), 2, "too many digits"),
        (weights("[1, (a+b+c+d)**20]"), 2, "too involved"),
        (weights("[" * 200 + "]" * 200), 2, "nested"),
        (weights("{y: {x1: 1, y: 2}}"), 2, "earlier layer"),
        (weights("{y: {x1: 1, bias: 1, threshold: 2}}"), 2, "bias already"),
        (weights("[1, 2]", "inputs: [and]\n"), 1, "meaning of its own"),
        (weights("[1, 2, 3]", "inputs: [p, p]\n"), 1, "names two things"),
        (weights("[1, 2]", "activation: softmax\n"), 3, "always 1"),
        (weights("[1, 2]", "activation: step\nat_zero: -1\n"), 2, "between 0 and 1"),
        ("architecture: [100000, 100000]", 1, "too large"),
        ("architecture: 2-2-1\n" + GATE, 3, "lists 1 layer"),
        ("architecture: 2-1\ninputs: 3", 2, "must agree"),
        ("architecture: 2-1\nnotation: {weights: '\\input{x}'}", 2, "one symbol"),
        ("architecture: 2-1\nnotation: {weights: a}", 2, "both"),
        ("architecture: 2-1\nassume: [k > 0]", 2, "not a symbol"),
        ("architecture: 2-1\nfrozen: [t1_1_3]", 2, "this network's weights"),
        ("architecture: 2-1\ndata: [{x: [1], y: [1]}]", 2, "2 inputs"),
        (GATE + "claim: x1 ^ x2", 3, "`xor`.*`and`"),
        (GATE + "claim: x1 + x2", 3, "`or`.*sum"),
        (GATE + "claim: x1 * x2 > 0", 3, "by numbers only"),
        (GATE + "claim: x1 and x2 nand x1", 3, r"\(a and b\) nand c.*a and \(b nand c\)"),
        (GATE + "claim: x1 -> x2 -> x1", 3, "brackets"),
        (GATE + "claim: ! x1", 3, "quotes"),
        (GATE + "claim: !x1", 3, "quotes"),
        (GATE + "claim: [majority(x1, x2)]", 3, "quotes"),
        (GATE + "claim: NOT", 3, "takes 1 input"),
        (GATE + "claim: x3", 3, "`x3` is not an input"),
        (GATE + "claim: []", 3, "empty"),
        (GATE + "claim: " + "not " * 500 + "x1", 3, "nested"),
        (THREE + "claim: xor", 3, "odd.*exactly one"),
        (GATE + "coding: [-1, 1]\nclaim: x1 > x2", 4, "counts as -1"),
        (GATE + "domain: [0, 1, 2]\nclaim: AND", 4, "neither true nor false"),
        (GATE + "table: []", 3, "no numbers"),
        (GATE + "table:\n- [0, 0, 1]\n- [0, 0, 0]", 5, "earlier row"),
        (GATE + "table: [[0, 0, 2]]", 3, "neither true nor false"),
        (GATE + "table: [[0, 0, 1]]\nclaim: AND", 4, "ignored"),
        (GATE + "decision: argmax", 3, "two outputs"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_input_gets_its_line_and_cause(load_text, text, line, pattern):
    with pytest.raises(SpecError) as raised:
        load_text(text)
    error = raised.value
    assert error.place.file.endswith("net.yaml")
    assert error.place.line == line
    assert re.search(pattern, f"{error.cause} {error.hint}")


def test_an_error_points_at_its_column(load_text):
    with pytest.raises(SpecError) as raised:
        load_text(weights("[20, 20]", "inputs: 2\n"))
    assert str(raised.value).split("net.yaml")[1].splitlines() == [
        ":3:14: this row has 2 numbers, but a unit with 2 inputs needs 3 (the bias comes first)",
        "  - weights: [20, 20]",
        "             ^",
        "hint: add the bias, or give `biases:` or `bias: none` for the layer",
    ]


def test_aliases_cannot_multiply_without_limit(load_text):
    levels = [f"- &l{n} [{', '.join([f'*l{n - 1}'] * 10)}]" for n in range(1, 10)]
    with pytest.raises(SpecError, match="aliases"):
        load_text("\n".join(["layers:", "- &l0 [1]", *levels]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_files_read_the_same(load_text, encoding):
    text = "title: Größe\n" + GATE
    assert load_text(text.replace("\n", "\r\n").encode(encoding)) == load_text(text)


PIECES = [
    *"[]{}(),;:-+*/^!&|~'\"#<>=\n\t 01.e",
    *("x1", "a2_1", "and", "nand", "not", "majority(", "**", "1e400", "null", "\n  - ", "₁", "\0"),
    *("bias", "file: ", "&a ", "*a", "{}", "[]", "units: 2", "layout: columns", "biases: [1]"),
    *(f"\n{key}: " for key in ("inputs", "outputs", "where", "table", "domain", "assume", "data")),
    *(f"\n{key}: " for key in ("input", "architecture", "notation", "coding", "frozen", "digits")),
]


def outcomes(read, seeds, count):
    """Mutate texts at random. Anything but a result or a SpecError fails the test."""
    rng, seen = random.Random(7), set()
    for _ in range(count):
        text = rng.choice(seeds)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice([*PIECES, ""]) + text[at + rng.choice([0, 0, 1, 4]) :]
        try:
            read(text)
            seen.add("result")
        except SpecError as error:
            assert error.place and error.cause, text
            seen.add("error")
    return seen


def test_fuzzed_specs_give_a_result_or_a_clear_error(load_text):
    seeds = [as_yaml(load(name)) for name in example_names()]
    seeds.append(weights("[-3*k k k; 1 -2 -2]") + "assume: [0 < k < 1]\ninput: [[0, 1], [1, 1]]")
    seeds.append(GATE + "table: [[0, 1, 1]]\ndata: [{x: [0, 1], y: 1}]\nnotation: {weights: W}")
    assert outcomes(load_text, seeds, 4000) == {"result", "error"}


def test_fuzzed_formulas_give_a_result_or_a_clear_error():
    def rows(claim):
        spec = load({"architecture": "2-1", "claim": claim})
        return list(spec.claims.rows()), as_yaml(spec)

    seeds = ["x1 and (x2' or not x1)", "majority(x1, x2, x1 - 2*x2/3 >= 2**-1)", "0 < x1 + x2 < 2"]
    assert outcomes(rows, seeds, 6000) == {"result", "error"}


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        (THREE + "claim: x1 or x2 <- x3", "`b implies a`"),
        (weights("{y: {bias:-30, x1:20}}"), "space after its colon"),
        (weights("[3**13000, 1]"), "too many digits"),
        ("architecture: 10000-10000-1\nassume: [k > 0]", "more than 10,000 symbols"),
    ],
)
def test_slips_that_would_be_misread_or_take_for_ever(load_text, text, pattern):
    with pytest.raises(SpecError, match=pattern):
        load_text(text)
