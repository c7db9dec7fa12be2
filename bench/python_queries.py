"""Prints the time of campaigns whose query is a NumPy function, against the same expression.

    PYTHONPATH=build/python python3 bench/python_queries.py [--threads N] [--only TEXT]

The survey has 36 sites and 5 moves. Times are in CPU seconds, and include loading the study.
It takes about two minutes.
"""

import argparse
import itertools
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import sonde
from sonde.arrays import Array

SIDE = 6
LEAST_SECONDS = 0.4
LENGTH = 2.0
FIELD = {"name": "t", "type": "normal", "mean": 0, "sd": 1, "length": LENGTH}

# A model, and its sensor.
MODELS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "table": ({"kind": "patches"}, {"attribute": "seep", "flip": 0.1}),
    "Gaussian": ({"kind": "acygp", "attribute": [FIELD]}, {"attribute": "t", "noise": 0.3}),
}
# A model, an expression, and the same in NumPy.
QUERIES = [
    ("table", "count(seep and depth > 500)", "deep_seeps"),
    ("table", "count(seep and visited)", "seeps_by_mask"),
    ("table", "count(seep and visited)", "seeps_over_visited"),
    ("Gaussian", "max(t)", "peak"),
    ("Gaussian", "mean(t)", "average"),
    ("Gaussian", "mean(t)", "average_linear"),
    ("Gaussian", "max(t where visited)", "peak_by_mask"),
    ("Gaussian", "max(t where visited)", "peak_over_visited"),
    ("Gaussian", "sum(max(t, 0) where visited)", "gain_by_mask"),
    ("Gaussian", "sum(max(t, 0) where visited)", "gain_over_visited"),
]


@sonde.worlds
def patches(count: int, rng: np.random.Generator, sites: sonde.Sites) -> Array:
    assert sites.positions is not None
    squares = ((sites.positions[:, None] - sites.positions) ** 2).sum(axis=2)
    field = rng.multivariate_normal(np.zeros(len(sites)), np.exp(-squares / 2 / LENGTH**2), count)
    return field > 0.8


@sonde.query_function(returns=float)
def deep_seeps(worlds: sonde.Worlds) -> Any:
    return (worlds["seep"] & (worlds["depth"] > 500)).sum(axis=1)


@sonde.query_function(returns=float)
def seeps_by_mask(worlds: sonde.Worlds, visited: Array) -> Any:
    return worlds["seep"][:, visited].sum(axis=1)


@sonde.query_function(returns=bool, over_visited="count")
def seeps_over_visited(worlds: sonde.Worlds) -> Any:
    return worlds["seep"]


@sonde.query_function(returns=float)
def peak(worlds: sonde.Worlds) -> Any:
    return worlds["t"].max(axis=1)


@sonde.query_function(returns=float)
@sonde.query_function(returns=float, linear=True, name="average_linear")
def average(worlds: sonde.Worlds) -> Any:
    return worlds["t"].mean(axis=1)


@sonde.query_function(returns=float)
def peak_by_mask(worlds: sonde.Worlds, visited: Array) -> Any:
    return worlds["t"][:, visited].max(axis=1) if visited.any() else np.zeros(len(worlds))


@sonde.query_function(returns=float, over_visited="max")
def peak_over_visited(worlds: sonde.Worlds) -> Any:
    return worlds["t"]


@sonde.query_function(returns=float)
def gain_by_mask(worlds: sonde.Worlds, visited: Array) -> Any:
    return np.maximum(worlds["t"][:, visited], 0).sum(axis=1)


@sonde.query_function(returns=float, over_visited="sum")
def gain_over_visited(worlds: sonde.Worlds) -> Any:
    return np.maximum(worlds["t"], 0)


def timed(study: dict[str, Any], of: str, trials: int, threads: int) -> tuple[float, Array]:
    start = time.process_time()
    results = sonde.run({**study, "query": {"of": of}}, trials=trials, threads=threads)
    return time.process_time() - start, results.trials["score"]


def compare(study: dict[str, Any], expression: str, call: str, threads: int) -> str:
    trials = threads
    while True:
        theirs, their_scores = timed(study, expression, trials, threads)
        ours, our_scores = timed(study, call, trials, threads)
        if theirs + ours > LEAST_SECONDS:
            break
        trials *= 3
    same = "same" if np.allclose(their_scores, our_scores, rtol=1e-5, atol=1e-6) else "differ"
    return f"{trials} | {theirs:.3f} | {ours:.3f} | {ours / theirs:.1f} | {same}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--only", default="", help="part of the NumPy functions' names")
    arguments = parser.parse_args()
    print("| Model | Expression | Function | Planner | Trials | Expression, s | NumPy, s ", end="")
    print(f"| Ratio | Scores |\n{'|---' * 9}|")
    with tempfile.TemporaryDirectory() as folder:
        sites = Path(folder, "sites.csv")
        # On a regular grid routes tie, and rounding would choose between them.
        points = np.argwhere(np.ones((SIDE, SIDE))) + np.random.default_rng(1).random((SIDE**2, 2))
        rows = (f"s{at},{x},{y},{200 * y}" for at, (x, y) in enumerate(points))
        sites.write_text("\n".join(["id,x,y,depth", *rows]))
        for (name, expression, function), kind in itertools.product(QUERIES, ("qdas", "adaptive")):
            if arguments.only in function:
                model, sensor = MODELS[name]
                scenario = {"kind": "survey", "sites": sites, "moves": 5, "sensor": sensor}
                study = {"scenario": scenario, "model": model, "planner": {"kind": kind}}
                cells = compare(study, expression, f"{function}()", arguments.threads)
                print(f"| {name} | `{expression}` | `{function}` | {kind} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
