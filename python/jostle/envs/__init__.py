"""Gymnasium environments whose worlds share one step on the GPU. They need the extra `jostle[gymnasium]`."""

from functools import partial

import gymnasium

from ._cart_pole import CartPole
from ._locomotion import Ant, HalfCheetah, Hopper, Humanoid
from ._pusher import Pusher
from ._robot import RobotEnv
from ._single import SingleEnv
from ._vector import SceneEnv

__all__ = ["Ant", "CartPole", "HalfCheetah", "Hopper", "Humanoid", "Pusher", "RobotEnv", "SceneEnv", "SingleEnv"]


def _register(task: type[SceneEnv], max_episode_steps: int, reward_threshold: float | None = None) -> None:
    globals()[f"_Single{task.__name__}"] = partial(SingleEnv, task)
    gymnasium.register(
        f"jostle/{task.__name__.removesuffix('Env')}-v0",
        entry_point=f"jostle.envs:_Single{task.__name__}",
        vector_entry_point=f"jostle.envs:{task.__name__}",
        max_episode_steps=max_episode_steps,
        reward_threshold=reward_threshold,
    )


_register(CartPole, 500, 475.0)
_register(Pusher, 150)
_register(Ant, 1000, 6000.0)
_register(HalfCheetah, 1000, 4800.0)
_register(Hopper, 1000, 3800.0)
_register(Humanoid, 1000)
_register(RobotEnv, 1000)
