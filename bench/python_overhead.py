"""Times campaigns from Python against the command line, and checks that their results agree.

    PYTHONPATH=build/python /usr/bin/python3 bench/python_overhead.py

Each figure is the least of some runs, taken in turn. It takes about a minute.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import sonde

ROOT = Path(__file__).resolve().parent.parent
STUDY = ROOT / "studies" / "fire-escape.toml"
CASES = ((2, 9), (40, 3))  # Trials, and runs.


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def timed(action: Callable[[], object]) -> tuple[float, float]:
    """Seconds by the clock, and of CPU."""
    wall, cpu = time.perf_counter(), cpu_seconds()
    action()
    return time.perf_counter() - wall, cpu_seconds() - cpu


def check_same(first: sonde.Results, second: sonde.Results) -> None:
    for table in ("trials", "moves", "readings", "replays", "errors"):
        for column, values in getattr(first, table).items():
            if not column.startswith("cpu"):
                np.testing.assert_array_equal(values, getattr(second, table)[column], column)


def row(trials: int, runs: int) -> str:
    words = ["run", str(STUDY), "--trials", str(trials), "--out", "program.h5", "--overwrite"]
    script = f"import sonde; print(sonde.run({str(STUDY)!r}, trials={trials}, overwrite=True))"
    package = {**os.environ, "PYTHONPATH": str(Path(sonde.__file__).parent.parent)}
    ways: list[Callable[[], object]] = [
        lambda: subprocess.run([ROOT / "build" / "sonde", *words], check=True, capture_output=True),
        lambda: str(sonde.run(STUDY, "python.h5", trials=trials, overwrite=True)),
        lambda: subprocess.run(
            [sys.executable, "-c", script], check=True, capture_output=True, env=package
        ),
    ]
    least = np.min([[timed(way) for way in ways] for _ in range(runs)], axis=0)
    check_same(sonde.Results("program.h5"), sonde.Results("python.h5"))
    return f"| {trials} | {' | '.join(f'{wall:.3f} ({cpu:.3f})' for wall, cpu in least)} |"


def main() -> None:
    print("Seconds by the clock, and in brackets of CPU.\n")
    print("| Trials | `sonde run` | `sonde.run()` | With Python's start |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for trials, runs in CASES:
            print(row(trials, runs), flush=True)


if __name__ == "__main__":
    main()
