"""From a grid or a table to the values of each run."""

import math
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import numpy

from .._checks import plain

Values = dict[str, Any]

MOST_RUNS = 1_000_000


def check_count(runs: int) -> None:
    if runs > MOST_RUNS:
        raise ValueError(f"the sweep has {runs} runs, and the limit is {MOST_RUNS}")


def combinations(parameters: Any) -> list[Values]:
    if isinstance(parameters, Mapping):
        for key, values in parameters.items():
            if isinstance(values, (str, Mapping)) or not isinstance(values, Iterable):
                raise TypeError(f"in a grid, `{key}` must have a list of values, not {type(values).__name__}")
        lists = [list(values) for values in parameters.values()]
        check_count(math.prod(map(len, lists)))
        table = [dict(zip(parameters, values, strict=True)) for values in product(*lists)]
    elif hasattr(parameters, "to_dict") and hasattr(parameters, "columns"):
        table = parameters.to_dict("records")
    elif isinstance(parameters, numpy.ndarray) and parameters.dtype.names:
        table = [{key: row[key] for key in parameters.dtype.names} for row in parameters]
    else:
        table = list(parameters) if isinstance(parameters, Iterable) else [parameters]
    if not all(isinstance(row, Mapping) for row in table):
        raise TypeError("`parameters` must be a dict of lists, a list of dicts, a DataFrame or a structured array")
    check_count(len(table))
    return [plain(row, "", is_for_a_scene=False) for row in table]
