"""Any robot's file as an environment."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy
from gymnasium import spaces
from numpy.typing import ArrayLike

from .._checks import Doubles, Ids, array_of, choice
from .._robot import VARIABLE, Robot, check_variation
from .._robot_state import RobotState
from .._source import SceneLike
from ._vector import Array, SceneEnv

# m. A robot that would start in the floor is lifted so far above it.
CLEARANCE = 0.005


def on_a_floor(file: Path, fixed: bool) -> dict[str, Any]:
    floor = [] if fixed else [{"name": "floor", "kind": "static", "shape": "plane"}]
    return {"settings": {"up": "z"}, "bodies": floor, "robots": [{"name": "robot", "file": file, "fixed": fixed}]}


def ranges_of(vary: Mapping[str, tuple[float, float]]) -> dict[str, Doubles]:
    ranges = {}
    for key, value in vary.items():
        choice("key of `vary`", key, VARIABLE)
        ranges[key] = array_of(key, value, "fiu", "real numbers").astype(float)
        if ranges[key].shape != (2,) or ranges[key][0] > ranges[key][1]:
            raise ValueError(f"`{key}` must be a range (least, most), not {value!r}")
        check_variation(key, ranges[key])
    return ranges


class RobotEnv(SceneEnv):
    """A robot in `num_envs` worlds, whose actions are its actuators' controls.

    Args:
        file: A URDF or an MJCF file, or any scene that has a robot.
        robot: Its name, if the scene has several.
        floor: Whether the file's robot is put on a floor, without the file's own scenery. By default a URDF's is.
        fixed: Whether a free root is fixed to the world instead, with no floor.
        observation: Gives a row for each world from a `RobotState`. By default that is `qpos` and `qvel`, without a free
            root's place on the floor.
        reward: Gives each world's from a state and the actions. By default it is the speed of the centre of mass along x.
        terminated: Gives from a state whether each episode has ended. By default none does.
        time_step: In s, in place of the scene's. It is 0.005 for a URDF, and with `floor` or `fixed`.
        reset_noise: An episode starts within so much of the scene's `qpos` and `qvel`.
        vary: Ranges for the keys of `Robot.vary`, such as `{"mass_scale": (0.8, 1.2)}`. Each episode draws its own.
        measure_contacts: Whether the states have contact forces.
        options: Those of `SceneEnv`. An action lasts 4 steps, unless they say otherwise.
    """

    def __init__(
        self,
        file: SceneLike,
        num_envs: int = 1,
        *,
        robot: str | None = None,
        floor: bool | None = None,
        fixed: bool = False,
        observation: Callable[[RobotState], ArrayLike] | None = None,
        reward: Callable[[RobotState, Array], ArrayLike] | None = None,
        terminated: Callable[[RobotState], ArrayLike] | None = None,
        time_step: float | None = None,
        reset_noise: float = 0.01,
        vary: Mapping[str, tuple[float, float]] | None = None,
        measure_contacts: bool = False,
        **options: Any,
    ) -> None:
        if not 0 <= reset_noise < numpy.inf:
            raise ValueError(f"`reset_noise` must be a number from 0 up, not {reset_noise}")
        self.reset_noise, self._ranges = reset_noise, ranges_of(vary or {})
        self._observation, self._reward, self._terminated = observation, reward, terminated
        path = Path(file) if isinstance(file, (str, os.PathLike)) else Path()
        is_placed = fixed or (path.suffix.lower() == ".urdf" if floor is None else floor)
        if is_placed and path.suffix.lower() not in (".urdf", ".xml"):
            raise ValueError("`floor` and `fixed` apply to a URDF or an MJCF file: a scene says for itself what its robot stands on")
        if time_step is None and (is_placed or path.suffix.lower() == ".urdf"):
            time_step = 0.005
        values = {"settings.sleep": False, **({} if time_step is None else {"settings.time_step": time_step}), **(options.pop("set", None) or {})}
        super().__init__(on_a_floor(path, fixed) if is_placed else file, num_envs, set=values, **{"steps_per_action": 4, **options})
        self._name = self.simulation.robot(robot).name
        if not self.robot.actuators:
            raise ValueError("the robot has no actuator, so there is no action to take")
        if measure_contacts:
            self.robot.measure_contacts()
        self._is_z_up = self.simulation.settings()["up"] == "z"
        state = self._read()
        self.start_qpos, self.start_qvel = state.qpos[0].copy(), state.qvel[0].copy()
        if is_placed and not fixed:
            self.start_qpos[self.robot.root_addresses[:, 0] + 2] += max(CLEARANCE - self.robot._driver.lowest(self.robot._engine), 0)
        # An actuator that has no range is given that of a normalised action.
        low, high = numpy.nan_to_num(self.robot.control_ranges, neginf=-1, posinf=1).T
        self.set_spaces(spaces.Box(-numpy.inf, numpy.inf, self.observation(state).shape[1:], numpy.float64), spaces.Box(low, high))

    @property
    def robot(self) -> Robot:
        """Its rows are the environments."""
        return self.simulation.robot(self._name)

    def _read(self) -> RobotState:
        self._state = self.robot.read()
        self._places = numpy.array(self.place(self._state))
        return self._state

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_state"}

    def _checked_rows(self, name: str, value: ArrayLike, most_axes: int) -> Array:
        array = array_of(name, value, "fiub", "real numbers")
        if array.shape[:1] != (self.num_envs,) or array.ndim > most_axes:
            raise ValueError(f"`{name}` must give {'a number' if most_axes == 1 else 'a row'} for each of {self.num_envs} worlds, not the shape {array.shape}")
        return array

    def place(self, state: RobotState) -> Doubles:
        """The point whose speed along x earns the reward, with a row for each world."""
        return state.centres_of_mass

    def observation(self, state: RobotState) -> Doubles:
        """A new array, with a row for each world."""
        if self._observation:
            return self._checked_rows("observation", self._observation(state), 64).astype(float)
        skipped = [at + axis for at in self.robot.root_addresses[:1, 0] for axis in (0, 1 if self._is_z_up else 2)]
        return numpy.hstack([numpy.delete(state.qpos, skipped, axis=1), state.qvel])

    def outcome(self, state: RobotState, actions: Array, velocities: Doubles) -> tuple[ArrayLike, ArrayLike, dict[str, Array]]:
        """The rewards, the terminations and the infos. `velocities` are the means of `place` over the action, m/s."""
        rewards = self._checked_rows("reward", self._reward(state, actions), 1) if self._reward else velocities[:, 0]
        ended = self._checked_rows("terminated", self._terminated(state), 1) if self._terminated else numpy.zeros(self.num_envs, bool)
        return rewards, ended, {"x_velocity": velocities[:, 0]}

    def noise(self, worlds: Ids) -> tuple[Doubles, Doubles]:
        """What is added to `qpos` and to `qvel` at the start of these worlds' episodes."""
        both = self.uniform(worlds, [-self.reset_noise] * (len(self.start_qpos) + len(self.start_qvel)), self.reset_noise)
        return both[:, : len(self.start_qpos)], both[:, len(self.start_qpos) :]

    def begin(self, worlds: Ids) -> None:
        """With noise in the state, controls of zero, and new values of what is varied."""
        qpos, qvel = self.noise(worlds)
        if self._ranges:
            drawn = self.uniform(worlds, *numpy.transpose(list(self._ranges.values())))
            self.robot.vary(worlds, **dict(zip(self._ranges, drawn.T, strict=True)))
        if "mass_scale" in self._ranges:
            # Joints are made anew, or they would keep the rounding of every earlier change to their bodies.
            self.simulation.reset(numpy.isin(numpy.arange(self.num_envs), worlds))
        self.robot.set_controls(0, worlds)
        self.robot.set_state(self.start_qpos + qpos, self.start_qvel + qvel, worlds)

    def act(self, actions: Array) -> None:
        """Sets the controls, which hold."""
        self.robot.set_controls(actions)

    def _advance(self, actions: Array) -> None:
        self._places_before = self._places
        self.act(actions)
        for _ in range(self.steps_per_action):
            self.simulation.step()

    def observe(self) -> Array:
        """Reads the robots, with the step's only wait for the GPU. Call it after moving them by hand, or the jump counts as speed."""
        return self.observation(self._read())

    def judge(self, observations: Array, actions: Array) -> tuple[ArrayLike, ArrayLike]:
        """By `outcome`."""
        velocities = (self._places - self._places_before) / self.action_time
        rewards, terminated, self._details = self.outcome(self._state, actions, velocities)
        return rewards, terminated

    def _cameras(self) -> list[dict[str, Any]]:
        """They follow the robots from the side."""
        links = self.robot.read().link_positions
        centres, sizes = (links.min(axis=1) + links.max(axis=1)) / 2, numpy.linalg.norm(numpy.ptp(links, axis=1), axis=1)
        away = numpy.array([0.3, -1, 0.3] if self._is_z_up else [0.3, 0.3, 1])
        return [{"eye": centre + away * (0.5 + 2 * size), "target": centre} for centre, size in zip(centres, sizes, strict=True)]
