"""Finds the weights of a query function that is declared to be linear, and checks that it is."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from sonde.arrays import Array, Sites

Form = tuple[float, list[tuple[int, int, float]]]
"""A constant, and the attribute, site and weight of each term."""

MOST_VALUES = 20_000
_BLOCK = 256
_STEP = 2.0**40  # So large that the constant costs the weights no digits.


class _MadeBank:
    def __init__(self, arrays: Mapping[int, Array]) -> None:
        self.values = arrays.__getitem__


def linear_forms(answer: Callable[[Any, int], list[Array]], sites: Sites) -> list[Form]:
    """One for each part of `answer(bank, count)`."""
    traits = sites.attributes.values()
    real = [one.number for one in traits if not one.binary and not one.labels]
    size = len(real) * len(sites)
    if not 0 < size <= MOST_VALUES:
        raise ValueError(f"linear=True needs from 1 to {MOST_VALUES} real values, not {size}")

    def answers(rows: Array, others: int = 0) -> Array:
        shape = (len(rows), len(sites))
        arrays: dict[int, Array] = {
            one.number: np.full(shape, others, bool if one.binary else np.float32) for one in traits
        }
        arrays.update(zip(real, np.hsplit(rows.astype(np.float32), len(real)), strict=True))
        return np.array(answer(_MadeBank(arrays), len(rows)), np.float64).T

    constants = answers(np.zeros((1, size)))[0]
    steps = (_STEP * np.eye(min(_BLOCK, size - at), size, at) for at in range(0, size, _BLOCK))
    weights = (np.concatenate([answers(rows) for rows in steps]) - constants) / _STEP

    rows = np.random.default_rng(0).normal(size=(64, size)) * np.logspace(-3, 6, 64)[:, None]
    slack = 1e-4 * (np.abs(rows) @ np.abs(weights) + np.abs(constants))
    for others in (0, 1):
        if (np.abs(answers(rows, others) - constants - rows @ weights) > slack).any():
            raise ValueError("linear=True, but the answer is not a weighted sum of real attributes")

    def terms(column: Array) -> list[tuple[int, int, float]]:
        places = np.flatnonzero(column).tolist()
        return [(real[at // len(sites)], at % len(sites), column[at]) for at in places]

    return [(constant, terms(its)) for constant, its in zip(constants, weights.T, strict=True)]
