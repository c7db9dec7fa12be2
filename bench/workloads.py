"""Seeded inputs of any size for bench/commands.py, written to the current folder.

The map is a jittered square grid, on which a move goes to any of eight neighbours. Fields keep
their length relative to the map, so more sites sample the same ground more finely.
"""

import math
import random
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

Field = Callable[[float, float], float]
LENGTH = 0.17  # The map's side is 1.


class Size(NamedTuple):
    """What is 0 does not apply."""

    sites: int = 0
    worlds: int = 0  # Rows of a table, or else the planner's draws.
    readings: int = 0  # Earlier ones, moves logged, or rows to fit.
    moves: int = 0  # Still to make.
    trials: int = 0


class Survey(NamedTuple):
    """A study of one attribute, `ore`."""

    model: str  # A key of MODELS.
    query: str
    planners: tuple[str, ...] = ("adaptive",)
    bound: str = ""
    risk: float = 0  # Of the worst links. Most are far safer.
    logged: bool = False  # Whether the readings are the mission's own.


DESCRIBED = f"mean = 0, sd = 1, length = {LENGTH}"
# The sensor's error, and the attribute's law.
MODELS = {
    "table": ("", ""),
    "normal": (", noise = 0.3", f'type = "normal", {DESCRIBED}'),
    "exact": ("", f'type = "normal", {DESCRIBED}'),
    "binary": (", flip = 0.1", f'type = "binary", {DESCRIBED}'),
    "learned": (", flip = 0.1", 'type = "binary"'),
}

# How a latent value shows in a column of each type.
SHOWN: dict[str, Callable[[float], object]] = {
    "normal": lambda value: round(value, 4),
    "binary": lambda value: int(value > 0),
    "positive": lambda value: round(math.exp(value), 4),
    "count": lambda value: int(3 * math.exp(value / 2)),
    "category": lambda value: "mud" if value < -0.5 else "sand" if value < 0.5 else "rock",
}


def write_table(name: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    with Path(name).open("w") as file:
        print(*header, sep=",", file=file)
        for row in rows:
            print(",".join(map(str, row)), file=file)


def draw_field(draws: random.Random, waves: int = 30) -> Field:
    """Close to a Gaussian process of variance 1 with an RBF kernel."""
    terms = [
        (draws.gauss(0, 1 / LENGTH), draws.gauss(0, 1 / LENGTH), draws.uniform(0, math.tau))
        for _ in range(waves)
    ]
    return lambda x, y: math.sqrt(2 / waves) * sum(math.cos(a * x + b * y + c) for a, b, c in terms)


class Map:
    def __init__(self, sites: int) -> None:
        draws = random.Random("map")
        self.side = math.ceil(math.sqrt(sites))
        self.start = sites // 2 + self.side // 2
        self.points = [
            [(cell + draws.uniform(0, 0.6)) / self.side for cell in divmod(site, self.side)]
            for site in range(sites)
        ]

    def neighbours(self, site: int) -> list[int]:
        row, column = divmod(site, self.side)
        near = [
            other_row * self.side + other
            for other_row in range(row - 1, row + 2)
            for other in range(max(column - 1, 0), min(column + 2, self.side))
        ]
        return [other for other in near if other != site and 0 <= other < len(self.points)]

    def walk(self, moves: int) -> list[int]:
        """A random walk that prefers sites which it has not met."""
        draws = random.Random("walk")
        route = [self.start]
        for _ in range(moves):
            near = self.neighbours(route[-1])
            route.append(draws.choice([site for site in near if site not in route] or near))
        return route[1:]

    def write(self, risk: float) -> None:
        sites = range(len(self.points))
        write_table("sites.csv", ["id", "x", "y"], ([f"s{at}", *self.points[at]] for at in sites))
        draws = random.Random("links")
        pairs = ((at, to) for at in sites for to in self.neighbours(at))
        links = ([f"s{at}", f"s{to}", risk * draws.random() ** 4] for at, to in pairs)
        write_table("links.csv", ["from", "to", "risk"], links)


def write_worlds(ground: Map, worlds: int) -> None:
    """In each, ore lies in a disc."""
    draws = random.Random("worlds")
    discs = (([draws.random(), draws.random()], draws.uniform(0.1, 0.5)) for _ in range(worlds))
    rows = ([int(math.dist(at, middle) < r) for at in ground.points] for middle, r in discs)
    write_table("worlds.csv", (f"s{site}" for site in range(len(ground.points))), rows)


def write_readings(ground: Map, survey: Survey, count: int) -> None:
    draws = random.Random("readings")
    field = draw_field(draws)
    show = SHOWN["normal" if "normal" in MODELS[survey.model][1] else "binary"]
    everywhere = range(len(ground.points))
    sites = ground.walk(count) if survey.logged else draws.choices(everywhere, k=count)
    rows = ([f"s{site}", show(field(*ground.points[site]) + draws.gauss(0, 0.3))] for site in sites)
    write_table("log.csv" if survey.logged else "earlier.csv", ["id", "ore"], rows)


def write_study(survey: Survey, size: Size) -> None:
    ground = Map(size.sites)
    ground.write(survey.risk)
    error, law = MODELS[survey.model]
    model = f'kind = "acygp"\nattribute = [{{name = "ore", {law}}}]'
    draws = f"worlds = {size.worlds}" if size.worlds else ""
    if survey.model == "table":
        write_worlds(ground, size.worlds)
        model, draws = 'kind = "table"\nworlds = "worlds.csv"', ""
    if size.readings:
        write_readings(ground, survey, size.readings)
        model += "" if survey.logged else '\ndata = "earlier.csv"'
    risk = f'[risk]\nbound = "{survey.bound}"' if survey.bound else ""
    planners = "".join(f'[[planner]]\nkind = "{kind}"\n{draws}\n' for kind in survey.planners)
    Path("study.toml").write_text(f"""
trials = {max(size.trials, 1)}
[scenario]
kind = "survey"
sites = "sites.csv"
links = "links.csv"
start = "s{ground.start}"
moves = {size.moves + size.readings * survey.logged}
sensor = [{{attribute = "ore"{error}}}]
[model]
{model}
[query]
of = "{survey.query}"
{risk}
{planners}""")


def write_measurements(types: tuple[str, ...], rows: int, empty: float) -> None:
    """A table to fit, in which each attribute depends on the one before."""
    draws = random.Random("measurements")
    fields = [draw_field(draws) for _ in types]

    def row() -> list[object]:
        x, y, value = draws.random(), draws.random(), 0.0
        cells: list[object] = [x, y]
        for kind, field in zip(types, fields, strict=True):
            value = 0.6 * value + 0.8 * field(x, y) + draws.gauss(0, 0.3)
            cells.append("" if draws.random() < empty else SHOWN[kind](value))
        return cells

    names = [f"{kind}{at}" for at, kind in enumerate(types)]
    write_table("table.csv", ["x", "y", *names], (row() for _ in range(rows)))
