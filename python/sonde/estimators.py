"""Estimates of information and entropy from independent draws, in nats.

Draws are an array with a row for each, or a vector if each is one number. With `finest`, no
neighbour counts as nearer than that, which keeps an estimate finite if draws are tied.
"""

import math
import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sonde import _core
from sonde._core import InputError


def ksg_information(x: ArrayLike, y: ArrayLike, k: int = 3) -> float:
    """Mutual information of paired draws, by Kraskov, Stögbauer and Grassberger's first estimator.

    Units do not matter, and coordinates may be discrete.
    """
    first, second = _draws("x", x), _draws("y", y)
    _check_paired(first, second, k)
    return _core.ksg_information(first, second, k)


def ross_information(labels: ArrayLike, y: ArrayLike, k: int = 3) -> float:
    """Mutual information of labels of any type and draws, by Ross's estimator."""
    given, draws = np.asarray(labels), _draws("y", y)
    if given.ndim != 1 or np.any(given != given):
        raise InputError("labels: expected one label for each draw, and no NaN")
    _check_paired(given, draws, k)
    codes = np.unique(given, return_inverse=True)[1].astype(np.uint32)
    return _core.ross_information(codes.reshape(-1, 1), draws, k)


def entropy_by_spacings(x: ArrayLike, *, finest: float = 0.0) -> float:
    """The entropy of a density of one number, from the gaps between its sorted draws."""
    return _core.entropy_by_spacings(np.sort(_singles(x), axis=0), _length("finest", finest))


def entropy_by_neighbours(x: ArrayLike, k: int = 3, *, finest: float = 0.0) -> float:
    """The entropy of a density, by Kozachenko and Leonenko's estimator."""
    draws = _draws("x", x, least=_rank(k) + 1)
    return _core.entropy_by_neighbours(draws, k, _length("finest", finest))


def mean_density(x: ArrayLike, k: int = 5, *, finest: float = 0.0) -> float:
    """The mean of the density at a draw."""
    draws = _draws("x", x, least=_rank(k, least=2) + 1)
    return _core.mean_density(draws, k, _length("finest", finest))


def cross_entropy(x: ArrayLike, law: ArrayLike, k: int = 3, *, finest: float = 0.0) -> float:
    """Minus the mean, over `x`, of the log density of which `law` holds other draws."""
    draws, others = _draws("x", x), _draws("law", law, least=_rank(k))
    if draws.shape[1] != others.shape[1]:
        raise InputError(f"x has {draws.shape[1]} columns, but law has {others.shape[1]}")
    return _core.cross_entropy(draws, others, k, _length("finest", finest))


def chance_of_likeliest_set(x: ArrayLike, length: float) -> float:
    """The chance of the likeliest set of a total length, from shuffled draws. It errs low."""
    return _core.chance_of_likeliest_set(_singles(x), _length("length", length))


def _draws(name: str, given: ArrayLike, least: int = 1) -> NDArray[np.float64]:
    draws = np.asarray(given, np.float64)
    if draws.ndim not in (1, 2) or 0 in draws.shape[1:]:
        raise InputError(f"{name}: expected a row for each draw, not the shape {draws.shape}")
    if len(draws) < least:
        raise InputError(f"{name}: expected at least {least} draws, not {len(draws)}")
    if not np.all(np.abs(draws) <= 1e100):
        raise InputError(f"{name}: every number must be finite, and at most 1e100 in size")
    return np.ascontiguousarray(draws.reshape(len(draws), -1))


def _singles(x: ArrayLike) -> NDArray[np.float32]:
    """Draws of one number, centred so that single precision keeps their gaps."""
    draws = _draws("x", x, least=2)
    if draws.shape[1] != 1:
        raise InputError(f"x: expected one number for each draw, not {draws.shape[1]}")
    centred = draws - np.median(draws)
    if np.abs(centred).max() > 1e30:
        raise InputError("x: the draws may be at most 1e30 from their median")
    return np.asarray(centred, np.float32)


def _check_paired(first: NDArray[Any], second: NDArray[Any], k: int) -> None:
    if len(first) != len(second):
        raise InputError(f"draws come in pairs, but there are {len(first)} and {len(second)}")
    if len(first) <= _rank(k):
        raise InputError(f"k = {k} needs at least {k + 1} draws, not {len(first)}")


def _rank(k: int, least: int = 1) -> int:
    if operator.index(k) < least:
        raise InputError(f"k: expected at least {least}, not {k}")
    return k


def _length(name: str, length: float) -> float:
    if not 0 <= length < math.inf:
        raise InputError(f"{name}: expected a finite number from 0, not {length}")
    return length
