"""Weight files in text: delimited tables, and what Octave's `save` writes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

from derive.errors import counted
from derive.spec import delimited, limits
from derive.spec.delimited import Record
from derive.spec.grid import Grid
from derive.spec.numbers import decimal, is_decimal, is_not_finite, plain_minus
from derive.spec.values import Source, Value, shortened

_OCTAVE_FIELD = re.compile(r"[#%] (name|type): (.*)")
_OCTAVE_TYPES = re.compile(r"(global )?(float |bool )?(matrix|scalar)|bool|u?int\d+ scalar")
_COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A|##+[,;\t])|%|//)")
_QUOTED = re.compile(r'"[^"]*"')
_NUMERIC = re.compile(r"[-+]?[.,]?[0-9]")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_MISSING = re.compile(r"NA|N/A|null|None|#.*", re.IGNORECASE)
_INDEX_HEADERS = ("index", "unnamed: 0", "id", "unit", "row", "neuron")


@dataclass(frozen=True)
class TextMatrix:
    source: Source
    lines: range
    octave_type: str = "matrix"

    def grid(self, header: bool | None, heights: Collection[int]) -> Grid:
        whole = Value(self.source, (self.lines.start - 1, 0) if self.lines.start else None)
        if not _OCTAVE_TYPES.fullmatch(self.octave_type):
            cause = f"this is not a plain matrix, but a {self.octave_type}"
            raise whole.error(cause, "save each layer's weights as full(double(…))")
        lines = [line for line in self.lines if not _COMMENT.match(self.source.lines[line])]
        delimiter = _delimiter([self.source.lines[line] for line in lines])
        records = _trimmed(list(delimited.records(self.source, lines, delimiter)))
        if not records:
            raise whole.error("there are no numbers in this file", "save the weights again")
        if sum(len(record.cells) for record in records) > limits.VALUES:
            raise whole.error(f"this has more than {limits.VALUES:,} numbers", "save it as .npz")
        headings, body = _split(records, header, heights)
        spots = [record.spot for record in body]
        return Grid(_numbers(body, delimiter), whole, spots, headings=headings)


def matrices(data: bytes, file: str, spot: Value) -> dict[str, TextMatrix]:
    """Find the matrices of a file by name. A plain table has the name ""."""
    source = delimited.source(data, file)
    if any("\0" in line for line in source.lines):
        hint = "weights are read from delimited text, .npy, .npz, .mat and .safetensors"
        raise spot.error(f"{file} is in a format that derive does not read", hint)
    fields = [(i, m) for i, line in enumerate(source.lines) if (m := _OCTAVE_FIELD.match(line))]
    variables = [
        (line, name[2], kind[2])
        for (line, name), (_, kind) in zip(fields, fields[1:], strict=False)  # noqa: RUF007
        if (name[1], kind[1]) == ("name", "type")
    ]
    ends = [line for line, _, _ in variables[1:]] + [len(source.lines)]
    return {
        name: TextMatrix(source, range(line + 1, end), kind)
        for (line, name, kind), end in zip(variables, ends, strict=False)
        if name != "<cell-element>"
    } or {"": TextMatrix(source, range(len(source.lines)))}


def _delimiter(lines: Sequence[str]) -> str | None:
    """Go by the last line that ends in a number, since titles may hold any punctuation."""
    for line in reversed(lines):
        if re.search(r"(^|[\s,;|\"])[-+−]?[0-9.][0-9.,eE+-]*[\s,;|\"]*$", line):
            bare = _QUOTED.sub("", line.strip(" "))
            found = next((mark for mark in ";\t|," if mark in bare), None)
            return found or ("," if '"' in line and " " not in bare else None)
    return ","


def _is_number(cell: str) -> bool:
    return is_decimal(cell.replace(",", ".")) or is_not_finite(cell)


def _trimmed(records: list[Record]) -> list[Record]:
    """Drop the notes below a table, and the empty columns on either side of it."""
    while records and not any(map(_looks_like_data, records[-1].cells)):
        records.pop()
    margin = min((next(i for i, cell in enumerate(r.cells) if cell) for r in records), default=0)
    return [Record(record.spot, record.filled[margin:]) for record in records]


def _looks_like_data(cell: str) -> bool:
    return bool(_NUMERIC.match(plain_minus(cell)) or _MISSING.fullmatch(cell) or _is_number(cell))


def _split(
    records: list[Record], header: bool | None, heights: Collection[int]
) -> tuple[Sequence[str], list[Record]]:
    """Find the columns' headings and the rows of numbers, without titles or an index column."""
    last = records[-1].cells
    labelled = len(last) > 1 and len(records) > 1 and _is_label(last[0])
    start = 0
    while start < len(records) - 1 and _is_heading(records, start, labelled):
        start += 1
    if not start and (_is_header_of_positions(records, heights) if header is None else header):
        start = 1
    headings, body = records[start - 1].cells if start else [], records[start:]
    if not body:
        raise records[0].spot.error("there are no numbers below this header", "drop `header`")
    corner = headings[0].lower() if len(headings) == len(last) else None
    firsts = [record.cells[0] for record in body]
    is_counter = corner in _INDEX_HEADERS and _counts_up(firsts)
    if corner == "" or is_counter or (labelled and all(map(_is_label, firsts))):
        return headings[1:], [Record(record.spot, record.cells[1:]) for record in body]
    return headings, body


def _is_label(cell: str) -> bool:
    return bool(cell) and not _looks_like_data(cell)


def _is_heading(records: Sequence[Record], position: int, labelled: bool) -> bool:
    """Tell a title or a header from a row of weights that has a slip in it."""
    cells, width = records[position].cells, len(records[-1].cells)
    numbers = sum(map(_looks_like_data, cells[labelled:]))
    if not numbers:
        return True
    if len(cells) != width:
        return any(map(_is_label, cells)) and not (labelled and numbers > 1)
    if cells[0]:
        return cells[0].lower() in ("bias", "b") and _counts_up(cells[1:])
    index = [record.cells[0] for record in records[position + 1 :]]
    return labelled or _counts_up(cells[1:]) or _counts_up(index)


def _counts_up(cells: Sequence[str], starts: Sequence[int] = (0, 1)) -> bool:
    return any(list(cells) == [str(n + start) for n in range(len(cells))] for start in starts)


def _is_header_of_positions(records: Sequence[Record], heights: Collection[int]) -> bool:
    """Decide about a first row of 0, 1, 2, …, which pandas writes as a header."""
    if len(records) == 1 or not _counts_up(records[0].cells, starts=(0,)):
        return False
    if (len(records) in heights) != (len(records) - 1 in heights):
        return len(records) - 1 in heights
    raise records[0].spot.error(
        "this row may be a header that numbers the columns, or may be weights",
        "add `header: true` or `header: false` beside `file`",
    )


def _numbers(body: Sequence[Record], delimiter: str | None) -> list[list[Fraction]]:
    width = len(body[0].cells)
    commas = [cell for record in body for cell in record.cells if "," in cell]
    if commas:
        points = any("." in cell for record in body for cell in record.cells)
        if points or (delimiter != ";" and all(map(_THOUSANDS.fullmatch, commas))):
            spot = next(record.spot for record in body if commas[0] in record.cells)
            cause = f"the comma in `{shortened(commas[0])}` may mark decimals, or thousands"
            raise spot.error(cause, "save the numbers with a decimal point and no grouping")
    for record in body:
        if len(record.cells) != width:
            cause = f"this row has {counted(len(record.cells), 'cell')}, but the first has {width}"
            raise record.spot.error(cause, "keep one matrix in the file, with no gaps")
    return [[_number(cell, record.spot) for cell in record.cells] for record in body]


def _number(cell: str, spot: Value) -> Fraction:
    if (found := decimal(cell.replace(",", "."), spot)) is None:
        cause = f"`{shortened(cell)}` is not a number" if cell else "a cell of this row is empty"
        raise spot.error(cause, "write 0 where there is no edge, and start a comment with #")
    return found
