"""Delimited text as spreadsheets and libraries save it, split into cells."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derive.spec.values import Scalar, Source, Value


@dataclass(frozen=True)
class Record:
    spot: Value
    cells: list[str]

    def scalar(self, text: str) -> Scalar:
        return Scalar(self.spot.source, self.spot.position, text)


def source(data: bytes, file: str) -> Source:
    """Titles may be in any encoding, since digits and delimiters are the same in all."""
    text = data.decode(json.detect_encoding(data), errors="replace")
    return Source(file, re.split("\r\n|[\n\r]", text))


def records(text: Source, lines: Sequence[int], delimiter: str | None) -> Iterator[Record]:
    """Yield the records that hold something. Without a delimiter, spaces separate the cells."""
    if delimiter is None:
        found = (Record(Value(text, (line, 0)), text.lines[line].split()) for line in lines)
        yield from (record for record in found if record.cells)
        return
    reader = csv.reader(
        (text.lines[line] + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True
    )
    start = 0
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield Record(Value(text, (lines[start], 0)), cells)
            start = reader.line_num
    except csv.Error as error:
        spot = Value(text, (lines[start], 0))
        raise spot.error(f"cannot read this row: {error}", "check its quotes") from None
