"""Timing work beside its peer, in this process or as a whole process."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

DERIVE = str(Path(sys.executable).with_name("derive"))

# A child's peak memory starts from its parent's, so the parent must be a small process.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Measurement:
    work: str
    peer: str
    seconds: float
    peer_seconds: float | None
    target: str
    met: bool
    note: str = ""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float | None = None
    """Peak resident memory; known for whole processes."""


Work = Callable[[], Cost]


def call(function: Callable[[], object], before: Callable[[], object] = lambda: None) -> Work:
    def work() -> Cost:
        before()
        start = time.perf_counter()
        function()
        return Cost(time.perf_counter() - start)

    return work


def process(*commands: Sequence[str | Path]) -> Work:
    """Run commands one after the other. Each must succeed."""

    def one(command: Sequence[str | Path]) -> tuple[float, float]:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *command]
        done = subprocess.run(launch, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr}")
        seconds, peak = map(float, done.stdout.split())
        return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)

    def work() -> Cost:
        seconds, megabytes = zip(*map(one, commands), strict=True)
        return Cost(sum(seconds), max(megabytes))

    return work


def side_by_side(*works: Work, rounds: int = 5) -> list[Cost]:
    """Take turns, after one round to warm the disk cache, and keep each one's median."""
    costs = [[work() for work in works] for _ in range(rounds + 1)][1:]
    return [
        Cost(median(cost.seconds for cost in column), column[-1].megabytes)
        for column in zip(*costs, strict=True)
    ]


def compared(
    work: str,
    peer: str,
    ours: Work,
    theirs: Work,
    *,
    faster: float | None = None,
    at_most: float | None = None,
    rounds: int = 5,
) -> Measurement:
    """Hold work to being `faster` times as fast as its peer, or to `at_most` times its time."""
    mine, other = side_by_side(ours, theirs, rounds=rounds)
    target = f"{faster:g}× faster" if faster else f"at most {at_most:g}×" if at_most else ""
    allowed = 1 / faster if faster else at_most or float("inf")
    memory = f"{mine.megabytes:.0f} MB, peer {other.megabytes:.0f} MB" if mine.megabytes else ""
    met = mine.seconds <= allowed * other.seconds
    return Measurement(work, peer, mine.seconds, other.seconds, target, met, memory)
