"""Gymnasium environments whose worlds share one step on the GPU. They need the extra `jostle[gymnasium]`."""

from functools import partial

import gymnasium

from ._cart_pole import CartPole
from ._pusher import Pusher
from ._single import SingleEnv
from ._vector import SceneEnv

__all__ = ["CartPole", "Pusher", "SceneEnv", "SingleEnv"]


def _register(task: type[SceneEnv], max_episode_steps: int, reward_threshold: float | None = None) -> None:
    gymnasium.register(
        f"jostle/{task.__name__}-v0",
        entry_point=f"jostle.envs:_Single{task.__name__}",
        vector_entry_point=f"jostle.envs:{task.__name__}",
        max_episode_steps=max_episode_steps,
        reward_threshold=reward_threshold,
    )


_SingleCartPole, _SinglePusher = partial(SingleEnv, CartPole), partial(SingleEnv, Pusher)
_register(CartPole, 500, 475.0)
_register(Pusher, 150)
