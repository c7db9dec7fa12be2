"""A real mission, stepped by hand."""

import json
import operator
import threading
from pathlib import Path
from typing import Any

from sonde import _core
from sonde._columns import spelled
from sonde.results import StrPath
from sonde.study import Settings, StudyLike, load


class Advice(dict[str, Any]):
    """What `sonde plan --json` prints. As a string, it is what `sonde plan` prints."""

    text = ""

    def __str__(self) -> str:
        return self.text


class Mission:
    """It is told what has happened, and says what to do next, as `sonde plan` does.

    It starts after what the files `log` and `moves` record. With `trial`, it decides as that
    simulated trial did. An event that is refused raises InputError and changes nothing. A
    `vehicle` is one of a fleet, by name or number.
    """

    def __init__(
        self,
        study: StudyLike,
        *,
        planner: str | None = None,
        case: int | None = None,
        trial: int | None = None,
        seed: int | None = None,
        set: Settings | None = None,
        log: StrPath | None = None,
        moves: StrPath | None = None,
    ) -> None:
        logs = [Path(file) for file in (moves, log) if file is not None]
        loaded = load(study, set, logged=bool(logs), seed=seed)
        self._live = _core.Mission(
            loaded, _count("case", case), planner or "", _count("trial", trial), logs
        )
        self._turn = threading.Lock()  # Copies share it, as they share their caches.

    def __repr__(self) -> str:
        with self._turn:
            left = self._live.moves_left()
        return f"<sonde.Mission by {self._live.planner()}: {left} moves left>"

    def advise(self, vehicle: str | int | None = None, *, branches: int | None = None) -> Advice:
        """The next move, the answer now, the risk, and what to do after likely readings.

        Each of up to `branches` likely readings costs a decision. Asking changes nothing.
        """
        with self._turn:
            chosen = None if vehicle is None else self._vehicle(vehicle)
            fields, text = self._live.advise(chosen, _count("branches", branches))
        advice = Advice(json.loads(fields))
        advice.text = text
        return advice

    def move(
        self,
        place: str | int,
        *,
        vehicle: str | int = 0,
        underway: bool = False,
        risk: float | None = None,
    ) -> None:
        """The vehicle went to a place, advised or not, or with `underway` has set out for it.

        `risk` is booked only if the study's vehicle has no such move.
        """
        with self._turn:
            self._live.move(str(place), self._vehicle(vehicle), underway, risk)

    def read(
        self,
        value: float | str | None,
        *,
        site: str | int = "",
        attribute: str = "",
        vehicle: str | int = 0,
    ) -> None:
        """A reading came: a number, a truth value or a label. None or NaN says it was missed.

        The site and the attribute are needed only if several readings are due or overdue.
        """
        if value is not None and not isinstance(value, str):
            value = float(value) if spelled(value) else None
        with self._turn:
            self._live.read(str(site), attribute, value, self._vehicle(vehicle))

    def arrive(self, vehicle: str | int = 0) -> None:
        """Ends a move that was underway."""
        with self._turn:
            self._live.arrive(self._vehicle(vehicle))

    def lose(self, vehicle: str | int = 0) -> None:
        """The vehicle was lost on its last move."""
        with self._turn:
            self._live.lose(self._vehicle(vehicle))

    def pass_time(self, seconds: float) -> None:
        """So many seconds have passed since the start."""
        with self._turn:
            self._live.pass_time(seconds)

    def change_query(self) -> None:
        """The study's next `[[next_query]]` begins, though it is not due."""
        with self._turn:
            self._live.change_query()

    def copy(self) -> "Mission":
        """A mission that goes its own way from here, for asking "what if"."""
        other = object.__new__(Mission)
        with self._turn:
            other._live, other._turn = self._live.copy(), self._turn
        return other

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, object]) -> "Mission":
        return self.copy()

    def _vehicle(self, name: str | int) -> int:
        return self._live.vehicle(str(name))


def _count(name: str, number: int | None) -> int | None:
    if number is not None and not 0 <= operator.index(number) < 2**63:
        raise _core.InputError(f"{name}: expected a whole number from 0, not {number}")
    return number
