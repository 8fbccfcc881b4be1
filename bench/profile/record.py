#!/usr/bin/env python3
"""record.py CARD FILE.cu...: times each launch with Nsight Compute, and writes FILE.json."""

import csv
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

METRICS = {
    "ms": "gpu__time_duration.sum",
    "registers": "launch__registers_per_thread",
    "warp_instructions": "smsp__inst_executed.sum",
    "dram_bytes": "dram__bytes.sum",
    "l2_sectors": "lts__t_sectors.sum",
    "l1_wavefronts": "l1tex__data_pipe_lsu_wavefronts.sum",
}
NCU = "ncu --csv --page raw --print-units base --clock-control none --cache-control all --metrics"


def record(source: str) -> Iterator[dict[str, object]]:
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/program"
        subprocess.run(
            ["nvcc", "-O3", "-arch=native", source, "-o", program], check=True
        )
        command = [*NCU.split(), ",".join(METRICS.values()), program]
        printed = subprocess.check_output(command, text=True, timeout=120)
    rows = list(
        csv.DictReader(line for line in printed.splitlines() if line.startswith('"'))
    )
    for row in rows[1:]:  # The first row has the units.
        counts = {
            name: int(float(row[key].replace(",", ""))) for name, key in METRICS.items()
        }
        kernel = row["Kernel Name"].split("(")[0].removeprefix("void ")
        yield {"kernel": kernel, **counts, "ms": counts["ms"] / 1e6}


for source in sys.argv[2:]:
    launches = ",\n  ".join(json.dumps(launch) for launch in record(source))
    text = f'{{"card": {json.dumps(sys.argv[1])}, "launches": [\n  {launches}\n]}}\n'
    Path(source).with_suffix(".json").write_text(text)
