"""What a planner written in Python knows when it must choose."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sonde import _core
from sonde.arrays import Sites, Worlds

MOST_WORLDS = 1 << 20


class Move(NamedTuple):
    to: str
    risk: float
    """The chance of losing the vehicle on the way is no more than this."""
    sites: tuple[str, ...]
    """Read by the time that the vehicle arrives."""
    duration_s: float
    energy_j: float
    distance_m: float


class Reading(NamedTuple):
    attribute: str
    site: str
    value: float | str | None
    """0 or 1 for a binary attribute, and a label for a category. None if it was lost."""


Place = str | int | Move
Route = Place | Iterable[Place]
"""Places in order. One alone is a route of one move."""


def place_names(route: Route) -> list[str]:
    if isinstance(route, (str, Move)) or not isinstance(route, Iterable):
        return [_place_name(route)]
    return [_place_name(place) for place in route]


def _place_name(place: object) -> str:
    if isinstance(place, Move):
        return place.to
    if isinstance(place, bool) or not isinstance(place, str | int | np.integer):
        raise TypeError(f"a place must be an id or a Move, not {place!r}")
    return str(place)


class Situation:
    """One decision. Its fields last, but its methods work only until the planner returns."""

    def __init__(
        self,
        sites: Sites,
        turn: _core.LentTurn,
        place: str,
        moves_left: int,
        risk: float,
        readings: Sequence[tuple[int, int, float | None]],
        key: tuple[int, int],
        memory: dict[Any, Any],
    ) -> None:
        self._turn = turn
        self._readings = readings
        self._key = key
        self.sites = sites
        self.place = place
        self.moves_left = moves_left
        self.risk = risk
        """Summed over the moves so far."""
        self.memory = memory
        """The planner's own notes, which are empty at the start of each mission."""
        self.moves = self.moves_after([])
        """Those that the budgets and the risk bound admit. There is at least one."""

    @cached_property
    def rng(self) -> np.random.Generator:
        """Seeded by the study, the trial and the step."""
        return np.random.default_rng(self._key)

    @cached_property
    def readings(self) -> list[Reading]:
        """Those of this mission, in order."""
        attributes = list(self.sites.attributes.items())
        readings = []
        for attribute, site, value in self._readings:
            name, traits = attributes[attribute]
            shown = traits.labels[int(value)] if traits.labels and value is not None else value
            readings.append(Reading(name, str(self.sites.ids[site]), shown))
        return readings

    @cached_property
    def visited(self) -> NDArray[np.bool_]:
        """Whether each site has been read."""
        mask = np.zeros(len(self.sites), dtype=np.bool_)
        mask[[site for _, site, _ in self._readings]] = True
        return mask

    def moves_after(self, route: Route) -> list[Move]:
        """The moves from the end of a route. The risk bound judges them only once it is flown."""
        return [Move(*move) for move in self._turn.moves_after(place_names(route))]

    def scores(self, routes: Iterable[Route]) -> NDArray[np.float64]:
        """The expected score if the mission ended after each route; -inf if it cannot be flown.

        It allows for losing the vehicle on the way. Information counts from now.
        """
        if isinstance(routes, str | Move):
            raise TypeError("scores() takes a list of routes")
        return np.array(self._turn.scores([place_names(route) for route in routes]))

    def draw(self, count: int) -> Worlds:
        """Equally likely worlds, given the readings so far. They last."""
        if not 1 <= count <= MOST_WORLDS:
            raise ValueError(f"draw() takes from 1 to {MOST_WORLDS} worlds, not {count}")
        return Worlds(self._turn.draw(count), count, self.sites)
