"""Teaches one of the walkers to run, with the PPO of Stable-Baselines3, and plots its progress.

It needs `pip install "jostle[gymnasium]" stable-baselines3 matplotlib`.
"""

import argparse
from collections.abc import Sequence
from time import perf_counter
from typing import Any

import gymnasium
import jostle.envs
import numpy
import torch
from matplotlib.figure import Figure
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

Array = NDArray[Any]


class Batch(VecEnv):  # type: ignore[misc, unused-ignore]
    """A Gymnasium vector environment in the form that Stable-Baselines3 takes. It notes each episode's return."""

    def __init__(self, envs: jostle.envs.SceneEnv) -> None:
        self.envs, self.returns, self.steps = envs, numpy.zeros(envs.num_envs), 0
        self.finished: list[float] = []
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> Array:
        return self.envs.reset(seed=self._seeds)[0]

    def step_async(self, actions: Array) -> None:
        self.actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, infos = self.envs.step(self.actions)
        self.returns += rewards
        self.steps += self.num_envs
        own_infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for world in numpy.flatnonzero(terminated | truncated):
            own_infos[world] = {"terminal_observation": infos["final_obs"][world], "TimeLimit.truncated": not terminated[world]}
            self.finished.append(self.returns[world])
            self.returns[world] = 0
        return observations, rewards, terminated | truncated, own_infos

    def close(self) -> None:
        self.envs.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs, attr_name)] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.envs, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        raise NotImplementedError("the worlds of a batch have no methods of their own")

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs


def plot(task: str, history: Sequence[Sequence[float]]) -> None:
    steps, means, low, high = numpy.transpose(history)
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    axes.plot(steps / 1e6, means, label="mean")
    axes.fill_between(steps / 1e6, low, high, alpha=0.2, label="8 in 10 episodes")
    axes.set(title=f"jostle/{task}-v0", xlabel="million steps", ylabel="return of an episode")
    axes.legend(loc="upper left")
    axes.grid(alpha=0.3)
    figure.savefig("walk.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", choices=["Hopper", "HalfCheetah", "Ant", "Humanoid"], default="HalfCheetah")
    for flag, default in ("--worlds", 128), ("--rounds", 160), ("--seed", 0):
        parser.add_argument(flag, type=int, default=default)
    arguments = parser.parse_args()

    # The network is too small to gain from more threads.
    torch.set_num_threads(1)
    envs = gymnasium.make_vec(f"jostle/{arguments.task}-v0", num_envs=arguments.worlds, autoreset_mode="SameStep")
    assert isinstance(envs, jostle.envs.SceneEnv)
    batch = Batch(envs)
    normalised = VecNormalize(batch)
    model = PPO(
        "MlpPolicy", normalised, n_steps=64, batch_size=4 * arguments.worlds, n_epochs=5, learning_rate=1e-3,
        policy_kwargs={"log_std_init": -0.5}, seed=arguments.seed, device="cpu",
    )
    history: list[list[Any]] = []
    start = perf_counter()
    for _ in range(arguments.rounds):
        model.learn(model.n_steps * batch.num_envs, reset_num_timesteps=False)
        if len(batch.finished) >= batch.num_envs // 4:
            returns, batch.finished = batch.finished, []
            history.append([batch.steps, numpy.mean(returns), *numpy.percentile(returns, [10, 90])])
            print(f"{perf_counter() - start:4.0f} s, {batch.steps:9,} steps: episodes earn {numpy.mean(returns):.0f}", flush=True)
            model.save("walk.zip")
            normalised.save("walk.pickle")
            plot(arguments.task, history)
    print("The policy is in walk.zip, the scales of its observations in walk.pickle, and the plot in walk.png" if history else "Too few episodes ended")


if __name__ == "__main__":
    main()
