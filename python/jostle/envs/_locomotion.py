"""Gymnasium's four walkers, with the observations, actions and rewards of their fifth versions.

Their models are read from the installed `gymnasium`, and their keyword arguments are its own.
"""

import os
from pathlib import Path
from typing import Any

import gymnasium
import numpy

from .._checks import Doubles, Flags, Ids, whole
from .._robot_state import RobotState
from ._robot import RobotEnv
from ._vector import Array

# Importing `gymnasium.envs.mujoco` would need MuJoCo.
MODELS = Path(gymnasium.__file__).parent / "envs" / "mujoco" / "assets"
File = str | os.PathLike[str]
Range = tuple[float, float]


def flat(array: Array) -> Array:
    return array.reshape(len(array), -1)


def squares(array: Array) -> Doubles:
    """Their sum in each row."""
    return numpy.asarray(numpy.einsum("ij,ij->i", flat(array), flat(array), dtype=float))


def within(values: Array, bounds: Range) -> Flags:
    return (bounds[0] < values) & (values < bounds[1])


class Walker(RobotEnv):
    """It earns its speed along x and a reward for its health, less the costs of its controls and its contacts."""

    # The numbers of `qpos` that say where on the floor it is.
    _skipped = 1
    # Whether the noise in `qvel` is normal, and not uniform.
    _has_normal_noise = False
    # The least in a step. Short steps need fewer.
    _substeps = 4

    def __init__(
        self,
        xml_file: File,
        num_envs: int,
        action_time: float,
        *,
        steps_per_action: int,
        forward_reward_weight: float = 1.0,
        ctrl_cost_weight: float,
        healthy_reward: float | None = None,
        terminate_when_unhealthy: bool = True,
        reset_noise_scale: float,
        exclude_current_positions_from_observation: bool = True,
        **options: Any,
    ) -> None:
        if "frame_skip" in options:
            raise TypeError(f"`frame_skip` is not taken: an action lasts {action_time} s, in `steps_per_action` steps, unless `time_step` is given")
        self._forward_weight, self._control_weight = forward_reward_weight, ctrl_cost_weight
        self._healthy_reward, self._ends_unhealthy = healthy_reward, terminate_when_unhealthy
        self._first = self._skipped if exclude_current_positions_from_observation else 0
        file = Path(xml_file).expanduser()
        if os.fspath(xml_file) == file.name and (MODELS / file).exists():
            file = MODELS / file
        options = {"time_step": action_time / whole("steps_per_action", steps_per_action, 1), **options}
        # MuJoCo's feet sink further than these do, so more substeps against that would buy nothing.
        options["set"] = {"settings.substeps": self._substeps, "settings.overlap_limit": 0.25, **(options.get("set") or {})}
        super().__init__(file, num_envs, steps_per_action=steps_per_action, reset_noise=reset_noise_scale, **options)

    def _is_healthy(self, state: RobotState) -> Flags:
        return numpy.ones(self.num_envs, bool)

    def _contact_costs(self, state: RobotState) -> Doubles | None:
        return None

    def place(self, state: RobotState) -> Doubles:
        """The root's place on the floor."""
        return state.qpos[:, : self._skipped]

    def observation(self, state: RobotState) -> Doubles:
        """`qpos` and `qvel`."""
        return numpy.hstack([state.qpos[:, self._first :], state.qvel])

    def noise(self, worlds: Ids) -> tuple[Doubles, Doubles]:
        """A seed gives the start that it gives in Gymnasium."""
        if not self._has_normal_noise:
            return super().noise(worlds)
        qpos = self.uniform(worlds, [-self.reset_noise] * len(self.start_qpos), self.reset_noise)
        return qpos, self.reset_noise * self.normal(worlds, len(self.start_qvel))

    def outcome(self, state: RobotState, actions: Array, velocities: Doubles) -> tuple[Doubles, Flags, dict[str, Array]]:
        """The infos have the place, the velocity and each term of the reward."""
        is_healthy, contact_costs = self._is_healthy(state), self._contact_costs(state)
        terms: dict[str, Array] = {"reward_forward": self._forward_weight * velocities[:, 0], "reward_ctrl": -self._control_weight * squares(actions)}
        if self._healthy_reward is not None:
            terms["reward_survive"] = float(self._healthy_reward) * is_healthy
        if contact_costs is not None:
            terms["reward_contact"] = -contact_costs
        infos = {"x_position": state.qpos[:, 0], "x_velocity": velocities[:, 0]}
        if self._skipped == 2:
            infos |= {"y_position": state.qpos[:, 1], "y_velocity": velocities[:, 1], "distance_from_origin": numpy.hypot(*state.qpos[:, :2].T)}
        return numpy.sum(list(terms.values()), axis=0), ~is_healthy & bool(self._ends_unhealthy), infos | terms


class HalfCheetah(Walker):
    """Gymnasium's `HalfCheetah-v5`: a flat runner on two legs, with 6 motors and 17 observations."""

    _has_normal_noise = True

    def __init__(self, num_envs: int = 1, xml_file: File = "half_cheetah.xml", **options: Any) -> None:
        defaults: dict[str, Any] = {"steps_per_action": 2, "ctrl_cost_weight": 0.1, "reset_noise_scale": 0.1}
        super().__init__(xml_file, num_envs, 0.05, **defaults | options)


class Hopper(Walker):
    """Gymnasium's `Hopper-v5`: one leg in a plane, with 3 motors and 11 observations. It ends as it leans or sinks."""

    _substeps = 2

    def __init__(
        self,
        num_envs: int = 1,
        xml_file: File = "hopper.xml",
        *,
        healthy_state_range: Range = (-100.0, 100.0),
        healthy_z_range: Range = (0.7, numpy.inf),
        healthy_angle_range: Range = (-0.2, 0.2),
        **options: Any,
    ) -> None:
        self._state_range, self._z_range, self._angle_range = healthy_state_range, healthy_z_range, healthy_angle_range
        defaults: dict[str, Any] = {"steps_per_action": 1, "ctrl_cost_weight": 1e-3, "healthy_reward": 1.0, "reset_noise_scale": 5e-3}
        super().__init__(xml_file, num_envs, 0.008, **defaults | options)

    def _is_healthy(self, state: RobotState) -> Flags:
        is_tame = within(numpy.hstack([state.qpos[:, 2:], state.qvel]), self._state_range).all(axis=1)
        return within(state.qpos[:, 1], self._z_range) & within(state.qpos[:, 2], self._angle_range) & is_tame

    def observation(self, state: RobotState) -> Doubles:
        """`qpos`, and `qvel` within ±10."""
        return numpy.hstack([state.qpos[:, self._first :], state.qvel.clip(-10, 10)])


class Ant(Walker):
    """Gymnasium's `Ant-v5`: four legs, with 8 motors and 105 observations. It ends if its torso is too low or too high."""

    _skipped, _has_normal_noise = 2, True

    def __init__(
        self,
        num_envs: int = 1,
        xml_file: File = "ant.xml",
        *,
        contact_cost_weight: float = 5e-4,
        healthy_z_range: Range = (0.2, 1.0),
        contact_force_range: Range = (-1.0, 1.0),
        include_cfrc_ext_in_observation: bool = True,
        **options: Any,
    ) -> None:
        self._contact_weight, self._z_range, self._force_range = contact_cost_weight, healthy_z_range, contact_force_range
        self._shows_contacts = include_cfrc_ext_in_observation
        defaults: dict[str, Any] = {"steps_per_action": 1, "ctrl_cost_weight": 0.5, "healthy_reward": 1.0, "reset_noise_scale": 0.1}
        defaults["measure_contacts"] = bool(contact_cost_weight or include_cfrc_ext_in_observation)
        super().__init__(xml_file, num_envs, 0.05, **defaults | options)

    def _is_healthy(self, state: RobotState) -> Flags:
        return within(state.qpos[:, 2], self._z_range)

    def _contact_costs(self, state: RobotState) -> Doubles:
        return self._contact_weight * squares(state.cfrc_ext.clip(*self._force_range)) if self._contact_weight else numpy.zeros(self.num_envs)

    def observation(self, state: RobotState) -> Doubles:
        """`qpos`, `qvel` and the clipped `cfrc_ext`."""
        contacts = [flat(state.cfrc_ext).clip(*self._force_range)] if self._shows_contacts else []
        return numpy.hstack([state.qpos[:, self._first :], state.qvel, *contacts])


class Humanoid(Walker):
    """Gymnasium's `Humanoid-v5`, with 17 motors and 348 observations. It ends as its torso sinks below 1 m."""

    _skipped, _substeps = 2, 2

    def __init__(
        self,
        num_envs: int = 1,
        xml_file: File = "humanoid.xml",
        *,
        contact_cost_weight: float = 5e-7,
        contact_cost_range: Range = (-numpy.inf, 10.0),
        healthy_z_range: Range = (1.0, 2.0),
        include_cinert_in_observation: bool = True,
        include_cvel_in_observation: bool = True,
        include_qfrc_actuator_in_observation: bool = True,
        include_cfrc_ext_in_observation: bool = True,
        **options: Any,
    ) -> None:
        self._contact_weight, self._cost_range, self._z_range = contact_cost_weight, contact_cost_range, healthy_z_range
        shown = {
            "cinert": include_cinert_in_observation,
            "cvel": include_cvel_in_observation,
            "actuator_forces": include_qfrc_actuator_in_observation,
            "cfrc_ext": include_cfrc_ext_in_observation,
        }
        self._shown = [name for name, is_shown in shown.items() if is_shown]
        defaults: dict[str, Any] = {"steps_per_action": 1, "forward_reward_weight": 1.25, "ctrl_cost_weight": 0.1, "healthy_reward": 5.0}
        defaults |= {"reset_noise_scale": 1e-2, "measure_contacts": bool(contact_cost_weight or include_cfrc_ext_in_observation)}
        super().__init__(xml_file, num_envs, 0.015, **defaults | options)

    def _is_healthy(self, state: RobotState) -> Flags:
        return within(state.qpos[:, 2], self._z_range)

    def _contact_costs(self, state: RobotState) -> Doubles:
        return (self._contact_weight * squares(state.cfrc_ext)).clip(*self._cost_range) if self._contact_weight else numpy.zeros(self.num_envs)

    def place(self, state: RobotState) -> Doubles:
        """The centre of mass."""
        return state.centres_of_mass

    def observation(self, state: RobotState) -> Doubles:
        """`qpos`, `qvel`, `cinert`, `cvel`, the actuators' forces and `cfrc_ext`."""
        return numpy.hstack([state.qpos[:, self._first :], state.qvel, *(flat(getattr(state, name)) for name in self._shown)])
