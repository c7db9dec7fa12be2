"""Sets the certainty that `sonde fit` states on small tables against how often it is right.

    python3 bench/few_readings.py [--tables 100] [--seed 1]

Tables are drawn here, independently of Sonde. ± is one standard error, over tables.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

SONDE = Path(__file__).resolve().parent.parent / "build" / "sonde"

Array = NDArray[np.float64]


def smooth_field(places: Array, length: float, random: Generator) -> Array:
    squares = ((places[:, None] - places) ** 2).sum(axis=2)
    covariance = np.exp(-squares / (2 * length**2)) + 1e-9 * np.eye(len(places))
    field: Array = np.linalg.cholesky(covariance) @ random.normal(size=len(places))
    return field


def coin_tosses(log_odds: Array, random: Generator) -> Array:
    return (log_odds + random.logistic(size=log_odds.shape) > 0).astype(float)


def one_number(places: Array, random: Generator) -> Array:
    return (smooth_field(places, 0.3, random) + random.normal(0, 0.3, len(places)))[:, None]


def chain_of_numbers(places: Array, random: Generator) -> Array:
    own = np.column_stack([smooth_field(places, size, random) for size in (0.15, 0.3, 0.5, 0.2)])
    return np.cumsum(own + random.normal(0, 0.5, own.shape), axis=1)


def weak_labels(places: Array, random: Generator) -> Array:
    return coin_tosses(np.tile(1.5 * smooth_field(places, 0.1, random)[:, None], 5), random)


def chain_of_labels(places: Array, random: Generator) -> Array:
    columns = [coin_tosses(2 * smooth_field(places, 0.3, random), random)]
    for _ in range(4):
        log_odds = smooth_field(places, 0.3, random) + 3 * (columns[-1] - 0.5)
        columns.append(coin_tosses(log_odds, random))
    return np.column_stack(columns)


def label_among_numbers(places: Array, random: Generator) -> Array:
    numbers = chain_of_numbers(places, random)[:, :2]
    log_odds = 2 * numbers[:, 0] + smooth_field(places, 0.3, random)
    return np.column_stack([numbers, coin_tosses(log_odds, random)])


def rare_labels(places: Array, random: Generator) -> Array:
    fields = [smooth_field(places, 0.2, random) - 1.5 for _ in range(2)]
    return coin_tosses(np.column_stack(fields), random)


@dataclass(frozen=True)
class Kind:
    name: str
    draw: Callable[[Array, Generator], Array]
    rows: int
    empty: float = 0.2


NUMBERS = Kind("A chain of four numbers", chain_of_numbers, 18)
WEAK_LABELS = Kind("Five weakly related binary attributes", weak_labels, 24, empty=0.3)
KINDS = (
    Kind("One number", one_number, 20),
    NUMBERS,
    WEAK_LABELS,
    Kind("A chain of five binary attributes", chain_of_labels, 30),
    Kind("A binary attribute that follows one of two numbers", label_among_numbers, 30),
    Kind("Two unrelated binary attributes that are mostly 0", rare_labels, 30),
)


def claims(kind: Kind, random: Generator, program: Path, folder: Path) -> Array:
    """Fills a new table. Each row is a claim's stated chance, and whether it is right. Claims are
    the filled labels if there are any, and otherwise the 90% intervals."""
    places = random.uniform(size=(kind.rows, 2))
    values = kind.draw(places, random)
    gaps = random.uniform(size=values.shape) < kind.empty
    names = "abcdef"[: values.shape[1]]
    cells = np.where(gaps, "", np.char.mod("%.9g", values))
    rows = [["x", "y", *names], *np.hstack([places.astype(str), cells])]
    (folder / "t.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    command = [str(program), "fit", "t.csv", "--inputs", "x,y", "--threads", "1", "--overwrite"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    header, *lines = (folder / "t-filled.csv").read_text().splitlines()
    filled = dict(zip(header.split(","), np.genfromtxt(lines, delimiter=",").T, strict=True))
    labels: list[Array] = []
    numbers: list[Array] = []
    for name, truth, gap in zip(names, values.T, gaps.T, strict=True):
        miss = abs(filled[name] - truth)
        if name + "_chance" in filled:
            chance = filled[name + "_chance"]
            labels.append(np.column_stack([np.maximum(chance, 1 - chance), miss == 0])[gap])
        elif name + "_sd" in filled:  # A column that never varies is left out.
            held = miss < 1.645 * filled[name + "_sd"]
            numbers.append(np.column_stack([np.full(kind.rows, 0.9), held])[gap])
    return np.vstack(labels or numbers)


def measure(
    kind: Kind, tables: int, seed: int, program: Path = SONDE
) -> tuple[float, float, float]:
    """The mean chance stated, the share of claims that are right, and the gap's standard error."""
    random = np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as folder:
        each = [claims(kind, random, program, Path(folder)) for _ in range(tables)]
    pooled = np.vstack(each)
    stated, right = pooled.mean(axis=0)
    residuals = [(table[:, 0] - table[:, 1] - (stated - right)).sum() for table in each]
    return stated, right, float(np.std(residuals, ddof=1) * np.sqrt(tables) / len(pooled))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("| Table | Rows | Stated | Right | Stated less right |")
    print("|---|---|---|---|---|")
    for kind in KINDS:
        stated, right, se = measure(kind, options.tables, options.seed)
        gap = f"{100 * (stated - right):+.1f} ± {100 * se:.1f}"
        print(f"| {kind.name} | {kind.rows} | {stated:.0%} | {right:.0%} | {gap} |", flush=True)


if __name__ == "__main__":
    main()
