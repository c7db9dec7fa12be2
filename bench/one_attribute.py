"""Times `sonde fit` against scikit-learn on one attribute, and compares their likelihoods.

    OPENBLAS_NUM_THREADS=1 python3 bench/one_attribute.py

Both fit an RBF kernel and white noise about the mean of the readings. scikit-learn makes one run
from its default start, and scores both answers. Sonde's time is that of its whole process.
"""

import json
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.gaussian_process import GaussianProcessRegressor  # type: ignore[import]
from sklearn.gaussian_process.kernels import (  # type: ignore[import]
    RBF,
    ConstantKernel,
    WhiteKernel,
)

SONDE = Path(__file__).resolve().parent.parent / "build" / "sonde"
# Points, and how many tables of that size.
SIZES = ((300, 10), (2000, 2))


def draw(points: int, seed: int) -> NDArray[np.float64]:
    """Rows of x, y and a value, on a square that is seven lengths wide."""
    random = np.random.default_rng(seed)
    places = random.uniform(0, 10, (points, 2))
    covariance = (RBF(10 / 7) + WhiteKernel(0.2**2))(places)
    return np.column_stack([places, np.linalg.cholesky(covariance) @ random.normal(size=points)])


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compare(table: NDArray[np.float64], folder: str) -> tuple[float, float, float]:
    """Returns Sonde's CPU seconds, scikit-learn's, and Sonde's lead in log likelihood."""
    np.savetxt(Path(folder) / "table.csv", table, delimiter=",", header="x,y,v", comments="")
    command = [str(SONDE), "fit", "table.csv", "--inputs", "x,y", "--threads", "1", "--json"]
    start = children_cpu()
    printed = subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout
    ours = children_cpu() - start

    peer = GaussianProcessRegressor(ConstantKernel() * RBF() + WhiteKernel(), normalize_y=True)
    start = time.process_time()
    peer.fit(table[:, :2], table[:, 2])
    theirs = time.process_time() - start

    law = json.loads(printed)["attributes"][0]
    scale = table[:, 2].std()
    numbers = [(law["sd"] / scale) ** 2, law["length"][0], (law["scatter"] / scale) ** 2]
    lead = peer.log_marginal_likelihood(np.log(numbers)) - peer.log_marginal_likelihood_value_
    return ours, theirs, lead


def main() -> None:
    print("| Points | Sonde | scikit-learn | Ratio | Least lead in log likelihood |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for points, tables in SIZES:
            results = np.array([compare(draw(points, seed), folder) for seed in range(tables)])
            ours, theirs, _ = results.mean(axis=0)
            cells = f"{ours:.3f} s | {theirs:.3f} s | {theirs / ours:.1f}"
            print(f"| {points:,} | {cells} | {results[:, 2].min():.5f} |", flush=True)


if __name__ == "__main__":
    main()
