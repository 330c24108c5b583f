"""One environment, for tools that take no `VectorEnv`."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy
from gymnasium.vector import AutoresetMode

from ._vector import Array, SceneEnv


class SingleEnv(gymnasium.Env[Array, Any]):
    """A task as a plain `gymnasium.Env`. `gymnasium.make` gives one of these. A step costs nearly as much as one of many."""

    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012 - Gymnasium's attribute

    def __init__(self, task: Callable[..., SceneEnv], **options: Any) -> None:
        self.batch = task(num_envs=1, autoreset_mode=AutoresetMode.DISABLED, **options)
        self.observation_space, self.action_space = self.batch.single_observation_space, self.batch.single_action_space
        self.metadata = {**self.metadata, "render_fps": self.batch.metadata["render_fps"]}
        self.render_mode = self.batch.render_mode

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """Begins an episode."""
        super().reset(seed=seed)
        self.batch._generators[0] = self.np_random
        return self.batch.reset()[0][0], {}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Gives the observation, the reward, whether the episode has terminated or is truncated, and the info."""
        observations, rewards, terminated, truncated, infos = self.batch.step(numpy.asarray(action)[None])
        info = {key: values[0] for key, values in infos.items() if not key.startswith("_")}
        return observations[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info

    def render(self) -> Any:
        """With `render_mode="rgb_array"`, a picture."""
        pictures = self.batch.render()
        return pictures and pictures[0]

    def close(self) -> None:
        """Frees the GPU's memory."""
        self.batch.close()
