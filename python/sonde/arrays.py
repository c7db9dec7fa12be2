"""Sites and worlds, as the arrays that users' functions work on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sonde import _core

Array = NDArray[Any]


class Attribute(NamedTuple):
    """What may be measured at a site."""

    number: int
    binary: bool | None
    """None if the scenario leaves that to the model."""
    labels: Sequence[str]
    """Empty unless it is a category."""


@dataclass(frozen=True, eq=False)
class Sites:
    """What is known of each site. `sites["depth"]` is a known column. Every array is read-only."""

    ids: NDArray[np.str_]
    positions: NDArray[np.float64] | None
    """Sites by (x, y), on a plane; in metres if they were given as lon,lat."""
    areas: NDArray[np.float64] | None
    columns: Mapping[str, Array]
    attributes: Mapping[str, Attribute]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, name: str) -> Array:
        if name not in self.columns:
            raise KeyError(f"no known column {name!r}; the sites have {list(self.columns)}")
        return self.columns[name]

    def index(self, id: str | int) -> int:
        """Where a site is in the arrays."""
        found = np.flatnonzero(self.ids == str(id))
        if len(found) == 0:
            raise KeyError(f"no site {id!r}")
        return int(found[0])


class Worlds:
    """Possible worlds. `worlds["seep"]` is an attribute, as a read-only array of worlds by sites.

    It holds bool, float32 or, for a category, str. A known column, such as `worlds["depth"]`, has
    only the axis of sites. `len(worlds)` is the number of worlds.
    """

    __slots__ = ("_arrays", "_bank", "_chosen", "_count", "_sites")

    def __init__(
        self, bank: _core.LentBank, count: int, sites: Sites, chosen: list[int] | None = None
    ) -> None:
        """The bank has the `chosen` sites, or all."""
        self._bank = bank
        self._count = count
        self._sites = sites
        self._chosen = chosen
        self._arrays: dict[str, Array] = {}

    def __len__(self) -> int:
        return self._count

    @property
    def sites(self) -> Sites:
        """Those that the arrays cover."""
        sites = self._sites
        return (
            replace(
                sites,
                ids=self._narrowed(sites.ids),
                positions=None if sites.positions is None else self._narrowed(sites.positions),
                areas=None if sites.areas is None else self._narrowed(sites.areas),
                columns={name: self._narrowed(column) for name, column in sites.columns.items()},
            )
            if self._chosen
            else sites
        )

    def __getitem__(self, name: str) -> Array:
        if name in self._arrays:
            return self._arrays[name]
        attribute = self._sites.attributes.get(name)
        if attribute is None:
            if name not in self._sites.columns:
                known = [*self._sites.attributes, *self._sites.columns]
                raise KeyError(f"no attribute or known column {name!r}; there are {known}")
            return self._narrowed(self._sites.columns[name])
        array = np.asarray(self._bank.values(attribute.number))
        if attribute.labels:
            array = _read_only(np.array(attribute.labels)[array.astype(np.intp)])
        self._arrays[name] = array
        return array

    def _narrowed(self, by_site: Array) -> Array:
        return _read_only(by_site.take(self._chosen, axis=0)) if self._chosen else by_site


def _read_only(values: Sequence[object] | Array) -> Array:
    array = np.asarray(values)
    array.setflags(write=False)
    return array


def _column(values: Sequence[object]) -> Array:
    """Flags if every value is 0 or 1, as in an expression."""
    return _read_only([bool(one) for one in values] if set(values) <= {0, 1} else values)


def sites_of(
    ids: Sequence[str],
    positions: Sequence[tuple[float, float]],
    areas: Sequence[float],
    columns: Mapping[str, Sequence[object]],
    attributes: Mapping[str, tuple[int, bool | None, Sequence[str]]],
) -> Sites:
    return Sites(
        _read_only(ids),
        _read_only(positions) if positions else None,
        _read_only(areas) if areas else None,
        {name: _column(values) for name, values in columns.items()},
        {name: Attribute(*traits) for name, traits in attributes.items()},
    )


def label_codes(values: Array, labels: Sequence[str], what: str) -> NDArray[np.int32]:
    """The position in `labels` of each value, which is a label or already its position."""
    if values.dtype.kind in "iu":
        codes = values
        wrong = (values < 0) | (values >= len(labels))
    elif values.dtype.kind in "UO":
        order = np.argsort(labels)
        known = np.array(labels)[order]
        values = values.astype(str, copy=False)
        at = np.searchsorted(known, values).clip(max=len(labels) - 1)
        codes, wrong = order[at], known[at] != values
    else:
        raise TypeError(f"{what} must be labels or their positions, but is {values.dtype}")
    if wrong.any():
        raise ValueError(f"{what} has {values[wrong].tolist()[0]!r}, which is not in {labels}")
    return codes.astype(np.int32)
