"""A scene in progress."""

import json
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _engine
from ._bodies import Bodies
from ._checks import advice, array_of, as_json, choice, vector, whole
from ._devices import Backend, device, opened
from ._joints import Joints
from ._queries import Queries
from ._robot import Robot
from ._source import SceneLike, Source
from ._stepping import Progress, Stepper, reporter
from .errors import SimulationWarning, UnknownIdError

Colour = Literal["body", "speed", "sleep", "load", "pressure", "shear", "wear", "effort"]

MOST_WORLDS = 2**24
SETTINGS = ("time_step", "gravity", "substeps", "up", "sleep", "overlap_limit", "restitution_threshold", "max_substeps")


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A moment that its simulation can `roll_back` to. It stays on the GPU, and cannot be pickled."""

    step: int
    _moment: _engine.Moment = field(repr=False)


class Simulation(Bodies, Joints, Queries):
    """Bodies and joints on a GPU, and what their scene has still to do.

    Args:
        scene: A `.toml`, `.json`, `.urdf` or MJCF `.xml` file, a built-in scene's name, or a dict with a file's keys. None makes an empty world.
        bodies: The number of moving bodies in a built-in scene.
        set: Values in place of the scene's, such as `{"bodies.crate.friction": 0.2}`.
        worlds: Makes a batch of worlds that never meet, and share each step: so many copies of the scene, or one for each
            dict of values to set.
        backend: "cpu" is the reference solver, which is slow and needs no adapter.
        adapter: An index in `adapters()`, or a part of a name.

    It can be pickled and copied. One thread at a time may use it.
    """

    def __init__(
        self,
        scene: SceneLike | None = None,
        *,
        bodies: int | None = None,
        set: Mapping[str, Any] | None = None,
        worlds: int | Sequence[Mapping[str, Any]] | None = None,
        backend: Backend = "gpu",
        adapter: int | str | None = None,
    ) -> None:
        source, values = Source({} if scene is None else scene, bodies), {} if set is None else set
        if worlds is None:
            loaded = source.load(values)
        elif isinstance(worlds, Sequence):
            loaded = _engine.Scene.as_worlds([source.load({**values, **own}) for own in worlds])
        else:
            loaded = _engine.Scene.as_worlds([source.load(values)] * whole("worlds", worlds, 1, MOST_WORLDS))
        self._hold(_engine.Engine(loaded, device(backend, adapter)), backend, adapter)
        self._warn()

    def _hold(self, engine: _engine.Engine, backend: Backend, adapter: int | str | None) -> None:
        self._engine, self._backend, self._adapter = engine, backend, adapter
        self._stepper = Stepper(engine)
        self._told: set[str] = set()
        self._worlds = 0
        self._robots: dict[str | None, Robot] = {}

    def _warn(self) -> None:
        """Gives each kind of warning once."""
        for kind, message in self._engine.warnings(not any(kind.startswith("SetAside") for kind in self._told)):
            if kind not in self._told:
                self._told.add(kind)
                warnings.warn(message, SimulationWarning, stacklevel=3)

    def __repr__(self) -> str:
        return f"<jostle.Simulation of {len(self.ids())} moving bodies at step {self.steps}, on the {self._backend.upper()}>"

    @property
    def steps(self) -> int:
        """The number of steps so far."""
        return self._engine.clock()[0]

    @property
    def time(self) -> float:
        """The time that they cover, s."""
        return self._engine.clock()[1]

    def settings(self) -> dict[str, Any]:
        """The time step, gravity and the other settings, by their keys in a scene."""
        return dict(zip(SETTINGS, self._engine.settings(), strict=True))

    def set_settings(self, **keys: Any) -> None:
        """Changes keys of the scene's `settings` from the next step on."""
        self._engine.set_settings(as_json(keys))

    def step(self, steps: int = 1, *, progress: Progress = False) -> None:
        """Takes steps, while other threads run. Ctrl-C stops it between two steps, and it can then go on.

        A single step is queued, and whatever reads waits for it. `progress=True` draws a bar on a terminal. A function,
        such as the `update` of a `tqdm` bar, is called with the number of steps newly done.
        """
        steps = whole("steps", steps)
        with reporter(progress, steps, "step") as report:
            self._stepper.advance(steps, report)
        self._warn()

    def wait(self) -> None:
        """Waits until the GPU has done every step and change so far."""
        self._engine.wait()
        self._warn()

    def reset(self, mask: ArrayLike | None = None) -> None:
        """Puts the bodies back as they were made, and mends the joints: in every world, or in those whose place in `mask` is
        true. The clock goes on, and removed bodies stay away.
        """
        if mask is not None:
            mask = array_of("mask", mask, "b", "booleans")
            if mask.shape != (self._worlds,):
                self._worlds = self._engine.worlds()
            if mask.shape != (self._worlds,):
                raise ValueError(f"`mask` must have the shape ({self._worlds},), with a place for each world, not {mask.shape}")
        self._engine.reset(mask)
        for robot in {*self._robots.values()}:
            robot._note_reset(mask)

    def robots(self) -> list[str]:
        """The names of the scene's robots. A URDF or an MJCF file that is itself the scene has one, whose name is empty."""
        return self._engine.robots()

    def robot(self, name: str | None = None) -> Robot:
        """The robot of this name, in every world. A scene with only one needs no name."""
        if name not in self._robots:
            names = self.robots()
            if not names:
                raise UnknownIdError("the scene has no robot: those come from URDF and MJCF files")
            if name is None and len(names) > 1:
                raise ValueError(f"the scene has several robots, so `robot` needs a name: {', '.join(map(repr, names))}")
            if name is not None and name not in names:
                raise UnknownIdError(f"no robot has the name {name!r}; {advice(name, names)}")
            self._robots[name] = self.robot(names[0]) if name is None else Robot(self._engine, name)
        return self._robots[name]

    def summary(self) -> dict[str, Any]:
        """What `jostle run --json` prints, with the same `state_hash` for the same scene, steps and adapter."""
        summary: dict[str, Any] = json.loads(self._engine.summaries(False, self._stepper.seconds, self._stepper.steps)[0])
        self._warn()
        return summary

    def picture(
        self,
        size: tuple[int, int] = (640, 360),
        *,
        colour: Colour = "body",
        eye: ArrayLike | None = None,
        target: ArrayLike | None = None,
    ) -> NDArray[numpy.uint8]:
        """An RGB array of shape (height, width, 3), for a `size` of (width, height), from the scene's camera or another.

        Speeds, loads and wall maps are gathered from the first picture that asks for them on: take one before the steps.
        """
        choice("colour", colour, get_args(Colour))
        camera = [None if point is None else vector(name, point) for name, point in (("eye", eye), ("target", target))]
        pixels = [whole("size", length, 1, 8192) for length in size]
        return self._engine.picture(opened(None if self._adapter is None else str(self._adapter)), pixels, colour, camera)

    def checkpoint(self) -> Checkpoint:
        """Keeps all that `save` would, at a fraction of a step's cost."""
        moment, step = self._engine.checkpoint()
        return Checkpoint(step, moment)

    def roll_back(self, checkpoint: Checkpoint) -> None:
        """Undoes every step and change since a checkpoint. The same inputs then give the same bits, and the same ids."""
        if not isinstance(checkpoint, Checkpoint):
            raise TypeError(f"`checkpoint` must be what `checkpoint()` gives, not {type(checkpoint).__name__}")
        self._engine.roll_back(checkpoint._moment)
        for robot in self._robots.values():
            robot._forget()
        self._worlds = 0

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes what `resume` and `jostle run --resume` go on from. An earlier file is replaced only by a whole one."""
        self._engine.save(path)

    @classmethod
    def resume(cls, path: str | os.PathLike[str], *, backend: Backend = "gpu", adapter: int | str | None = None) -> "Simulation":
        """Opens a saved world. On the adapter that saved it, it goes on with the same bits. Ids stay good."""
        simulation = cls.__new__(cls)
        simulation._hold(_engine.Engine.resume(path, device(backend, adapter)), backend, adapter)
        return simulation

    def __getstate__(self) -> dict[str, Any]:
        rest = {name: value for name, value in vars(self).items() if name not in ("_engine", "_stepper", "_told", "_worlds", "_robots")}
        gains = {robot.name: robot._gains for robot in self._robots.values() if (robot._gains != 1).any()}
        read = {robot.name for robot in self._robots.values() if robot._readings[0] is not None}
        return {"saved": self._engine.to_bytes(), "attributes": rest, "gains": gains, "read": read}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state["attributes"])
        self._hold(_engine.Engine.from_bytes(state["saved"], device(self._backend, self._adapter)), self._backend, self._adapter)
        for name, gains in state.get("gains", {}).items():
            self.robot(name).vary(gain_scale=gains)
        # The accelerometers count from there.
        for name in state.get("read", ()):
            self.robot(name).read()
