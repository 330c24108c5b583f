"""Holds the package to the names and parameters of release 0.1.1. `released.json` lists them, and is never edited."""

import dataclasses
import inspect
import json
from pathlib import Path

import jostle
import jostle.envs


def parameters_of(item):
    """As in `steps=1`, with a colon before one that is given by name alone. Records are read, and never made, by a user."""
    if not inspect.isfunction(item):
        return []
    parameters = inspect.signature(item).parameters.values()
    return [":" * (one.kind == one.KEYWORD_ONLY) + str(one.replace(annotation=one.empty)) for one in parameters if one.name != "self"]


def members_of(kind):
    """Those that users may reach, and that the package itself defines."""
    own = [base for base in reversed(kind.__mro__) if base.__module__.startswith("jostle")]
    members = {name: member for base in own for name, member in {**inspect.get_annotations(base), **vars(base)}.items()}
    special = {"__enter__", "__exit__"} | (set() if dataclasses.is_dataclass(kind) else {"__init__"})
    return {name: getattr(member, "__func__", member) for name, member in members.items() if name[0] != "_" or name in special}


def surface():
    items = {f"{module.__name__}.{name}": getattr(module, name) for module in (jostle, jostle.envs) for name in module.__all__}
    kinds = {path: item for path, item in items.items() if inspect.isclass(item)}
    items |= {f"{path}.{name}": member for path, kind in kinds.items() for name, member in members_of(kind).items()}
    return {path: parameters_of(item) for path, item in sorted(items.items())}


def takes_the_same_calls(released, now):
    by_position = [parameter for parameter in released if parameter[0] not in ":*"]
    added = set(now) - set(released)
    return now[: len(by_position)] == by_position and set(released) <= set(now) and all("=" in one or one[0] == "*" for one in added)


def test_released_names_and_parameters_remain():
    released, now = json.loads(Path(__file__).with_name("released.json").read_text(encoding="utf-8")), surface()
    assert [path for path in released if path not in now or not takes_the_same_calls(released[path], now[path])] == []


def test_only_optional_parameters_may_be_added():
    released = ["ids", "steps=1", ":progress=False"]
    assert takes_the_same_calls(released, ["ids", "steps=1", "more=0", ":other=None", ":progress=False"])
    assert not takes_the_same_calls(released, ["ids", "more=0", "steps=1", ":progress=False"])
    assert not takes_the_same_calls(released, ["ids", "steps=2", ":progress=False"])
    assert not takes_the_same_calls(released, ["ids", "steps=1"])
    assert not takes_the_same_calls(released, [*released, ":needed"])
