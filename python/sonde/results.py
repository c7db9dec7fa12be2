"""A results file, as arrays, a summary, a report or exported tables."""

import importlib
import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sonde import _core

StrPath = str | os.PathLike[str]
Table = dict[str, NDArray[Any]]


class Results:
    """A results file as it was when opened, even while a run goes on adding to it.

    Each table is a dict of NumPy arrays, read when first used. A missing number is NaN.
    """

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self._reader = _core.Reader(self.path)

    def __repr__(self) -> str:
        missions, errors = self._reader.rows("trials"), self._reader.rows("errors")
        return (
            f"<sonde.Results {str(self.path)!r}: {missions} missions of "
            f"{', '.join(self._reader.planners())}{f'; {errors} failed' if errors else ''}>"
        )

    def __str__(self) -> str:
        """What `sonde summary` prints."""
        return self._reader.summary(False)

    @property
    def study(self) -> str:
        """The study as TOML, with its defaults filled in."""
        return self._reader.study()

    @cached_property
    def trials(self) -> Table:
        """A row for each mission: one planner's attempt at one trial of one case."""
        return self._table("trials")

    @cached_property
    def moves(self) -> Table:
        """A row for each move of each mission."""
        return self._table("moves")

    @cached_property
    def readings(self) -> Table:
        """A row for each reading of each mission."""
        return self._table("readings")

    @cached_property
    def replays(self) -> Table:
        """The truth and the belief at each site, step by step, for the first trials."""
        return self._table("replays")

    @cached_property
    def errors(self) -> Table:
        """A row for each mission that failed, with the cause."""
        return self._table("errors")

    def frame(self, table: str = "trials") -> Any:
        """One of the tables as a pandas DataFrame."""
        if table not in _core.table_names:
            names = ", ".join(_core.table_names)
            raise _core.InputError(f"there is no table {table!r}; the tables are {names}")
        return importlib.import_module("pandas").DataFrame(self._table(table), copy=False)

    def summary(self) -> dict[str, Any]:
        """What `sonde summary --json` prints."""
        summary: dict[str, Any] = json.loads(self._reader.summary(True))
        return summary

    def report(self, out: StrPath | None = None) -> Path:
        """Writes the page of `sonde report`, by default as NAME.html in the current folder."""
        page = Path(f"{self.path.stem}.html" if out is None else out)
        self._reader.report(self.path.stem, page)
        return page

    def export(self, out: StrPath | None = None, *, overwrite: bool = False) -> list[Path]:
        """Writes the files of `sonde export`, by default to the folder NAME in the current one."""
        return self._reader.export(Path(self.path.stem if out is None else out), overwrite)

    def _table(self, table: str) -> Table:
        return {name: self._column(table, name) for name in self._reader.columns(table)}

    def _column(self, table: str, name: str) -> NDArray[Any]:
        data, dtype, texts = self._reader.column(table, name)
        values: NDArray[Any] = np.frombuffer(data, dtype)
        if texts is not None:
            values = np.array(texts, object)[values]
        return values
