"""Where a scene comes from."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _engine
from ._checks import as_json, plain, whole

SceneLike = str | os.PathLike[str] | Mapping[str, Any]


def built_in_scenes() -> dict[str, str]:
    """The name of each built-in scene, and what happens in it."""
    return dict(_engine.built_in_scenes())


def as_toml(key: str, value: Any) -> str:
    if not isinstance(key, str):
        raise TypeError(f"a key of a scene must be a string, not {type(key).__name__}")
    if value is None:
        raise ValueError(f"`{key}` cannot be set to None")
    # With this separator, JSON is an inline value of TOML.
    return json.dumps(plain(value, key), separators=(", ", " = "), ensure_ascii=False)


class Source:
    """A file, a built-in scene or a dict. It can be pickled."""

    def __init__(self, scene: SceneLike, bodies: int | None = None) -> None:
        self.path: Path | None = None
        self.name: str | None = None
        self.text: str | None = None
        self.bodies = None if bodies is None else whole("bodies", bodies, 1)
        if isinstance(scene, Mapping):
            self.text = as_json(scene)
        elif isinstance(scene, str) and not Path(scene).suffix and Path(scene).name == scene:
            self.name = scene
        elif isinstance(scene, (str, os.PathLike)):
            self.path = Path(scene)
        else:
            raise TypeError(f"a scene must be a path, a built-in scene's name or a dict, not {type(scene).__name__}")
        if bodies is not None and self.name is None:
            raise ValueError("`bodies` scales built-in scenes only")

    def load(self, values: Mapping[str, Any], stand_ins: dict[Path, Path] | None = None) -> _engine.Scene:
        """With these values in place of its own, and each of `stand_ins` read from its copy."""
        if not isinstance(values, Mapping):
            raise TypeError(f"the values to set must be a dict, not {type(values).__name__}")
        changes = [(key, as_toml(key, value)) for key, value in values.items()]
        if self.name is not None:
            return _engine.Scene.built_in(self.name, self.bodies, changes)
        if self.path is not None:
            return _engine.Scene.from_file(self.path, changes, stand_ins or {})
        return _engine.Scene.from_json(self.text or "", "", changes, stand_ins or {})
