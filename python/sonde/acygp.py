"""The model of `sonde fit`, in scikit-learn's style."""

import contextlib
import copy
import importlib
import inspect
import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from sonde import _core
from sonde._columns import columns_of, is_flat, rows_of, spelled, table_text
from sonde._core import InputError
from sonde.study import StudyLike, command_flags

Array = NDArray[Any]


class AcyGP:
    """Learns how the columns of Y vary with place or time X, and which depend on which.

    X and Y are arrays, DataFrames or dicts of columns. NaN or None is a gap in Y. `inputs` and
    `attributes` name an array's columns, or choose among a DataFrame's. `types` overrides the
    guesses, as in {"rock": "category"}. `model` is a model file or a dict of its settings. The
    rest are the options of `sonde fit`.
    """

    _estimator_type = "regressor"

    def __init__(
        self,
        *,
        inputs: Sequence[str] | None = None,
        attributes: Sequence[str] | None = None,
        types: Mapping[str, str] | None = None,
        model: StudyLike | None = None,
        search: str = "auto",
        structures: int = 1,
        inducing: int | None = None,
        seed: int = 1,
        threads: int | None = None,
    ) -> None:
        self.inputs = inputs
        self.attributes = attributes
        self.types = types
        self.model = model
        self.search = search
        self.structures = structures
        self.inducing = inducing
        self.seed = seed
        self.threads = threads

    def __repr__(self) -> str:
        usual = AcyGP().get_params()
        changed = (f"{k}={v!r}" for k, v in self.get_params().items() if repr(v) != repr(usual[k]))
        return f"AcyGP({', '.join(changed)})"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_fitted"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "_request" in state:
            text, inputs, attributes, model, flags = state["_request"]
            saved = state["model_"]
            self._fitted = _core.FittedTable(text, inputs, attributes, model, flags, saved)

    def __sklearn_tags__(self) -> Any:
        utils = importlib.import_module("sklearn.utils")
        targets = utils.TargetTags(required=True, multi_output=True)
        return utils.Tags("regressor", targets, regressor_tags=utils.RegressorTags())

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's keywords, and their values."""
        return {name: getattr(self, name) for name in inspect.signature(AcyGP).parameters}

    def set_params(self, **params: Any) -> "AcyGP":
        """Changes some of the constructor's keywords, for the next fit."""
        if unknown := params.keys() - self.get_params().keys():
            raise InputError(f"AcyGP has no parameter {min(unknown)!r}")
        vars(self).update(params)
        return self

    def fit(self, X: Any, Y: Any) -> "AcyGP":
        """Learns the graph and the laws.

        It sets `edges_` (pairs of parent and child), `types_` (by column), `findings_` (what
        `sonde fit --json` prints) and `model_` (what `--save` writes).
        """
        inputs, attributes = columns_of(X, "X", self.inputs), columns_of(Y, "Y", self.attributes)
        rows = rows_of(inputs, attributes)
        flags = command_flags(
            search=self.search,
            structures=self.structures,
            inducing=self.inducing,
            seed=self.seed,
            threads=self.threads,
        )
        text = table_text([*inputs, *attributes], rows)
        request = (text, [*inputs], [*attributes], self._model())
        with _rows_counted_from(0):
            self._fitted = _core.FittedTable(*request, flags, None)
        self._request = (*request[:3], _settings(request[3]), flags)
        self._inputs, self._attributes, self._rows = list(inputs), attributes, rows
        self._flat = is_flat(Y)
        self.n_features_in_ = len(inputs)
        self.model_ = self._fitted.model_text()
        self.findings_: dict[str, Any] = json.loads(self._fitted.json())
        self.types_: dict[str, str] = {
            one["name"]: one["type"] for one in self.findings_["attributes"] if not one["known"]
        }
        self.edges_: list[tuple[str, str]] = list(
            dict.fromkeys((edge["from"], edge["to"]) for edge in self.findings_["edges"])
        )
        return self

    @overload
    def predict(self, X: Any, return_std: Literal[False] = ..., *, given: Any = ...) -> Array: ...

    @overload
    def predict(
        self, X: Any, return_std: Literal[True], *, given: Any = ...
    ) -> tuple[Array, Array]: ...

    def predict(
        self, X: Any, return_std: bool = False, *, given: Any = None
    ) -> Array | tuple[Array, Array]:
        """The mean of each column of Y at X, and perhaps its standard deviation.

        A binary column gets its chance of 1, and a category its likeliest label. `given` is
        shaped as Y, and holds what has been read at X already.
        """
        self._check_fitted()
        inputs = columns_of(X, "X", self._inputs)
        if given is None:
            known = dict.fromkeys(self._attributes, [None] * len(inputs[self._inputs[0]]))
        else:
            known = columns_of(given, "given", list(self._attributes))
        text = table_text([*inputs, *known], self._rows + rows_of(inputs, known))
        with _rows_counted_from(len(self._rows)):
            means, sds = self._arrays(self._fitted.fill(text), len(self._rows))
        return (means, sds) if return_std else means

    def filled(self) -> tuple[Array, Array]:
        """The fitted Y with its gaps filled, and standard deviations: 0 where it had a value."""
        self._check_fitted()
        return self._arrays(self._fitted.filled(), 0)

    def score(self, X: Any, Y: Any) -> float:
        """The mean over columns of R², or for a category of the share that is right.

        Gaps in Y are passed over.
        """
        predicted = self.predict(X).reshape(-1, len(self._attributes))
        truth = columns_of(Y, "Y", list(self._attributes))
        scores = [
            _column_score(cells, guesses, self.types_[name])
            for (name, cells), guesses in zip(truth.items(), predicted.T, strict=True)
            if any(map(spelled, cells))
        ]
        return float(np.mean(scores))

    def _check_fitted(self) -> None:
        if not hasattr(self, "_fitted"):
            raise InputError("this AcyGP is not fitted yet; call fit(X, Y) first")

    def _model(self) -> Path | dict[str, Any]:
        if not (self.model is None or isinstance(self.model, Mapping) or self.types):
            return Path(self.model)  # So that messages name its lines.
        settings = _settings(self.model or {})
        if self.types:
            described = {one.get("name"): one for one in settings.get("attribute", [])}
            for name, kind in self.types.items():
                described[name] = {**described.get(name, {}), "name": name, "type": kind}
            settings["attribute"] = list(described.values())
        return settings

    def _arrays(
        self, columns: dict[str, tuple[list[float], list[float]]], first: int
    ) -> tuple[Array, Array]:
        cells = [self._labelled(name, columns[name][0][first:]) for name in self._attributes]
        worded = any(isinstance(cell, str) for column in cells for cell in column)
        means = np.array(cells, object if worded else float).T
        sds = np.array([columns[name][1][first:] for name in self._attributes]).T
        return (means[:, 0], sds[:, 0]) if self._flat else (means, sds)

    def _labelled(self, name: str, means: list[float]) -> list[Any]:
        """A category's labels come back as the values that they were given as."""
        if self.types_[name] != "category":
            return means
        labels = next(one["labels"] for one in self.findings_["attributes"] if one["name"] == name)
        given = {spelled(cell): cell for cell in self._attributes[name]}
        values = [given.get(label, label) for label in labels]
        return [values[round(mean)] for mean in means]


def _settings(model: StudyLike) -> dict[str, Any]:
    """A copy, which later changes to the file or the dict do not reach."""
    if not isinstance(model, Mapping):
        model = tomllib.loads(Path(model).read_text(encoding="utf-8-sig"))
    return copy.deepcopy(dict(model.get("model", model)))


def _column_score(cells: list[Any], guesses: Array, kind: str) -> float:
    if len(cells) != len(guesses):
        raise InputError(f"X has {len(guesses)} rows, but Y has {len(cells)}")
    pairs = [(cell, guess) for cell, guess in zip(cells, guesses, strict=True) if spelled(cell)]
    if kind == "category":
        return float(np.mean([spelled(a).casefold() == spelled(b).casefold() for a, b in pairs]))
    truth, guessed = np.array([(_number(cell), guess) for cell, guess in pairs], float).T
    error, spread = np.mean((truth - guessed) ** 2), np.var(truth)
    return float(1 - error / spread) if spread > 0 else float(error == 0)


def _number(cell: Any) -> Any:
    flag = _core.spelled_flag(cell) if isinstance(cell, str) else None
    return cell if flag is None else flag


@contextlib.contextmanager
def _rows_counted_from(first: int) -> Iterator[None]:
    """Messages name lines of the table's text, whose header is line 1."""

    def row(place: re.Match[str]) -> str:
        at = int(place[1] or 0) - 2 - first
        return f"row {at}: " if at >= 0 else ""

    try:
        yield
    except InputError as error:
        raise InputError(re.sub(r"^<table>(?::(\d+))?: ", row, str(error))) from None
