"""Writes Python's values as TOML, and remembers where each came from, so that a mistake can be named by its path."""

import json
import numbers
import os
import re
from collections.abc import Iterator, Mapping

import numpy as np

from ._native import SceneError

MOST_DEPTH = 30


def document(scene: Mapping[str, object]) -> tuple[str, list[str]]:
    """The text, with a line for each value, and the path of each line."""
    lines = [line for key, value in _entries(scene, "") for line in _lines(value, key, f"{_key(key)} = ", "", 0)]
    return "\n".join(text for text, _ in lines), [path for _, path in lines]


def settings(path: str, value: object) -> Iterator[str]:
    """What `--set` takes. `ball[0].radius` is the same as `ball.0.radius`.

    A dict for a whole table, such as `world` or `ball[0]`, changes only the keys that it has.
    """
    if not isinstance(path, str):
        raise TypeError(f"a key to change is a text such as 'world.gravity', not {path!r}")
    if value is None:
        raise SceneError(f"error: {path}: `replace` cannot remove a key; make a new scene without it")
    dotted = re.sub(r"\[(\w+)\]", r".\1", path)
    if isinstance(value, Mapping) and re.fullmatch(r"\w+(\[\w+\]|\.\d+)?", path):
        for key, item in _entries(value, path):
            yield from settings(f"{dotted}.{key}", item)
    else:
        yield "".join(text for text, _ in _lines(value, path, f"{dotted}=", "", 0))


def _entries(table: Mapping[str, object], path: str) -> Iterator[tuple[str, object]]:
    """A key whose value is None is left out."""
    for key, value in table.items():
        if not isinstance(key, str):
            raise SceneError(f"error: {path or 'the scene'}: the key {key!r} is not a text")
        if value is not None:
            yield key, value


def _lines(value: object, path: str, before: str, after: str, depth: int) -> Iterator[tuple[str, str]]:
    if depth > MOST_DEPTH:
        raise SceneError(f"error: {path}: no value of a scene lies this deep; does it contain itself?")
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        yield before + "{", path
        for key, item in _entries(value, path):
            yield from _lines(item, f"{path}.{key}", f"{_key(key)} = ", ",", depth + 1)
        yield "}" + after, path
    elif isinstance(value, list | tuple | range):
        yield before + "[", path
        for index, item in enumerate(value):
            yield from _lines(item, f"{path}[{index}]", "", ",", depth + 1)
        yield "]" + after, path
    else:
        yield before + _literal(value, path) + after, path


def _key(key: str) -> str:
    """As in TOML, a point leads into a table."""
    return ".".join(step if re.fullmatch(r"[A-Za-z0-9_-]+", step) else _string(step) for step in key.split("."))


def _string(text: str) -> str:
    # JSON's strings are TOML's too, but for the sign DEL.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _literal(value: object, path: str) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    if isinstance(value, str | os.PathLike):
        return _string(os.fsdecode(value))
    raise SceneError(f"error: {path}: a scene takes numbers, texts, True, False, lists and dicts, not {type(value).__name__}")
