#!/usr/bin/env python3
"""compare.py CUTOR FILE.cu...: profiles each program, and compares with the times in FILE.json."""

import itertools
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

# Two launches that differ by less need not come out in the right order.
CLEAR_RATIO = 1.5


def profile(cutor: str, source: Path) -> Iterator[tuple[str, float, float, str]]:
    """Gives the name, measured time, estimated time and bound of each launch."""
    measured = json.loads(source.with_suffix(".json").read_text())
    with tempfile.NamedTemporaryFile() as report:
        options = ["--card", measured["card"], "--report", report.name]
        command = [cutor, "profile", str(source), *options]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        launches = json.loads(Path(report.name).read_text())["launches"]
    for real, launch in zip(measured["launches"], launches, strict=True):
        name, estimate = f"{source.stem}: {real['kernel']}", launch["estimate"]
        yield name, real["ms"], estimate["ms"], estimate["bound"]


def main(cutor: str, *sources: str) -> None:
    ratios, orders = [], []
    print(
        "| Launch | Measured, ms | Estimated, ms | Error | Bound |\n|---|--:|--:|--:|---|"
    )
    for source in sources:
        times = []
        for name, real, ms, bound in profile(cutor, Path(source)):
            times.append((real, ms))
            ratios.append(ms / real)
            row = f"| {name} | {real:.4f} | {ms:.4f} | {ms / real - 1:+.0%} | {bound} |"
            print(row, flush=True)
        for fast, slow in itertools.combinations(sorted(times), 2):
            if slow[0] >= CLEAR_RATIO * fast[0]:
                orders.append(slow[1] > fast[1])
    print(
        f"\nMedian error: {statistics.median(abs(ratio - 1) for ratio in ratios):.0%}"
    )
    print(
        f"Within a factor of two: {sum(0.5 <= ratio <= 2 for ratio in ratios)} of {len(ratios)}"
    )
    print(f"Pairs in the right order: {sum(orders)} of {len(orders)}")


main(*sys.argv[1:])
