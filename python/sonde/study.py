"""Running and scoring studies, which are TOML files or dicts of the same shape."""

import csv
import io
import json
import os
import shutil
import tempfile
import warnings
import weakref
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from sonde import _core
from sonde.results import Results, StrPath

Settings = Mapping[str, Any]
StudyLike = StrPath | Settings


class StudyWarning(UserWarning):
    """A study runs, but perhaps not as its author meant."""


def run(
    study: StudyLike,
    out: StrPath | None = None,
    *,
    trials: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    set: Settings | None = None,
    resume: bool = False,
    overwrite: bool = False,
) -> Results:
    """Runs a study's trials, as `sonde run` does.

    `out` defaults to NAME.h5 in the current folder for a file NAME.toml, and for a dict to a
    temporary file that lasts as long as the Results. `set` changes settings, as in
    {"scenario.moves": 6}. After Ctrl-C the file holds the finished trials, for `resume`.
    """
    if resume and out is None and isinstance(study, Mapping):
        raise _core.InputError("resume=True needs out=, the file to go on with")
    loaded = load(study, set, trials=trials, seed=seed)
    flags = command_flags(threads=threads, resume=bool(resume), overwrite=bool(overwrite))
    if out is not None:
        return _run_into(loaded, Path(out), flags)
    if not isinstance(study, Mapping):
        return _run_into(loaded, Path(f"{Path(study).stem}.h5"), flags)
    folder = tempfile.mkdtemp(prefix="sonde-")
    try:
        results = _run_into(loaded, Path(folder, "study.h5"), flags)
    except Exception:
        shutil.rmtree(folder)
        raise
    weakref.finalize(results, shutil.rmtree, folder, ignore_errors=True)
    return results


def score(
    study: StudyLike,
    route: Iterable[object] | StrPath | None = None,
    *,
    set: Settings | None = None,
) -> dict[str, Any]:
    """The objective and the risk of a fixed route, as `sonde score --json` gives them.

    `route` is the places to go to after the start, or a file of waypoints.
    """
    flags: dict[str, list[str]] = {"json": [], "set": _overrides(study, set)}
    if isinstance(route, str | os.PathLike):
        flags["route"] = [os.fspath(route)]
    elif route is not None:
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_ALL, lineterminator="").writerow(route)
        flags["route"] = [line.getvalue()]
    if isinstance(study, Mapping):
        with tempfile.NamedTemporaryFile(prefix="study-") as empty:
            try:
                text, notes = _core.score(Path(empty.name), flags)
            except _core.InputError as error:
                raise _core.InputError(str(error).replace(empty.name, "study")) from None
    else:
        text, notes = _core.score(Path(study), flags)
    for note in notes.split("Warning: ")[1:]:
        warnings.warn(note.rstrip(), StudyWarning, stacklevel=2)
    scores: dict[str, Any] = json.loads(text)
    return scores


def load(
    study: StudyLike, changes: Settings | None, *, logged: bool = False, **keywords: object
) -> _core.Study:
    """Checks a study, and gives its warnings to the caller's caller.

    If a mission is `logged`, the risk bound need admit no first move.
    """
    file = None if isinstance(study, Mapping) else Path(study)
    loaded = _core.Study(file, _overrides(study, {**(changes or {}), **_given(**keywords)}), logged)
    for warning in loaded.warnings:
        warnings.warn(warning, StudyWarning, stacklevel=3)
    return loaded


def command_flags(**keywords: object) -> dict[str, list[str]]:
    """Keywords as a command's flags, which the library checks."""
    return {name: [str(value)] for name, value in _given(**keywords).items() if value is not False}


def _given(**keywords: object) -> dict[str, object]:
    return {name: value for name, value in keywords.items() if value is not None}


def _run_into(study: _core.Study, out: Path, flags: dict[str, list[str]]) -> Results:
    try:
        study.run(out, flags)
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"To go on from the finished trials: out={str(out)!r}, resume=True")
        raise
    results = Results(out)
    if failed := len(causes := results.errors["cause"]):
        note = f"{failed} of the missions failed; see Results.errors. The first: {causes[0]}"
        warnings.warn(note, StudyWarning, stacklevel=3)
    return results


def _overrides(study: StudyLike, changes: Settings | None) -> list[str]:
    """A dict is an empty study with every setting changed, so messages name its keys."""
    entries = list(_entries(study)) if isinstance(study, Mapping) else []
    entries += (changes or {}).items()
    return [f"{key}={_core.spell(value, key)}" for key, value in entries]


def _entries(study: Settings) -> Iterator[tuple[str, object]]:
    # The sweep goes last, since changing a setting stops it from being swept.
    for section, settings in sorted(study.items(), key=lambda entry: entry[0] == "sweep"):
        if section != "sweep" and isinstance(settings, Mapping):
            plain = {key: value for key, value in settings.items() if str(key).isidentifier()}
            yield section, {key: value for key, value in settings.items() if key not in plain}
            yield from ((f"{section}.{key}", value) for key, value in _given(**plain).items())
        elif settings is not None:
            yield section, settings
