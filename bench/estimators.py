"""Times Sonde's mutual information against scikit-learn's, on the same points and one thread.

    python3 bench/estimators.py [--points N] [--bench build/sonde_bench]

It needs scikit-learn, and fails if the values differ or either is under 10 times as fast.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import feature_selection  # type: ignore[import]
from threadpoolctl import threadpool_limits  # type: ignore[import]

REPEATS = 5
LEAST_SPEED_UP = 10
TOLERANCE_NATS = 1e-5  # scikit-learn adds a little noise, which moves a few neighbours.


class Timing(NamedTuple):
    nats: float
    cpu_ms: float


def time_sonde(bench: Path, name: str, pairs: NDArray[np.float64]) -> Timing:
    with tempfile.NamedTemporaryFile() as file:
        pairs.tofile(file.name)
        printed = subprocess.check_output(
            [
                bench.resolve(),
                f"--benchmark_filter=^information/{name}$",
                f"--benchmark_repetitions={REPEATS}",
                "--benchmark_format=json",
            ],
            env={**os.environ, "SONDE_BENCH_PAIRS": file.name},
        )
    runs = [run for run in json.loads(printed)["benchmarks"] if run["run_type"] == "iteration"]
    return Timing(runs[0]["nats"], median(run["cpu_time"] for run in runs))


def time_scikit_learn(estimate: Callable[[], Any]) -> Timing:
    seconds = []
    with threadpool_limits(1):
        for _ in range(REPEATS):
            start = time.process_time()
            nats = float(estimate()[0])
            seconds.append(time.process_time() - start)
    return Timing(nats, 1000 * median(seconds))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--points", type=int, default=100_000)
    parser.add_argument("--bench", type=Path, default=Path("build/sonde_bench"))
    arguments = parser.parse_args()

    x, noise = np.random.default_rng(0).standard_normal((2, arguments.points))
    y = x + noise
    rivals: dict[str, Callable[[], Any]] = {
        "ksg": lambda: feature_selection.mutual_info_regression(y[:, None], x, random_state=0),
        "ross": lambda: feature_selection.mutual_info_classif(y[:, None], x > 0, random_state=0),
    }
    passed = True
    for name, rival in rivals.items():
        ours = time_sonde(arguments.bench, name, np.stack([x, y]))
        theirs = time_scikit_learn(rival)
        speed_up = theirs.cpu_ms / ours.cpu_ms
        print(
            f"{name:4}  Sonde {ours.nats:.8f} nats in {ours.cpu_ms:.1f} ms,  "
            f"scikit-learn {theirs.nats:.8f} in {theirs.cpu_ms:.1f} ms:  {speed_up:.1f}x"
        )
        passed &= abs(ours.nats - theirs.nats) <= TOLERANCE_NATS
        passed &= speed_up >= LEAST_SPEED_UP
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
