"""The episodes, resets and seeds that every task shares."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy
from gymnasium.error import ClosedEnvironmentError, ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .._checks import Doubles, Flags, Ids, array_of, choice, whole
from .._devices import Backend
from .._simulation import Simulation
from .._source import SceneLike

Array = NDArray[Any]


class SceneEnv(VectorEnv[Array, Array, Array]):
    """`num_envs` copies of a scene in one `simulation`, with world `i` as environment `i`.

    A task gives `act`, `observe` and `judge`, and may give `begin`. Its spaces are those of one environment, and hold arrays.
    Where they depend on the scene, leave them out and call `set_spaces`. `set` has values in place of the scene's.
    An action lasts `steps_per_action` steps. With the seed `s`, environment `i` runs as it would alone with the seed `s + i`.
    """

    metadata = {"render_modes": ["rgb_array"], "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012 - Gymnasium's attribute

    def __init__(
        self,
        scene: SceneLike,
        num_envs: int,
        observation_space: gymnasium.Space[Any] | None = None,
        action_space: gymnasium.Space[Any] | None = None,
        *,
        set: Mapping[str, Any] | None = None,
        steps_per_action: int = 1,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        backend: Backend = "gpu",
        adapter: int | str | None = None,
    ) -> None:
        if render_mode is not None:
            choice("render_mode", render_mode, self.metadata["render_modes"])
        self.num_envs, self.render_mode = whole("num_envs", num_envs, 1), render_mode
        self.steps_per_action = whole("steps_per_action", steps_per_action, 1)
        self.max_episode_steps = None if max_episode_steps is None else whole("max_episode_steps", max_episode_steps, 1)
        self.simulation = Simulation(scene, set=set, worlds=num_envs, backend=backend, adapter=adapter)
        if observation_space is not None and action_space is not None:
            self.set_spaces(observation_space, action_space)
        self.action_time: float = steps_per_action * self.simulation.settings()["time_step"]
        self.metadata = {**self.metadata, "autoreset_mode": AutoresetMode(autoreset_mode), "render_fps": round(1 / self.action_time)}
        # One world, which takes each environment's poses in turn to be drawn.
        self._stage = Simulation(scene, set=set, backend=backend, adapter=adapter) if render_mode else None
        self._generators: dict[int, numpy.random.Generator] = {}
        self._ages = numpy.zeros(num_envs, int)
        self._are_over = numpy.zeros(num_envs, bool)
        self._has_begun = False
        # What `judge` leaves for the infos: arrays with a row for each environment.
        self._details: dict[str, Array] = {}

    def set_spaces(self, observation_space: gymnasium.Space[Any], action_space: gymnasium.Space[Any]) -> None:
        """Gives it the spaces of one environment."""
        self.single_observation_space, self.single_action_space = observation_space, action_space
        self.observation_space, self.action_space = batch_space(observation_space, self.num_envs), batch_space(action_space, self.num_envs)

    def begin(self, worlds: Ids) -> None:
        """Varies the start of an episode in these worlds, which have just been put back as the scene has them."""

    def act(self, actions: Array) -> None:
        """Sets forces or targets. It is called before each step of the simulation."""
        raise NotImplementedError

    def observe(self) -> Array:
        """A new array, with a row for each environment."""
        raise NotImplementedError

    def judge(self, observations: Array, actions: Array) -> tuple[ArrayLike, ArrayLike]:
        """Each environment's reward, and whether its episode has terminated."""
        raise NotImplementedError

    def uniform(self, worlds: Ids, low: ArrayLike, high: ArrayLike) -> Doubles:
        """For `begin`: a row for each world, drawn from its own seed, between each `low` and `high`."""
        low, high = numpy.broadcast_arrays(numpy.atleast_1d(low), high)
        shares = numpy.empty((len(worlds), len(low)))
        for world, row in zip(worlds.tolist(), shares, strict=True):
            self._generator(world).random(out=row)
        return numpy.asarray(low + shares * (high - low), float)

    def normal(self, worlds: Ids, count: int) -> Doubles:
        """Likewise `count` numbers for each world, with a mean of 0 and a standard deviation of 1."""
        draws = numpy.empty((len(worlds), count))
        for world, row in zip(worlds.tolist(), draws, strict=True):
            self._generator(world).standard_normal(out=row)
        return draws

    def _generator(self, world: int) -> numpy.random.Generator:
        if world not in self._generators:
            self._generators[world] = numpy.random.default_rng()
        return self._generators[world]

    def _advance(self, actions: Array) -> None:
        for _ in range(self.steps_per_action):
            self.act(actions)
            self.simulation.step()

    def _cameras(self) -> list[dict[str, Any]]:
        """Each environment's arguments for its picture."""
        return [{}] * self.num_envs

    def _restart(self, mask: Flags) -> None:
        if mask.any():
            self.simulation.reset(mask)
            self.begin(numpy.flatnonzero(mask))
            self._ages[mask], self._are_over[mask] = 0, False

    def _check_is_open(self) -> None:
        if self.closed:
            raise ClosedEnvironmentError("the environment is closed")

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Begins an episode in every environment, or in those of `options["reset_mask"]`. A list has a seed for each."""
        self._check_is_open()
        mask = array_of("reset_mask", (options or {}).get("reset_mask", [True] * self.num_envs), "b", "booleans")
        if mask.shape != (self.num_envs,):
            raise ValueError(f"`reset_mask` must have the shape ({self.num_envs},), not {mask.shape}")
        if seed is not None:
            if not numpy.ndim(seed):  # type: ignore[arg-type]
                first = whole("seed", seed)
                super().reset(seed=first)
                seed = range(first, first + self.num_envs)
            seeds = dict(enumerate(seed))  # type: ignore[arg-type]
            if len(seeds) != self.num_envs:
                raise ValueError(f"`seed` must be a number, or a list of {self.num_envs}, not of {len(seeds)}")
            self._generators |= {world: numpy.random.default_rng(own) for world, own in seeds.items() if mask[world] and own is not None}
        self._restart(mask)
        self._has_begun = True
        return self.observe(), {}

    def _checked(self, actions: ArrayLike) -> Array:
        space = self.single_action_space
        is_discrete = isinstance(space, (gymnasium.spaces.Discrete, gymnasium.spaces.MultiDiscrete))
        array = array_of("actions", actions, *(("iub", "whole numbers") if is_discrete else ("fiub", "real numbers")))
        if array.shape != self.action_space.shape:
            raise ValueError(f"`actions` must have the shape {self.action_space.shape}, not {array.shape}")
        if is_discrete and not self.action_space.contains(array.astype(self.action_space.dtype)):
            raise ValueError(f"each of `actions` must be in {space}")
        if not numpy.isfinite(array).all():
            raise ValueError(f"`actions` has a NaN or an infinity in row {numpy.argwhere(~numpy.isfinite(array))[0, 0]}")
        return array

    def _infos(self, mask: Flags) -> dict[str, Any]:
        """Gymnasium's form: beside each key, a mask of the environments that have it."""
        details = self._details if mask.any() else {}
        return {key: numpy.where(mask, values, 0) for key, values in details.items()} | {f"_{key}": mask for key in details}

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Gives observations, rewards, terminations, truncations and infos, and resets as `autoreset_mode` says."""
        self._check_is_open()
        if not self._has_begun:
            raise ResetNeeded("call `reset` before `step`")
        actions, mode = self._checked(actions), self.metadata["autoreset_mode"]
        self._advance(actions)
        self._ages += 1
        are_new = self._are_over & (mode == AutoresetMode.NEXT_STEP)
        self._restart(are_new)
        observations = self.observe()
        rewards, terminated = self.judge(observations, actions)
        rewards, terminated = numpy.where(are_new, 0.0, rewards), numpy.asarray(terminated, bool) & ~are_new
        truncated = self._ages >= (self.max_episode_steps or numpy.inf)
        self._are_over = terminated | truncated
        infos = self._infos(~are_new)
        if mode == AutoresetMode.SAME_STEP and self._are_over.any():
            ended, last = self._are_over.copy(), numpy.full(self.num_envs, None, object)
            for world in numpy.flatnonzero(ended):
                last[world] = observations[world]
            infos = {**self._infos(~ended), "final_obs": last, "_final_obs": ended, "final_info": self._infos(ended), "_final_info": ended}
            self._restart(ended)
            observations = self.observe()
        return observations, rewards, terminated, truncated, infos

    def render(self) -> tuple[Array, ...] | None:
        """With `render_mode="rgb_array"`, a picture of each environment."""
        self._check_is_open()
        if self._stage is None:
            return None
        ids, states = self._stage.ids(static=True), self.simulation.states(self.simulation.ids(static=True))
        pictures = []
        for own, camera in zip(numpy.arange(len(states.ids)).reshape(self.num_envs, len(ids)), self._cameras(), strict=True):
            self._stage.set_poses(ids, states.positions[own], states.rotations[own])
            pictures.append(self._stage.picture((600, 400), **camera))
        return tuple(pictures)

    def close_extras(self, **_: Any) -> None:
        """Frees the GPU's memory."""
        vars(self).pop("simulation", None)
        self._stage = None
