"""A hash of what a function does, which is the same in every process."""

import dis
import functools
import hashlib
import pickle
import secrets
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType

import numpy as np

_LIBRARIES = (sysconfig.get_path("stdlib"), str(PurePath(__file__).parent))


def fingerprint(value: object) -> str:
    """Covers a function's code and defaults, and the variables and functions that it names.

    An installed library's function counts by its own code alone. Comments do not count.
    """
    try:
        return _digest(value, {}).hex()
    except RecursionError:  # What is too deep to compare counts as changed.
        return secrets.token_hex(32)


def _digest(value: object, seen: dict[int, tuple[object, bytes]]) -> bytes:
    if id(value) not in seen:
        seen[id(value)] = (value, b"itself")  # It holds the value, so no other gets its id.
        digest = hashlib.sha256(type(value).__name__.encode())
        if isinstance(value, set | frozenset):
            digest.update(b"".join(sorted(_digest(item, seen) for item in value)))
        elif isinstance(value, bytes):
            digest.update(value)
        elif value is None or isinstance(value, str | int | float | complex):
            digest.update(ascii(value).encode())
        else:
            for part in _parts(value):
                digest.update(_digest(part, seen))
        seen[id(value)] = (value, digest.digest())
    return seen[id(value)][1]


def _installed(module: str | None) -> bool:
    if module in sys.builtin_module_names:
        return True
    file = getattr(sys.modules.get(module or ""), "__file__", None) or ""
    return module != "__main__" and (file.startswith(_LIBRARIES) or "-packages" in file)


def _names(code: CodeType, *loaded_by: str) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in loaded_by)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant, *loaded_by)


def _function_parts(function: FunctionType) -> Iterator[object]:
    code, scope = function.__code__, function.__globals__
    yield from (code, function.__defaults__, function.__kwdefaults__)
    used = [scope[name] for name in _names(code, "LOAD_GLOBAL", "LOAD_NAME") if name in scope]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # It is still empty.
            used.append(cell.cell_contents)
    for value in used:
        yield value
        if isinstance(value, ModuleType) and not _installed(value.__name__):
            members = _names(code, "LOAD_ATTR", "LOAD_METHOD")
            yield [vars(value)[name] for name in members if name in vars(value)]


def _parts(value: object) -> Iterator[object]:
    if isinstance(value, np.ndarray):
        yield from (value.shape, str(value.dtype))
        yield value.tolist() if value.dtype.hasobject else value.tobytes()
    elif isinstance(value, list | tuple):
        yield from value
    elif isinstance(value, Mapping):
        yield from value.items()
    elif isinstance(value, CodeType):
        yield from (value.co_code, value.co_consts, value.co_names, value.co_varnames)
    elif isinstance(value, ModuleType):
        yield value.__name__
    elif isinstance(value, MethodType | staticmethod | classmethod):
        yield from (value.__func__, getattr(value, "__self__", None))
    elif isinstance(value, property | functools.cached_property):
        yield value.fget if isinstance(value, property) else value.func
    elif isinstance(value, FunctionType | type) and _installed(value.__module__):
        yield from (value.__module__, value.__qualname__, getattr(value, "__code__", None))
    elif isinstance(value, FunctionType):
        yield from _function_parts(value)
    elif isinstance(value, type):
        yield value.__bases__
        yield [(key, item) for key, item in vars(value).items() if key != "__slotnames__"]
    elif callable(value) and hasattr(value, "__wrapped__"):
        yield value.__wrapped__
    else:
        yield type(value)
        with suppress(Exception):  # What cannot be pickled, such as a lock, counts by its type.
            yield [
                list(part) if isinstance(part, Iterator) else part
                for part in value.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
            ]
