"""Users' functions as the engine calls them, with checks of what they return."""

from __future__ import annotations

import inspect
import os
import traceback
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import deepcopy
from types import TracebackType
from typing import Any

import numpy as np

from sonde import _core
from sonde.arrays import Array, Sites, Worlds, label_codes
from sonde.fingerprint import fingerprint
from sonde.linear import Form, linear_forms
from sonde.situation import Situation, place_names

Part = type[bool] | type[float] | list[str]
LARGEST_REAL = 1e30
MOST_VALUES = 1 << 30

_FOLDER = os.path.dirname(__file__)
_defined: dict[tuple[str, str], Definition] = {}


def current() -> list[Definition]:
    return list(_defined.values())


def _type_name(parameter: inspect.Parameter) -> str:
    """An annotation may be a type, or its text."""
    return str(getattr(parameter.annotation, "__name__", parameter.annotation))


class Definition:
    noun: str

    def __init__(self, function: Callable[..., object], name: str | None, *first: str) -> None:
        """`first` are the arguments that the function must start with."""
        self.function = function
        self.name = name or str(getattr(function, "__name__", ""))
        if not self.name.replace("-", "_").isidentifier():
            raise ValueError(f"the {self} needs another name: give name=...")
        parameters = list(inspect.signature(function).parameters.values())
        self.rest = parameters[len(first) :]
        placed = [one for one in parameters if one.kind <= one.POSITIONAL_OR_KEYWORD]
        named = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
        if len(placed) < len(first) or any(one.kind not in named for one in self.rest):
            raise TypeError(f"the {self} must take ({', '.join(first)}), then only named arguments")
        self.options = [(one.name, _type_name(one), one.default is one.empty) for one in self.rest]

    def __str__(self) -> str:
        return f"Python {self.noun} {self.name}"

    def register(self, reserved: Collection[str] = ()) -> None:
        for one in self.rest:
            if one.name in reserved:
                raise ValueError(f"the {self} cannot have an option {one.name!r}; rename it")
        _core.check_definition(self)
        _defined[self.noun, self.name] = self

    def fingerprint(self) -> str:
        return fingerprint(self.function)

    def explain(self, error: BaseException, trace: TracebackType | None) -> str:
        """The cause on one line, and then the traceback from the user's function on."""
        while trace and os.path.dirname(trace.tb_frame.f_code.co_filename) == _FOLDER:
            trace = trace.tb_next
        lines = traceback.format_exception(type(error), error, trace) if trace else []
        return f"in the {self}: {type(error).__name__}: {error}\n{''.join(lines)}".rstrip()


class QueryDefinition(Definition):
    noun = "query function"

    def __init__(
        self,
        function: Callable[..., object],
        name: str | None,
        returns: Part | tuple[Part, ...],
        over_visited: str | None,
        linear: bool,
    ) -> None:
        super().__init__(function, name, "worlds")
        self.parts = deepcopy(returns if isinstance(returns, tuple) else (returns,))
        kinds = [self._kind(part) for part in self.parts or [None]]
        self.answer = "tuple" if isinstance(returns, tuple) else kinds[0]
        lists = [part for part in self.parts if isinstance(part, list)]
        self.labels = list(dict.fromkeys(label for part in lists for label in part))
        self.uses_visited = any(one.name == "visited" for one in self.rest)
        self.parameters = [
            one.name for one in self.rest if one.name != "visited" and one.default is one.empty
        ]
        self.linear = linear
        if linear and (self.uses_visited or over_visited or set(kinds) != {"number"}):
            raise ValueError(f"to be linear, the {self} must give numbers and ignore the route")
        self.over_visited = over_visited
        if over_visited is not None:
            flags = ("count", "any", "all", "sum", "mean")
            allowed = {"flag": flags, "number": ("sum", "mean", "min", "max")}.get(self.answer, ())
            if over_visited not in allowed:
                raise ValueError(f"with these `returns`, over_visited must be one of {allowed}")
            if self.uses_visited:
                raise TypeError(f"with over_visited, the {self} cannot take `visited`")

    def _kind(self, part: object) -> str:
        if part is bool or part is float:
            return "flag" if part is bool else "number"
        if isinstance(part, list) and part and all(isinstance(one, str) for one in part):
            return "label"
        raise TypeError(f"the {self} must return bool, float, a list of labels or a tuple of those")

    def fingerprint(self) -> str:
        return fingerprint((self.function, self.parts, self.over_visited, self.linear))

    def forms(self, sites: Sites, ids: Sequence[str]) -> list[Form]:
        """Empty unless it is linear."""
        call = self.bind(sites, ids)
        return linear_forms(lambda *bank: call(*bank, None), sites) if self.linear else []

    def bind(self, sites: Sites, ids: Sequence[str]) -> Callable[..., list[Array]]:
        arguments = dict(zip(self.parameters, ids, strict=True))
        function, check, part = self.function, self._checked, self.parts[0]

        def term(bank: _core.LentBank, count: int, chosen: list[int]) -> list[Array]:
            result = function(Worlds(bank, count, sites, chosen), **arguments)
            return [check(result, part, (count, len(chosen)))]

        def answer(bank: _core.LentBank, count: int, mask: bytearray | None) -> list[Array]:
            worlds = Worlds(bank, count, sites)
            if mask is None:
                result = function(worlds, **arguments)
            else:
                result = function(worlds, visited=np.frombuffer(mask, np.bool_), **arguments)
            if self.answer != "tuple":
                return [check(result, part, (count,))]
            if not isinstance(result, tuple) or len(result) != len(self.parts):
                raise TypeError(f"the answer must be a tuple of {len(self.parts)} arrays")
            return [check(one, its, (count,)) for one, its in zip(result, self.parts, strict=True)]

        if self.over_visited is None:
            return answer
        return term

    def _checked(self, result: Any, part: Part, shape: tuple[int, ...]) -> Array:
        array = result if type(result) is np.ndarray else _plain(result, "the answer")
        if array.shape != shape:
            wanted = "worlds by sites" if len(shape) == 2 else "one for each world"
            raise ValueError(f"the answer has shape {array.shape}, but needs {shape}: {wanted}")
        if isinstance(part, list):
            places = np.array([self.labels.index(label) for label in part], dtype=np.int32)
            return places[label_codes(array, part, "the answer")]
        if array.dtype.kind not in ("b" if part is bool else "fbiu"):
            raise TypeError(f"the answer is {array.dtype}, but `returns` says {part.__name__}")
        return np.asfortranarray(array, np.bool_ if part is bool else np.float32)


def _plain(result: Any, what: str) -> Array:
    if result is None:
        raise TypeError(f"{what} is None; is a `return` missing?")
    if np.ma.is_masked(result):  # type: ignore[no-untyped-call]
        raise ValueError(f"{what} has masked values; fill them")
    return np.asarray(result)


class PlannerDefinition(Definition):
    noun = "planner"

    def bind(self, sites: Sites, options: Mapping[str, object]) -> Callable[..., list[str]]:
        def decide(*turn: Any) -> list[str]:
            # A list among the options must not carry one trial's changes into another.
            route: Any = self.function(Situation(sites, *turn), **deepcopy(options))
            return [] if route is None else place_names(route)

        return decide


class WorldsDefinition(Definition):
    noun = "source of worlds"

    def make(
        self, count: int, seed: int, sites: Sites, options: Mapping[str, object]
    ) -> tuple[dict[str, Array], Array]:
        """Each attribute as bool or float32, site after site, and the weights."""
        if count * len(sites) > MOST_VALUES:
            raise ValueError(f"{count} worlds of {len(sites)} sites are over {MOST_VALUES} values")
        # A truth with other settings must not share the model's random numbers.
        stream = int(fingerprint([self.name, count, sorted(options.items())]), 16)
        result = self.function(count, np.random.default_rng([seed, stream]), sites, **options)
        if not isinstance(result, Mapping):
            if len(sites.attributes) != 1:
                raise TypeError(f"return a dict with an array for each of {list(sites.attributes)}")
            result = dict.fromkeys(sites.attributes, result)
        arrays = {name: _plain(values, repr(name)) for name, values in result.items()}
        weighted = "weight" in arrays and "weight" not in sites.attributes
        weights = arrays.pop("weight").astype(np.float64) if weighted else np.ones(count)
        if weights.shape != (count,) or not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
            raise ValueError(f"'weight' must be {count} finite numbers, none negative, not all 0")
        if missing := [name for name in sites.attributes if name not in arrays]:
            raise ValueError(f"the worlds lack {missing}; they have {list(arrays)}")
        return {name: _values(name, one, count, sites) for name, one in arrays.items()}, weights


def _values(name: str, array: Array, count: int, sites: Sites) -> Array:
    if array.shape != (count, len(sites)):
        raise ValueError(
            f"{name!r} has shape {array.shape}, but needs {(count, len(sites))}: worlds by sites"
        )
    _, binary, labels = sites.attributes.get(name, (0, None, ()))
    if labels:
        array = label_codes(array, labels, repr(name))
    if array.dtype.kind not in "fbiu":
        raise TypeError(f"{name!r} must hold flags or numbers, but is {array.dtype}")
    if binary or (binary is None and array.dtype.kind == "b"):
        if not ((array == 0) | (array == 1)).all():
            raise ValueError(f"{name!r} is binary in this study, but has values other than 0 and 1")
        return np.asfortranarray(array, np.bool_)
    if not (np.abs(array) <= LARGEST_REAL).all():
        raise ValueError(f"{name!r} has values that are NaN or beyond {LARGEST_REAL:g}")
    return np.asfortranarray(array, np.float32)
