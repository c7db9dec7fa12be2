"""Arrays, dicts and DataFrames as the text of a table, which the library reads as it does files."""

import csv
import io
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from sonde._core import InputError

Columns = dict[str, list[Any]]


def is_flat(data: Any) -> bool:
    """Whether it is one column, given as a vector."""
    return not _has_names(data) and np.ndim(data) == 1


def columns_of(data: Any, what: str, names: Sequence[str] | None) -> Columns:
    """`names` choose among columns that have names, and name those that have none."""
    if isinstance(names, str):
        raise InputError(f"the columns of {what} need a list of names, not the text {names!r}")
    found = _named(data, what, names) if _has_names(data) else _unnamed(data, what, names)
    columns = {_composed(name): _cells(column, f"{what}[{name!r}]") for name, column in found}
    if not columns or len(columns) < len(found):
        raise InputError(f"{what} needs one or more columns, each with a name of its own")
    return columns


def rows_of(inputs: Columns, attributes: Columns) -> list[list[str]]:
    if shared := inputs.keys() & attributes.keys():
        raise InputError(f"{min(shared)!r} is a column of both X and Y")
    columns = inputs | attributes
    if len({len(cells) for cells in columns.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(cells)}" for name, cells in columns.items())
        raise InputError(f"every column needs the same number of rows, but {lengths}")
    rows = [list(map(spelled, row)) for row in zip(*columns.values(), strict=True)]
    for at, row in enumerate(rows):
        # The library would pass over a row that is all empty.
        if not all(row[: len(inputs)]):
            raise InputError(f"row {at}: X has no value for {list(inputs)[row.index('')]!r}")
    return rows


def table_text(header: list[str], rows: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([header, *rows])
    return text.getvalue()


def spelled(cell: object) -> str:
    """A number keeps all its digits, and what is missing is empty."""
    text = str(cell)
    if isinstance(cell, str):
        return _composed(text.strip())
    return "" if text in ("nan", "None", "<NA>", "NaT") else text.removesuffix(".0")


def _composed(text: str) -> str:
    """As the library gives names and labels back."""
    return unicodedata.normalize("NFC", text)


def _has_names(data: Any) -> bool:
    return isinstance(data, dict) or hasattr(data, "columns")


def _named(data: Any, what: str, names: Sequence[str] | None) -> list[tuple[str, Any]]:
    keys = {_composed(str(key)): key for key in getattr(data, "columns", data)}
    chosen = list(keys) if names is None else [_composed(str(name)) for name in names]
    for name in chosen:
        if name not in keys:
            raise InputError(f"{what} has no column {name!r}; it has {', '.join(keys)}")
    return [(name, data[keys[name]]) for name in chosen]


def _unnamed(data: Any, what: str, names: Sequence[str] | None) -> list[tuple[str, Any]]:
    array = _array(data)
    if array.ndim not in (1, 2):
        raise InputError(f"{what}: expected rows and columns, not the shape {array.shape}")
    columns = [array] if array.ndim == 1 else list(array.T)
    if names is None:
        own = getattr(data, "name", None)
        names = [f"{what.lower()}{at}" if own is None else str(own) for at in range(len(columns))]
    if len(names) != len(columns):
        raise InputError(f"{what} has {len(columns)} columns, but needs {', '.join(names)}")
    return list(zip(names, columns, strict=True))


def _array(data: Any) -> Any:
    """A list keeps its cells' types, and a masked array its mask."""
    return np.asanyarray(data, None if hasattr(data, "dtype") else object)


def _cells(column: Any, what: str) -> list[Any]:
    array = _array(column)
    if array.ndim != 1:
        raise InputError(f"{what}: expected one column, not the shape {array.shape}")
    cells: list[Any] = (array.astype("M8[us]") if array.dtype.kind == "M" else array).tolist()
    return cells
