"""Writes the benchmark problems: a study for each, with no planners, and its data beside it.

    python3 bench/families.py {tune,report} FOLDER [--each N]

The two splits share no seed. Tune a planner only on the first, and quote figures only from the
second. A problem depends on its split, its family's name and its number, and on nothing else.
"""

import argparse
import csv
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Reals = NDArray[np.float64]
SPLITS = ("tune", "report")


class Family(NamedTuple):
    name: str
    ground: Callable[[Generator, Path], str]  # Writes the data; returns [scenario] and [model].
    query: str
    solvable: bool = True  # Whether the planner `exact` can take it.


def write_table(
    study: Path, part: str, header: Sequence[str], rows: Iterable[Iterable[object]]
) -> str:
    """Returns the file's name, as the study spells it."""
    file = study.with_name(f"{study.stem}-{part}.csv")
    with file.open("w", newline="") as out:
        csv.writer(out, lineterminator="\n").writerows([header, *rows])
    return file.name


def distances(points: Reals) -> Reals:
    result: Reals = np.linalg.norm(points[:, None] - points[None], axis=2)
    return result


def scatter(random: Generator, count: int) -> Reals:
    """Points at one to a unit of area, no two closer than 0.6."""
    points: list[Reals] = []
    while len(points) < count:
        point = random.uniform(0, np.sqrt(count), 2).round(3)
        if all(np.linalg.norm(point - other) >= 0.6 for other in points):
            points.append(point)
    return np.array(points)


def connecting_range(points: Reals, least: float) -> float:
    """The shortest range, from `least` up in tenths, that leaves no point cut off."""
    joined = np.linalg.matrix_power(1.0 * (distances(points) <= least), len(points))
    return least if joined.all() else connecting_range(points, round(least + 0.1, 1))


def central(points: Reals) -> int:
    return int(distances(points).sum(axis=1).argmin())


def draw_field(random: Generator, points: Reals, length: float, draws: int) -> Reals:
    """A row for each draw of a Gaussian process with an RBF kernel and unit variance."""
    covariance = np.exp(-0.5 * (distances(points) / length) ** 2) + 1e-6 * np.eye(len(points))
    result: Reals = random.standard_normal((draws, len(points))) @ np.linalg.cholesky(covariance).T
    return result


def table_model(random: Generator, study: Path, ids: Sequence[str], logits: Reals) -> str:
    draws = (random.logistic(size=logits.shape) < logits).astype(int)
    worlds, weights = np.unique(draws, axis=0, return_counts=True)
    file = write_table(study, "worlds", ["weight", *ids], np.column_stack([weights, worlds]))
    return f'[model]\nkind = "table"\nworlds = "{file}"\n'


def gabriel_edges(points: Reals) -> list[tuple[int, int]]:
    """Pairs with no other point in the circle between them. They join all, and never cross."""
    squares = distances(points) ** 2
    pairs = ((a, b) for b in range(len(points)) for a in range(b))
    return [(a, b) for a, b in pairs if (squares[a] + squares[b] >= squares[a, b]).all()]


def road_map(random: Generator, study: Path) -> str:
    """13 junctions and 7 moves. The exits are the three junctions farthest from the start, n0."""
    points = scatter(random, 13)
    points = points[distances(points)[central(points)].argsort()]
    ends = gabriel_edges(points)
    ids = [f"r{a}-{b}" for a, b in ends]
    nodes = write_table(
        study,
        "nodes",
        ["id", "x", "y", "exit"],
        ([f"n{i}", x, y, int(i >= 10)] for i, (x, y) in enumerate(points)),
    )
    roads = write_table(
        study, "roads", ["id", "from", "to"], ([f"r{a}-{b}", f"n{a}", f"n{b}"] for a, b in ends)
    )
    middles = points[np.array(ends)].mean(axis=1)
    return (
        f'[scenario]\nkind = "fire-roads"\nnodes = "{nodes}"\nroads = "{roads}"\n'
        'start = "n0"\nrange = 1.5\nmoves = 7\n\n'
    ) + table_model(random, study, ids, 2 * draw_field(random, middles, 0.8, 10_000) - 0.5)


def site_ids(points: Reals) -> list[str]:
    return [f"s{i}" for i in range(len(points))]


def survey(study: Path, points: Reals, moves: int, least_range: float, sensor: str) -> str:
    rows = zip(site_ids(points), *points.T, strict=True)
    return (
        f'[scenario]\nkind = "survey"\n'
        f'sites = "{write_table(study, "sites", ["id", "x", "y"], rows)}"\n'
        f'start = "s{central(points)}"\nrange = {connecting_range(points, least_range)}\n'
        f"moves = {moves}\n\n[[scenario.sensor]]\n{sensor}\n\n"
    )


def small_survey(random: Generator, study: Path) -> str:
    """10 sites and 5 moves. Seeps are likelier at some sites, and come in patches."""
    points = scatter(random, 10)
    logits = random.normal(-1, 1, len(points)) + 3 * draw_field(random, points, 0.9, 50_000)
    return survey(study, points, 5, 1.5, 'attribute = "seep"\nflip = 0.1') + table_model(
        random, study, site_ids(points), logits
    )


def large_survey(random: Generator, study: Path) -> str:
    return survey(study, scatter(random, 60), 8, 1.8, 'attribute = "seep"\nflip = 0.05') + (
        '[model]\nkind = "acygp"\n\n[[model.attribute]]\nname = "seep"\ntype = "binary"\n'
        "mean = -2\nsd = 3\nlength = 1.5\n"
    )


def field(random: Generator, study: Path, length: float) -> str:
    return survey(study, scatter(random, 50), 6, 1.8, 'attribute = "t"\nnoise = 0.2') + (
        '[model]\nkind = "acygp"\n\n[[model.attribute]]\nname = "t"\ntype = "normal"\n'
        f"mean = 10\nsd = 1\nlength = {length}\n"
    )


FOUND = 'of = "count(seep and visited)"\nobjective = "value"'
LIKELIEST = 'objective = "probability"\ntop = 1'
INFORMATION = 'objective = "information"'

FAMILIES = [
    Family("roads-escape", road_map, 'of = \'escape_confirmed("n0")\'\nobjective = "value"'),
    Family("roads-response", road_map, f"of = 'best_road_to_clear(\"n0\")'\n{LIKELIEST}"),
    Family("survey-value", small_survey, FOUND),
    Family("survey-within", small_survey, f"{FOUND}\nwithin = [3, inf]"),
    Family("survey-probability", small_survey, f'of = "count(seep) >= 4"\n{LIKELIEST}'),
    Family("survey-information", small_survey, f'of = "count(seep)"\n{INFORMATION}'),
    Family("survey-best-share", small_survey, f"{FOUND}\nbest_share = 0.6"),
    Family("until-found", small_survey, f"{FOUND}\nuntil = 1.8"),
    Family("until-sure", small_survey, f'of = "count(seep) >= 4"\n{LIKELIEST}\nuntil = 0.9'),
    Family("large-survey", large_survey, FOUND, solvable=False),
    Family("field-mean", partial(field, length=1.5), f'of = "mean(t)"\n{INFORMATION}', False),
    Family("field-maximum", partial(field, length=2.5), f'of = "max(t)"\n{INFORMATION}', False),
    Family("field-peak", partial(field, length=1.5), 'of = "max(t where visited)"', False),
]


def write_problem(family: Family, split: str, number: int, folder: Path) -> Path:
    """Returns the study's path."""
    random = np.random.default_rng([SPLITS.index(split), zlib.crc32(family.name.encode()), number])
    study = folder / f"{family.name}-{number}.toml"
    study.write_text(f"{family.ground(random, study)}\n[query]\n{family.query}\n")
    return study


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("split", choices=SPLITS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--each", type=int, default=3, help="problems in a family (default: 3)")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for family in FAMILIES:
        for number in range(arguments.each):
            print(write_problem(family, arguments.split, number, arguments.folder))


if __name__ == "__main__":
    main()
