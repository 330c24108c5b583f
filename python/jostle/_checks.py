"""From what users pass to what the engine takes, or to an exception that names the argument."""

import json
import math
import operator
import os
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import numpy
from numpy.typing import ArrayLike, NDArray

Ids = NDArray[numpy.int64]
Doubles = NDArray[numpy.float64]
Singles = NDArray[numpy.float32]
Flags = NDArray[numpy.bool_]

UNTURNED = (0.0, 0.0, 0.0, 1.0)
ALL_GROUPS = 0xFFFF_FFFF


def array_of(name: str, value: Any, kinds: str, wanted: str) -> NDArray[Any]:
    """`kinds` are NumPy's letters for the dtypes that will do."""
    try:
        array = numpy.asarray(value)
    except ValueError as error:
        raise ValueError(f"`{name}` must be a regular array: {error}") from None
    if array.dtype.kind not in kinds and array.size:
        found = type(value).__name__ if array.dtype == object and not array.ndim else f"dtype {array.dtype}"
        raise TypeError(f"`{name}` must be {wanted}, not {found}")
    return array


def id_list(value: ArrayLike, name: str = "ids") -> Ids:
    array = array_of(name, value, "iu", "integer ids")
    if array.ndim > 1:
        raise ValueError(f"`{name}` must be one id or a list of them, not of shape {array.shape}")
    return array.astype(numpy.int64, copy=False).reshape(-1)


def one_id(value: ArrayLike, name: str) -> int:
    ids = id_list(value, name)
    if len(ids) != 1:
        raise ValueError(f"`{name}` must be one id, not {len(ids)}")
    return int(ids[0])


def fitted(name: str, array: NDArray[Any], count: int, width: int) -> NDArray[Any]:
    """Of shape (count, width), from one value for all or a value for each."""
    one = (width,) if width > 1 else ()
    if array.shape not in (one, (count, *one)) and (array.size or count):
        raise ValueError(f"`{name}` must have the shape {(count, *one)}, or {one} for all, not {array.shape}")
    return numpy.broadcast_to(array.reshape(-1, width), (count, width))


def rows(name: str, value: ArrayLike, count: int, width: int = 1) -> Doubles:
    array = fitted(name, array_of(name, value, "fiu", "real numbers"), count, width)
    if numpy.isnan(array).any():
        raise ValueError(f"`{name}` has a NaN in row {numpy.argwhere(numpy.isnan(array))[0, 0]}")
    return numpy.ascontiguousarray(array, numpy.float64)


def vector(name: str, value: ArrayLike) -> list[float]:
    return [float(part) for part in rows(name, value, 1, 3)[0]]


def whole_rows(name: str, value: ArrayLike, count: int, most: int = ALL_GROUPS) -> NDArray[numpy.uint64]:
    array = fitted(name, array_of(name, value, "iu", "whole numbers"), count, 1)
    if array.size and (int(array.min()) < 0 or int(array.max()) > most):
        raise ValueError(f"`{name}` must be from 0 to {most}")
    return array.astype(numpy.uint64)


def flag_rows(name: str, value: ArrayLike, count: int, width: int = 1) -> Flags:
    return fitted(name, array_of(name, value, "b", "booleans"), count, width).astype(bool)


def whole(name: str, value: Any, least: int = 0, most: int = 2**63 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"`{name}` must be a whole number, not {type(value).__name__}") from None
    if not least <= number <= most:
        raise ValueError(f"`{name}` must be from {least} to {most}, not {number}")
    return number


def advice(word: object, known: Any) -> str:
    near = get_close_matches(str(word), list(known), n=1)
    return f"did you mean {near[0]!r}?" if near else f"the choices are {', '.join(map(repr, list(known)[:30])) or 'none'}"


def choice(name: str, word: object, known: Any) -> None:
    if not isinstance(word, str) or word not in known:
        raise ValueError(f"unknown {name} {word!r}; {advice(word, known)}")


def plain(value: Any, key: str, is_for_a_scene: bool = True) -> Any:
    """In JSON's types. In a scene, a NaN is refused and infinity becomes the largest number."""
    if isinstance(value, (numpy.ndarray, numpy.generic)):
        value = value.tolist()
    if isinstance(value, Mapping):
        if not all(isinstance(inner, str) for inner in value):
            raise TypeError(f"the keys of `{key or 'the scene'}` must be strings")
        return {inner: plain(item, f"{key}.{inner}".lstrip("."), is_for_a_scene) for inner, item in value.items()}
    if isinstance(value, (list, tuple, range)):
        return [plain(item, f"{key}[{index}]", is_for_a_scene) for index, item in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, float) and is_for_a_scene and not math.isfinite(value):
        if math.isnan(value):
            raise ValueError(f"`{key}` is NaN")
        return math.copysign(1e308, value)
    if value is None or isinstance(value, (str, int, float)):
        return value
    raise TypeError(f"`{key}` must be a number, a string, a list or a dict, not {type(value).__name__}")


def as_json(keys: Mapping[str, Any]) -> str:
    return json.dumps(plain(keys, ""))


def shape_keys(shape: Mapping[str, Any]) -> str:
    if not isinstance(shape, Mapping):
        raise TypeError(f'`shape` must be a dict such as {{"shape": "sphere", "radius": 0.1}}, not {type(shape).__name__}')
    return as_json({"kind": "static", **shape})
