"""Ten times the job may take ten times the time and the memory, and no more."""

from collections.abc import Callable, Iterator

import inputs
from commands import derive
from measure import Measurement, Work, side_by_side

JOBS: dict[str, tuple[int, Callable[[int], Work]]] = {
    "`build`, {:,} pages": (30, lambda pages: derive("build", "-f", inputs.site(pages))),
    "`forward`, 784-{}-10": (128, lambda units: derive("forward", inputs.trained(784, units, 10))),
    "`verify`, a table of {:,} rows": (5000, lambda rows: derive("verify", inputs.table(rows))),
    "`check`, {:,} students": (
        1000,
        lambda count: derive("check", "2-2-1", inputs.answers(count), "--set", "claim=XNOR"),
    ),
}


def measure() -> Iterator[Measurement]:
    for name, (usual, job) in JOBS.items():
        large, small = side_by_side(job(10 * usual), job(usual), rounds=1)
        met = large.seconds <= 10 * small.seconds and large.megabytes <= 10 * small.megabytes
        memory = f"{large.megabytes:.0f} MB, peer {small.megabytes:.0f} MB"
        names = name.format(10 * usual), name.format(usual)
        yield Measurement(*names, large.seconds, small.seconds, "at most 10×", met, memory)
